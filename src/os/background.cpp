#include "os/background.hpp"

#include <pthread.h>

#include <condition_variable>
#include <csignal>
#include <cstdlib>
#include <deque>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>

#include "os/process.hpp"

namespace heddle::os {
namespace {

struct backlog {
  std::mutex mutex;
  std::condition_variable idle;
  std::deque<std::function<void()>> jobs;
  bool is_running = false;
  bool is_closed = false;
};

/// A fork's child starts a new one, since it has neither the thread nor a claim on the lock.
backlog* current = nullptr;

void work_through(backlog& own) {
  std::unique_lock held{own.mutex};
  while (!own.jobs.empty() && !own.is_closed) {
    const std::function<void()> job = std::move(own.jobs.front());
    own.jobs.pop_front();
    held.unlock();
    try {
      job();
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): nothing waits for the result
    }
    held.lock();
  }
  own.is_running = false;
  own.idle.notify_all();
}

void close_backlog(int /*status*/, void* /*argument*/) {
  std::unique_lock held{current->mutex};
  current->is_closed = true;
  current->idle.wait(held, [] { return !current->is_running; });
}

}  // namespace

void run_in_background(std::function<void()> job) {
  static std::once_flag first;
  std::call_once(first, [] {
    current = new backlog;
    after_fork([] { current = new backlog; });
    at_exit(close_backlog);
  });
  const std::scoped_lock held{current->mutex};
  if (current->is_closed) return;
  current->jobs.push_back(std::move(job));
  if (current->is_running) return;
  // The thread inherits this mask, and so leaves the program's signals to its own threads.
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  try {
    std::thread{work_through, std::ref(*current)}.detach();
    current->is_running = true;
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): the next job tries again
  }
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

}  // namespace heddle::os
