// The program's threads, on one processor. A run repeats exactly: threads take turns in a
// fixed order, and a turn lasts a pseudo-random number of basic blocks, so that a race can show.
//
// A thread may block deep inside a library routine, so each needs a host stack, and is a host
// thread. Only the one that holds the baton runs.
#pragma once

#include <deque>
#include <exception>
#include <functional>
#include <map>
#include <optional>
#include <random>
#include <semaphore>
#include <thread>
#include <vector>

#include "run/libc/address_space.h"

namespace dagcc::sim {

class Process;

using Nanoseconds = int64_t;

struct Thread {
  uint64_t id = 0;  // From 1. It is the program's `pthread_t`.
  bool isDetached = false;
  Pointer argument;
  std::optional<Pointer> result;         // Once it has ended.
  std::map<unsigned, Pointer> specific;  // By key.

  std::function<bool()> isReady;  // While it waits.
  std::optional<Nanoseconds> deadline;
  std::binary_semaphore baton{0};
  std::thread host;
};

// Thrown by pthread_exit, to unwind a thread's callbacks.
struct ThreadExit {
  Pointer result;
};

class Scheduler {
 public:
  explicit Scheduler(Process& process);
  Scheduler(const Scheduler&) = delete;
  ~Scheduler();

  Thread& current() { return *current_; }
  Thread* find(uint64_t id);
  void forget(Thread& ended);
  // The values that the library holds for the threads, outside the program's memory.
  std::vector<Pointer> heldPointers() const;

  // Null if there is no room for its stack.
  Thread* spawn(Pointer function, Pointer argument, uint64_t stackBytes);
  [[noreturn]] void exitThread(Pointer result);

  void yield();
  // Runs other threads until `isReady` holds, or else returns false after the timeout.
  bool waitUntil(const std::function<bool()>& isReady, std::optional<Nanoseconds> timeout = {});

  // The threads that wait for each condition variable, in order.
  std::map<Pointer, std::deque<uint64_t>> waiters;

 private:
  Address allocateStack(uint64_t bytes);
  void runThread(Thread& thread, Pointer function);
  void runKeyDestructors();
  Thread& pickNext();
  void passBaton(Thread& next);
  void awaitBaton(Thread& thread);

  Process& process_;
  std::map<uint64_t, Thread> threads_;
  Thread* current_;
  uint64_t lastId_ = 1;
  std::multimap<uint64_t, Address> spareStacks_;  // By size.
  std::minstd_rand turnLengths_;
  Nanoseconds now_ = 0;        // Simulated time, for timeouts. It is counted in basic blocks.
  std::exception_ptr ending_;  // How another thread ended the process, for the first to rethrow.
  bool isShuttingDown_ = false;
};

}  // namespace dagcc::sim
