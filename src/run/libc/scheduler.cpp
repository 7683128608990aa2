#include "run/libc/scheduler.h"

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <utility>

#include "run/libc/process.h"
#include "support/bits.h"

namespace dagcc::sim {
namespace {

constexpr uint64_t kLongestTurn = 4000;  // In basic blocks.
constexpr Nanoseconds kTurnTime = 20'000;
constexpr int kDestructorRounds = 4;  // PTHREAD_DESTRUCTOR_ITERATIONS

// Unwinds a host thread whose process has ended.
struct ShutDown {};

}  // namespace

Scheduler::Scheduler(Process& process) : process_(process), current_(&threads_[1]) {
  current_->id = 1;
}

Scheduler::~Scheduler() {
  isShuttingDown_ = true;
  for (auto& [id, thread] : threads_) {
    if (!thread.host.joinable()) continue;
    thread.baton.release();
    thread.host.join();
  }
}

Thread* Scheduler::find(uint64_t id) {
  const auto found = threads_.find(id);
  return found == threads_.end() ? nullptr : &found->second;
}

void Scheduler::forget(Thread& ended) {
  if (!ended.host.joinable()) return;  // The first thread, which waits for the process to end.
  ended.host.join();
  threads_.erase(ended.id);
}

std::vector<Pointer> Scheduler::heldPointers() const {
  std::vector<Pointer> held;
  for (const auto& [id, thread] : threads_) {
    held.push_back(thread.result.value_or(thread.argument));
    for (const auto& [key, value] : thread.specific) held.push_back(value);
  }
  return held;
}

// Returns its top. A guard gap lies below it, as after any mapping.
Address Scheduler::allocateStack(uint64_t bytes) {
  if (const auto spare = spareStacks_.find(bytes); spare != spareStacks_.end())
    return spareStacks_.extract(spare).mapped();
  const Address bottom = process_.mappingsEnd + kPageSize;
  if (!process_.memory.permit(bottom, bytes, Access::Write)) return 0;
  process_.mappingsEnd = bottom + bytes + kPageSize;
  return bottom + bytes;
}

Thread* Scheduler::spawn(Pointer function, Pointer argument, uint64_t stackBytes) {
  for (auto next = threads_.begin(); next != threads_.end();) {
    Thread& old = (next++)->second;
    if (old.isDetached && old.result) forget(old);
  }
  stackBytes = alignUp(std::min(stackBytes, layout::kSize), kPageSize);
  const Address stackTop = allocateStack(stackBytes);
  if (stackTop == 0) return nullptr;
  Thread& thread = threads_[++lastId_];
  thread.id = lastId_;
  thread.argument = argument;
  thread.host = std::thread([=, this, &thread] {
    try {
      awaitBaton(thread);
      process_.processor.startThread(stackTop - stackBytes, stackTop);
      runThread(thread, function);
      spareStacks_.emplace(stackBytes, stackTop);
      passBaton(pickNext());
    } catch (const ShutDown&) {
      return;
    } catch (...) {
      ending_ = std::current_exception();
      passBaton(threads_[1]);
    }
  });
  process_.processor.timer = std::min(process_.processor.timer, kLongestTurn);
  return &thread;
}

void Scheduler::runThread(Thread& thread, Pointer function) {
  process_.memory.store(process_.addressOf(kErrno), 0);
  Pointer result;
  try {
    result = process_.callBack(function, {thread.argument}).pointer();
  } catch (const ThreadExit& exit) {
    result = exit.result;
  }
  runKeyDestructors();
  process_.processor.endThread();
  thread.result = result;
}

void Scheduler::runKeyDestructors() {
  for (int round = 0; round < kDestructorRounds; ++round) {
    for (unsigned key = 0; key < process_.keyDestructors.size(); ++key) {
      const Pointer destructor = process_.keyDestructors[key].value_or(0);
      if (destructor == 0 || current_->specific[key] == 0) continue;
      process_.callBack(destructor, {std::exchange(current_->specific[key], 0)});
    }
  }
}

void Scheduler::exitThread(Pointer result) {
  if (current_->id != 1) throw ThreadExit{result};
  runKeyDestructors();
  current_->result = result;
  waitUntil([&] {
    return std::ranges::all_of(threads_,
                               [](const auto& entry) { return entry.second.result.has_value(); });
  });
  process_.exit(0);
}

// Round robin. If all wait, time jumps to the first deadline.
Thread& Scheduler::pickNext() {
  now_ += kTurnTime;
  Thread* earliest = nullptr;
  auto next = threads_.find(current_->id);
  for (size_t i = 0; i < threads_.size(); ++i) {
    if (++next == threads_.end()) next = threads_.begin();
    Thread& thread = next->second;
    if (thread.isReady ? thread.isReady() : !thread.result) return thread;
    if (thread.deadline && *thread.deadline <= now_) return thread;
    if (thread.deadline && (!earliest || thread.deadline < earliest->deadline)) earliest = &thread;
  }
  if (!earliest) stop(Signal::Abort, "deadlock: every thread is waiting");
  now_ = *earliest->deadline;
  return *earliest;
}

void Scheduler::passBaton(Thread& next) {
  current_ = &next;
  next.baton.release();
}

void Scheduler::awaitBaton(Thread& thread) {
  thread.baton.acquire();
  if (isShuttingDown_) throw ShutDown{};
  if (ending_) std::rethrow_exception(ending_);
}

void Scheduler::yield() {
  Thread& self = *current_;
  Thread& next = pickNext();
  process_.processor.timer = threads_.size() == 1 ? UINT64_MAX : 1 + turnLengths_() % kLongestTurn;
  if (&next == &self) return;
  // `errno` has one address for all threads, so its value is part of the context.
  const auto error = process_.memory.load<int>(process_.addressOf(kErrno));
  process_.processor.suspend([&] {
    passBaton(next);
    awaitBaton(self);
  });
  process_.memory.store(process_.addressOf(kErrno), error);
  errno = 0;
}

bool Scheduler::waitUntil(const std::function<bool()>& isReady,
                          std::optional<Nanoseconds> timeout) {
  if (isReady()) return true;
  const auto start = std::chrono::steady_clock::now();
  Thread& self = *current_;
  self.isReady = isReady;
  if (timeout) self.deadline = now_ + *timeout;
  yield();
  self.isReady = nullptr;
  self.deadline.reset();
  if (isReady()) return true;
  // The program's clocks are the host's, and must show that the time has passed.
  std::this_thread::sleep_until(start + std::chrono::nanoseconds(timeout.value_or(0)));
  return false;
}

}  // namespace dagcc::sim
