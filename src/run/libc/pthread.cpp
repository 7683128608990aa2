// <pthread.h> and <threads.h>: threads, and what synchronizes them. Only one thread runs at a time,
// so each object is a few plain fields in the program's memory.
#include <cerrno>
#include <ctime>
#include <utility>

#include "run/libc/library.h"
#include "run/libc/structs.h"

namespace dagcc::sim {
namespace {

constexpr uint64_t kDefaultStackBytes = 2 << 20, kLeastStackBytes = 24576;
constexpr unsigned kMostKeys = 1024;
constexpr Nanoseconds kSecond = 1'000'000'000, kMillisecond = 1'000'000;

// All start as zeros, which is what the static initializers give. The program's types may be
// aligned to only four bytes.
struct Attributes {
  uint32_t stackBytes;
  int isDetached;
};
enum MutexKind : uint8_t { kNormal, kRecursive, kErrorChecking };
struct Mutex {
  uint32_t owner;
  uint32_t count;
  int kind;
};
struct ReadWriteLock {
  uint32_t writer, readers;
};
struct Barrier {
  unsigned size, arrived, round;
};
enum OnceState : uint8_t { kNotRun, kRunning, kDone };

// The time until `deadline`, in whole milliseconds, so that it seldom depends on the host's speed.
std::optional<Nanoseconds> timeUntil(Process& p, Pointer given) {
  if (given == 0) return std::nullopt;
  const Struct deadline(p.memory, given, "ll");
  constexpr int64_t kYear = 31'536'000;
  timespec now{};
  p.readClock(CLOCK_REALTIME, now);
  const int64_t seconds =
      std::clamp(deadline.get(0), now.tv_sec - 1, now.tv_sec + kYear) - now.tv_sec;
  const Nanoseconds left = seconds * kSecond + deadline.get(1) % kSecond - now.tv_nsec;
  return left <= 0 ? 0 : (left / kMillisecond + 1) * kMillisecond;
}

// Each routine below returns the host's error number, or 0.

int create(Process& p, Pointer id, Pointer attributes, Pointer function, Pointer argument) {
  const Attributes wanted =
      attributes == 0 ? Attributes{kDefaultStackBytes} : p.memory.load<Attributes>(attributes);
  Thread* thread = p.scheduler.spawn(function, argument, wanted.stackBytes);
  if (!thread) return EAGAIN;
  thread->isDetached = wanted.isDetached != 0;
  p.memory.storeWord(id, thread->id);
  return 0;
}

template <bool GivesInt>
int join(Process& p, uint64_t id, Pointer result) {
  Thread* thread = p.scheduler.find(id);
  if (!thread) return ESRCH;
  if (thread == &p.scheduler.current()) return EDEADLK;
  if (thread->isDetached) return EINVAL;
  const auto hasEnded = [&] {
    return !(thread = p.scheduler.find(id)) || thread->result.has_value();
  };
  p.scheduler.waitUntil(hasEnded);
  if (!thread) return ESRCH;  // Another thread joined it first.
  const Pointer value = thread->result.value_or(0);
  if (result != 0)
    GivesInt ? p.memory.store(result, static_cast<int>(value.address))
             : p.memory.storePointer(result, value);
  p.scheduler.forget(*thread);
  return 0;
}

int detach(Process& p, uint64_t id) {
  Thread* thread = p.scheduler.find(id);
  if (!thread) return ESRCH;
  return std::exchange(thread->isDetached, true) ? EINVAL : 0;
}

int runOnce(Process& p, int* state, Pointer function) {
  p.scheduler.waitUntil([&] { return *state != kRunning; });
  if (*state == kDone) return 0;
  *state = kRunning;
  p.callBack(function);
  *state = kDone;
  return 0;
}

int tryLock(Process& p, Mutex* mutex) {
  const uint64_t self = p.scheduler.current().id;
  if (mutex->owner != 0 && (mutex->owner != self || mutex->kind != kRecursive)) return EBUSY;
  mutex->owner = self;
  ++mutex->count;
  return 0;
}

int lockBefore(Process& p, Mutex* mutex, Pointer deadline) {
  if (tryLock(p, mutex) == 0) return 0;
  if (mutex->kind == kErrorChecking && mutex->owner == p.scheduler.current().id) return EDEADLK;
  if (!p.scheduler.waitUntil([&] { return mutex->owner == 0; }, timeUntil(p, deadline)))
    return ETIMEDOUT;
  return tryLock(p, mutex);
}

int lock(Process& p, Mutex* mutex) { return lockBefore(p, mutex, {}); }

int unlock(Process& p, Mutex* mutex) {
  if (mutex->kind != kNormal && mutex->owner != p.scheduler.current().id) return EPERM;
  if (mutex->count <= 1) mutex->owner = 0;
  if (mutex->count > 0) --mutex->count;
  return 0;
}

int waitBefore(Process& p, Pointer condition, Mutex* mutex, Pointer deadline) {
  if (const int error = unlock(p, mutex)) return error;
  const uint64_t self = p.scheduler.current().id;
  std::deque<uint64_t>& waiters = p.scheduler.waiters[condition];
  waiters.push_back(self);
  const bool isSignalled = p.scheduler.waitUntil(
      [&] { return std::ranges::count(waiters, self) == 0; }, timeUntil(p, deadline));
  std::erase(waiters, self);
  lock(p, mutex);
  return isSignalled ? 0 : ETIMEDOUT;
}

int wait(Process& p, Pointer condition, Mutex* mutex) {
  return waitBefore(p, condition, mutex, {});
}

int signal(Process& p, Pointer condition) {
  std::deque<uint64_t>& waiters = p.scheduler.waiters[condition];
  if (!waiters.empty()) waiters.pop_front();
  return 0;
}

int broadcast(Process& p, Pointer condition) {
  p.scheduler.waiters[condition].clear();
  return 0;
}

template <bool Writes, bool Waits>
int lockShared(Process& p, ReadWriteLock* lock) {
  const auto isFree = [&] { return lock->writer == 0 && (!Writes || lock->readers == 0); };
  if (!Waits && !isFree()) return EBUSY;
  if (lock->writer == p.scheduler.current().id) return EDEADLK;
  p.scheduler.waitUntil(isFree);
  Writes ? lock->writer = p.scheduler.current().id : ++lock->readers;
  return 0;
}

// The last to arrive gets PTHREAD_BARRIER_SERIAL_THREAD.
int arrive(Process& p, Barrier* barrier) {
  const unsigned round = barrier->round;
  if (++barrier->arrived == barrier->size) {
    *barrier = {barrier->size, 0, round + 1};
    return -1;
  }
  p.scheduler.waitUntil([&] { return barrier->round != round; });
  return 0;
}

// Keys are never used twice, so a new one has no value in any thread.
int createKey(Process& p, unsigned* key, Pointer destructor) {
  const auto inUse = std::ranges::count_if(p.keyDestructors, &std::optional<Pointer>::has_value);
  if (inUse == kMostKeys) return EAGAIN;
  *key = p.keyDestructors.size();
  p.keyDestructors.emplace_back(destructor);
  return 0;
}

bool isKey(const Process& p, unsigned key) {
  return key < p.keyDestructors.size() && p.keyDestructors[key];
}

int deleteKey(Process& p, unsigned key) {
  if (!isKey(p, key)) return EINVAL;
  p.keyDestructors[key].reset();
  return 0;
}

int setSpecific(Process& p, unsigned key, Pointer value) {
  if (!isKey(p, key)) return EINVAL;
  p.scheduler.current().specific[key] = value;
  return 0;
}

template <class Object>
int clear(Object* object) {
  *object = {};
  return 0;
}

// <threads.h> has codes of its own for results.
int toThreadsResult(const Platform& /*platform*/, int error) {
  constexpr int kBusy = 1, kError = 2, kNoMemory = 3, kTimedOut = 4;
  return error == 0           ? 0
         : error == EBUSY     ? kBusy
         : error == ETIMEDOUT ? kTimedOut
         : error == EAGAIN    ? kNoMemory
                              : kError;
}

template <auto Routine, auto Translate>
struct Translated;
template <class... Parameters, int (*Routine)(Parameters...), auto Translate>
struct Translated<Routine, Translate> {
  static int call(Process& p, Parameters... arguments) {
    return Translate(p.platform, Routine(arguments...));
  }
};

template <auto Routine>
void addBoth(Library& library, std::string_view posixName, std::string_view threadsName = "") {
  library.add(posixName, Translated<Routine, toProgramError>::call);
  library.add(threadsName, Translated<Routine, toThreadsResult>::call);
}

void addThreads(Library& library) {
  addBoth<create>(library, "pthread_create");
  library.add("thrd_create", [](Process& p, Pointer id, Pointer function, Pointer argument) {
    return toThreadsResult(p.platform, create(p, id, 0, function, argument));
  });
  addBoth<join<false>>(library, "pthread_join");
  addBoth<join<true>>(library, "", "thrd_join");
  addBoth<detach>(library, "pthread_detach", "thrd_detach");
  addBoth<runOnce>(library, "pthread_once", "call_once");
  library.add("pthread_exit thrd_exit",
              [](Process& p, Pointer result) { p.scheduler.exitThread(result); });
  library.add("pthread_self thrd_current", [](Process& p) { return p.scheduler.current().id; });
  library.add("pthread_equal thrd_equal", [](uint64_t a, uint64_t b) { return a == b; });
  library.add("sched_yield thrd_yield", [](Process& p) {
    p.scheduler.yield();
    return 0;
  });

  library.add("pthread_attr_init", [](Attributes* attributes) {
    *attributes = {kDefaultStackBytes};
    return 0;
  });
  library.add("pthread_attr_setstacksize", [](Attributes* attributes, uint64_t bytes) {
    if (bytes >= kLeastStackBytes) attributes->stackBytes = std::min<uint64_t>(bytes, UINT32_MAX);
    return bytes >= kLeastStackBytes ? 0 : EINVAL;
  });
  library.add("pthread_attr_setdetachstate", [](Attributes* attributes, unsigned state) {
    if (state <= 1) attributes->isDetached = state;
    return state <= 1 ? 0 : EINVAL;
  });

  addBoth<createKey>(library, "pthread_key_create", "tss_create");
  addBoth<deleteKey>(library, "pthread_key_delete", "tss_delete");
  addBoth<setSpecific>(library, "pthread_setspecific", "tss_set");
  library.add("pthread_getspecific tss_get", [](Process& p, unsigned key) {
    return isKey(p, key) ? p.scheduler.current().specific[key] : 0;
  });
}

void addLocks(Library& library) {
  library.add("pthread_mutexattr_init pthread_condattr_init", clear<int>);
  library.add("pthread_mutexattr_settype", [](int* attributes, unsigned kind) {
    if (kind <= kErrorChecking) *attributes = kind;
    return kind <= kErrorChecking ? 0 : EINVAL;
  });
  library.add("pthread_mutex_init", [](Process& p, Mutex* mutex, Pointer attributes) {
    *mutex = {.kind = attributes == 0 ? 0 : p.memory.load<int>(attributes)};
    return 0;
  });
  library.add("mtx_init", [](Mutex* mutex, int kind) {
    *mutex = {.kind = kind & kRecursive};
    return 0;
  });
  addBoth<lock>(library, "pthread_mutex_lock", "mtx_lock");
  addBoth<tryLock>(library, "pthread_mutex_trylock", "mtx_trylock");
  addBoth<lockBefore>(library, "pthread_mutex_timedlock", "mtx_timedlock");
  addBoth<unlock>(library, "pthread_mutex_unlock", "mtx_unlock");
  library.add("pthread_mutex_destroy mtx_destroy",
              [](const Mutex* mutex) { return mutex->owner != 0 ? EBUSY : 0; });

  library.add("pthread_cond_init cnd_init", clear<uint64_t>);
  addBoth<wait>(library, "pthread_cond_wait", "cnd_wait");
  addBoth<waitBefore>(library, "pthread_cond_timedwait", "cnd_timedwait");
  addBoth<signal>(library, "pthread_cond_signal", "cnd_signal");
  addBoth<broadcast>(library, "pthread_cond_broadcast", "cnd_broadcast");

  library.add("pthread_rwlock_init", clear<ReadWriteLock>);
  addBoth<lockShared<false, true>>(library, "pthread_rwlock_rdlock");
  addBoth<lockShared<true, true>>(library, "pthread_rwlock_wrlock");
  addBoth<lockShared<false, false>>(library, "pthread_rwlock_tryrdlock");
  addBoth<lockShared<true, false>>(library, "pthread_rwlock_trywrlock");
  library.add("pthread_rwlock_unlock", [](ReadWriteLock* lock) {
    lock->writer != 0 ? lock->writer = 0 : --lock->readers;
    return 0;
  });

  library.add("pthread_barrier_init", [](Barrier* barrier, Pointer /*attributes*/, unsigned size) {
    *barrier = {size};
    return size == 0 ? EINVAL : 0;
  });
  library.add("pthread_barrier_wait", arrive);

  // These objects own nothing.
  library.add(
      "pthread_attr_destroy pthread_mutexattr_destroy pthread_condattr_destroy "
      "pthread_cond_destroy "
      "cnd_destroy pthread_rwlock_destroy pthread_barrier_destroy",
      [](const int* /*object*/) { return 0; });
}

int sleepFor(Process& p, int64_t seconds, Nanoseconds fraction) {
  constexpr int64_t kLongest = 1 << 30;
  if (seconds < 0 || fraction < 0 || fraction >= kSecond) {
    errno = EINVAL;
    return -1;
  }
  p.scheduler.waitUntil([] { return false; }, std::min(seconds, kLongest) * kSecond + fraction);
  return 0;
}

}  // namespace

void addPthread(Library& library) {
  addThreads(library);
  addLocks(library);
  library.add("sleep", [](Process& p, unsigned seconds) { return sleepFor(p, seconds, 0); });
  library.add("usleep", [](Process& p, unsigned micros) {
    return sleepFor(p, micros / 1'000'000, Nanoseconds{micros % 1'000'000} * 1000);
  });
  library.add("nanosleep thrd_sleep", [](Process& p, Pointer given) {
    const Struct length(p.memory, given, "ll");
    return sleepFor(p, length.get(0), length.get(1));
  });
}

}  // namespace dagcc::sim
