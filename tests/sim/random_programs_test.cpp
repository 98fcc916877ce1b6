// Random programs on many queues, compared with plain models of what they must do. The views are checked.
#include <gtest/gtest.h>

#include <bitset>
#include <deque>
#include <heddle/heddle.hpp>
#include <optional>
#include <vector>

#include "../conformance/fixtures.hpp"

namespace {

using hd::index_t;

hd::device sim() { return hd::device::select("sim"); }

template <class List>
auto& any_of(List& all, dice& roll) {
  return all[roll.below(std::ssize(all))];
}

/// A set of pieces of work, by their numbers.
using pieces = std::bitset<512>;

/// Launches, events and waits at random, with a note of all that each piece of work must come after.
class random_order {
 public:
  random_order(std::uint64_t seed, int queues) : roll_{seed}, lanes_(queues) {}

  /// Returns the work that this comes after.
  template <class Launch>
  pieces submit(const Launch& launch) {
    lane& on = any_of(lanes_, roll_);
    const pieces earlier = on.given |= waited_for_;
    launch(on.q);
    on.given.set(count_++);
    return earlier;
  }

  /// Returns all that the host has waited for.
  const pieces& synchronise() {
    lane& on = any_of(lanes_, roll_);
    const index_t action = events_.empty() ? 0 : roll_.below(20);
    if (action < 7) {
      events_.emplace_back(on.q.record(), on.given);
    } else if (action < 17) {
      const auto& [event, before] = any_of(events_, roll_);
      if (action < 14) {
        on.q.wait_for(event);
        on.given |= before;
      } else if (action == 14) {
        event.wait();
      }
      if (action >= 14 && event.ready()) waited_for_ |= before;
    } else if (action < 19) {
      on.q.wait();
      waited_for_ |= on.given;
      if (action == 18) on = {};
    }
    return waited_for_;
  }

  int count() const { return count_; }

 private:
  struct lane {
    hd::queue q{sim()};
    pieces given;
  };

  dice roll_;
  std::vector<lane> lanes_;
  std::vector<std::pair<hd::event, pieces>> events_;
  pieces waited_for_;
  int count_ = 0;
};

// Kernels on sim are host code, so they can tell the test of their progress through this.
pieces ran;
std::array<pieces, pieces{}.size()> ran_before;

TEST(random_programs, work_runs_once_and_after_all_that_it_must) {
  for (const int queues : {1, 2, 5, 20, 60}) {
    ran.reset();
    std::vector<pieces> required;
    random_order program{static_cast<std::uint64_t>(queues), queues};
    while (required.size() < ran.size()) {
      required.push_back(program.submit([number = program.count()](const hd::queue& q) {
        hd::single(q, [number] {
          ran_before.at(number) = ran;
          ran.flip(number);
        });
      }));
      const pieces& waited_for = program.synchronise();
      ASSERT_TRUE((waited_for & ~ran).none()) << queues;
    }
    sim().wait();
    ASSERT_TRUE(ran.all()) << queues;
    for (std::size_t k = 0; k < required.size(); ++k)
      ASSERT_TRUE((required[k] & ~ran_before.at(k)).none()) << "piece " << k << " of " << queues << " queues";
  }
}

TEST(random_programs, two_writes_race_just_when_nothing_orders_them) {
  const hd::queue owner{sim()};
  int races = 0;
  const int rounds = 200;
  for (int seed = 0; seed < rounds; ++seed) {
    hd::array<int> x = array_of(owner, repeated(1, 0));
    owner.wait();
    random_order program{static_cast<std::uint64_t>(seed), 2 + seed % 5};
    const auto write = [&](const hd::queue& q) { add(q, x, 1); };
    bool reported = false;
    bool ordered = false;
    const auto attempt = [&](const auto& action) {
      try {
        action();
      } catch (const hd::error& thrown) {
        EXPECT_EQ(thrown.code(), hd::errc::data_race);
        reported = true;
      }
    };
    attempt([&] {
      for (int k = 0; k < seed % 4; ++k) program.synchronise();
      program.submit(write);
      for (int k = 0; k < seed % 23; ++k) program.synchronise();
      ordered = program.submit(write)[0];
      for (int k = 0; k < seed % 7; ++k) program.synchronise();
    });
    attempt([] { sim().wait(); });
    ASSERT_EQ(reported, !ordered) << "seed " << seed;
    races += static_cast<int>(reported);
  }
  EXPECT_GT(races, rounds / 5);
  EXPECT_LT(races, rounds * 4 / 5);
}

TEST(random_programs, the_host_may_use_all_that_it_has_waited_for) {
  const hd::queue owner{sim()};
  random_order program{1, 30};
  std::deque<hd::array<int>> results;
  for (int k = 0; k < 200; ++k) {
    hd::array<int>& made = results.emplace_back(owner, 1, hd::array_options{.kind = hd::memory::pinned});
    program.submit([&](const hd::queue& q) { hd::fill(q, made, k); });
    const pieces& finished = program.synchronise();
    for (int earlier = 0; earlier <= k; ++earlier) {
      if (!finished[earlier]) continue;
      ASSERT_EQ(results[earlier].data()[0], earlier);
    }
  }
}

int misreads = 0;

/// Each array is freed while up to five queues have yet to read it. If it were reused too soon, they would
/// see another's number.
void read_freed_arrays(int queue_count, hd::memory kind) {
  dice roll{static_cast<std::uint64_t>(queue_count)};
  std::vector<hd::queue> queues;
  queues.reserve(queue_count);
  for (int k = 0; k < queue_count; ++k) queues.emplace_back(sim());
  std::vector<hd::array<int>> live(40);
  std::vector<hd::event> events;
  for (int tag = 0; tag < 500; ++tag) {
    const hd::queue& writer = any_of(queues, roll);
    hd::array<int>& x = any_of(live, roll);
    x = {writer, 1 + roll.below(index_t{1} << roll.below(16)), {.kind = kind}};
    const int* values = x.data();
    const index_t size = x.size();
    hd::fill(writer, x, tag);
    const hd::event& filled = events.emplace_back(writer.record());
    for (index_t readers = roll.below(6); readers > 0; --readers) {
      const hd::queue& reader = any_of(queues, roll);
      reader.wait_for(filled);
      hd::single(reader, [=] { misreads += static_cast<int>(values[0] != tag || values[size - 1] != tag); });
    }
    if (roll.below(2) == 0) x = {};
    // The queues lag behind, so that neighbouring free blocks come due at different times.
    events[std::max<index_t>(tag - 30 - roll.below(30), 0)].wait();
    if (roll.below(100) == 0) any_of(queues, roll) = hd::queue{sim()};
  }
  live.clear();
  hd::trim(sim(), kind);
  EXPECT_EQ(hd::statistics(sim(), kind).cached, 0U) << "the pieces of a slab weren't all merged";
  sim().wait();
  EXPECT_EQ(misreads, 0);
}

TEST(random_programs, freed_memory_waits_for_every_reader) {
  for (const int queues : {1, 2, 7, 150}) {
    SCOPED_TRACE(queues);
    read_freed_arrays(queues, hd::memory::device);
    read_freed_arrays(queues, hd::memory::pinned);
  }
}

TEST(random_programs, the_pool_finds_finished_work_among_many_queues) {
  std::vector<hd::queue> queues;
  queues.reserve(150);
  for (int k = 0; k < 150; ++k) queues.emplace_back(sim());
  const auto temporary_on = [](const hd::queue& q) {
    hd::array<char> x{q, 1 << 16};
    hd::fill(q, x, 'x');
  };
  hd::trim(sim());
  for (const hd::queue& q : queues) temporary_on(q);
  const std::size_t calls = hd::statistics(sim()).upstream_calls;
  for (const hd::queue& q : queues) q.wait();
  // Only the merged blocks of several queues can hold these.
  const hd::queue other{sim()};
  const std::array large{hd::array<char>{other, 2 << 20}, hd::array<char>{other, 2 << 20}};
  EXPECT_EQ(hd::statistics(sim()).upstream_calls, calls);
}

TEST(random_programs, a_graph_knows_each_overlapping_mirror_that_it_uses) {
  const hd::queue q{hd::device::select("sequential")};
  std::vector<int> data(4096);
  dice roll{3};
  int refusals = 0;
  for (int round = 0; round < 300; ++round) {
    std::array<std::optional<hd::mirror<int>>, 8> mirrors;
    std::vector<std::span<int>> parts;
    for (auto& each : mirrors) {
      const index_t size = 1 + roll.below(index_t{2} << roll.below(11));
      parts.push_back(std::span{data}.subspan(roll.below(2048), size));
      each.emplace(q, parts.back(), hd::access::inout);
    }
    const index_t ended = roll.below(8);
    const std::span<int> part = parts[ended];
    // The first and last elements, their neighbours outside, and any other.
    const std::array candidates{part.data(), &part.back(), part.data() + part.size(),
                                std::max(part.data(), data.data() + 1) - 1, &any_of(data, roll)};
    int* used = any_of(candidates, roll);
    const hd::graph writes = hd::capture(q, [&] { hd::single(q, [used] { *used = 1; }); });
    mirrors.at(ended).reset();
    if (used >= part.data() && used <= &part.back()) {
      ++refusals;
      EXPECT_ERROR(use_after_free, writes.launch(q));
    } else {
      EXPECT_NO_THROW(writes.launch(q)) << "round " << round;
    }
  }
  EXPECT_GT(refusals, 50);
}

}  // namespace
