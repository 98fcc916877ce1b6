// Adding samples to the counts of their bins, with as little contention as the number of bins allows.
#pragma once

#include <cstdint>

#include "heddle/algorithm/algorithm_call.hpp"
#include "heddle/algorithm/bins.hpp"
#include "heddle/atomic.hpp"
#include "heddle/config.hpp"
#include "heddle/kernel/indexing.hpp"
#include "heddle/team.hpp"
#include "heddle/view.hpp"

namespace heddle::detail {
inline namespace HEDDLE_DETAIL_BUILD {

/// As a kernel, it adds one sample straight to the counts.
template <class Sample, class Rule, class Count>
struct histogram_job {
  view<const Sample> samples;
  Rule bin_of;
  view<Count> counts;

  HEDDLE_FUNCTION void operator()(index_t i) const {
    if (const index_t bin = bin_of(samples[i]); bin != no_bin) atomic_ref<Count>{counts[bin]}.fetch_add(1);
  }
};

/// Each team counts a share of the samples in its scratch memory.
template <class Sample, class Rule, class Count>
struct count_in_teams {
  using team_size = fixed_team<default_block_size>;
  /// Their counts fit the scratch memory of any device.
  static constexpr index_t most_bins = 8192;
  /// Samples that one item of a phase takes, so that their loads are in flight together.
  static constexpr int batch = sizeof(Sample) < 8 ? 16 : 8;

  histogram_job<Sample, Rule, Count> job;
  index_t share;

  HEDDLE_FUNCTION void operator()(team& members) const {
    const histogram_job<Sample, Rule, Count> own = job;
    const index_t first = members.index() * share;
    const index_t last = lesser(own.samples.size(), first + share);
    const index_t rounds = (last - first) / (batch * default_block_size);
    const index_t rest = first + rounds * batch * default_block_size;
    const auto tallies = members.scratch<std::uint32_t>(own.counts.size());
    const auto add = [=](Sample sample) {
      if (const auto bin = static_cast<int>(own.bin_of(sample)); bin != no_bin)
        atomic_ref<std::uint32_t>{tallies[bin]}.fetch_add(1);
    };
    members.for_each(tallies.size(), [=](index_t bin) { tallies[bin] = 0; });
    members.for_each(int{default_block_size}, [=](index_t item) {
      HEDDLE_DETAIL_ROLLED
      for (index_t at = first + item; at < rest; at += index_t{batch} * default_block_size) {
        Sample held[batch];
        HEDDLE_UNROLL
        for (index_t k = 0; k < batch; ++k) held[k] = own.samples[at + k * default_block_size];
        HEDDLE_UNROLL
        for (const Sample sample : held) add(sample);
      }
      HEDDLE_DETAIL_ROLLED
      for (index_t at = rest + item; at < last; at += default_block_size) add(own.samples[at]);
    });
    members.for_each(tallies.size(), [=](index_t bin) {
      if (tallies[bin] != 0) atomic_ref<Count>{own.counts[bin]}.fetch_add(static_cast<Count>(tallies[bin]));
    });
  }
};

/// The version for any device.
template <class Sample, class Rule, class Count>
void generic_count(const algorithm_call& call, const histogram_job<Sample, Rule, Count>& job) {
  using kernel = count_in_teams<Sample, Rule, Count>;
  const index_t bins = job.counts.size();
  if (bins > kernel::most_bins) return detail::step(call, job.samples.size(), job);
  // Far more samples than counts to hand in, and more still if that leaves enough teams.
  const index_t share = (job.samples.size() >> 26 > 0 ? 64 : 16) * (bins > 1024 ? bins : 1024);
  heddle::for_each_team(call.q, divide_up(job.samples.size(), share), kernel{job, share},
                        {.name = call.name, .scratch_bytes = heddle::scratch_size<std::uint32_t>(bins)},
                        call.where);
}

namespace host {

/// A CPU's atomics are slow even when nothing contends, so each thread has counts of its own where they fit.
template <class Sample, class Rule, class Count>
void count(const algorithm_call& call, const histogram_job<Sample, Rule, Count>& job) {
  const index_t size = job.samples.size();
  const index_t bins = job.counts.size();
  const index_t parts = host_parts(call.q, size, 16384);
  // Rows are a cache line apart or more.
  const index_t row = bins + 32;
  if (parts > 1 && row > size / parts) return detail::step(call, size, job);

  auto room = call.temporary<Count>((parts - 1) * row);
  Count* rows = room.data();
  host::for_each_part(call, parts, [=](index_t part) {
    Count* tallies = part == 0 ? job.counts.data() : rows + (part - 1) * row;
    for (index_t bin = 0; bin < bins; ++bin) tallies[bin] = 0;
    const index_t share = divide_up(size, parts);
    for (index_t i = part * share, last = lesser(size, i + share); i < last; ++i) {
      if (const index_t bin = job.bin_of(job.samples[i]); bin != no_bin) ++tallies[bin];
    }
  });
  if (parts == 1) return;
  const index_t slices = host_parts(call.q, bins, 4096);
  host::for_each_part(call, slices, [=](index_t slice) {
    const index_t first = slice * divide_up(bins, slices);
    const index_t last = lesser(bins, first + divide_up(bins, slices));
    for (index_t other = 0; other < parts - 1; ++other) {
      for (index_t bin = first; bin < last; ++bin) job.counts.data()[bin] += rows[other * row + bin];
    }
  });
}

}  // namespace host
}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle::detail
