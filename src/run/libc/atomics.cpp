// libatomic's routines, for objects that are too large for a load-linked. No other thread runs
// during a library call, so they need no lock.
#include "run/libc/library.h"

namespace dagcc::sim {

void addAtomics(Library& library) {
  library.add("__atomic_load", [](Process& p, uint64_t size, Pointer object, Pointer result) {
    p.memory.copy(result, object, size);
  });
  library.add("__atomic_store", [](Process& p, uint64_t size, Pointer object, Pointer value) {
    p.memory.copy(object, value, size);
  });
  library.add("__atomic_exchange",
              [](Process& p, uint64_t size, Pointer object, Pointer value, Pointer result) {
                const Pointer old = p.staticStorage(fmt::format("exchange {}", size), size);
                p.memory.copy(old, object, size);
                p.memory.copy(object, value, size);
                p.memory.copy(result, old, size);
              });
  library.add("__atomic_compare_exchange", [](Process& p, uint64_t size, Pointer object,
                                              Pointer expected, Pointer desired) {
    // Padding takes part, so this does not ask for initialized bytes.
    const bool matches = std::memcmp(p.memory.locate(object, size, Access::Read),
                                     p.memory.locate(expected, size, Access::Read), size) == 0;
    p.memory.copy(matches ? object : expected, matches ? desired : object, size);
    return matches;
  });
}

}  // namespace dagcc::sim
