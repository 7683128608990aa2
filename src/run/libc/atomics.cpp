// libatomic's routines, for objects that are too large for a load-linked. No other thread runs
// during a library call, so they need no lock.
#include "run/libc/library.h"

namespace dagcc::sim {

void addAtomics(Library& library) {
  library.add("__atomic_load", [](Process& p, uint64_t size, Address object, Address result) {
    p.memory.write(result, p.memory.view(object, size));
  });
  library.add("__atomic_store", [](Process& p, uint64_t size, Address object, Address value) {
    p.memory.write(object, p.memory.view(value, size));
  });
  library.add("__atomic_exchange",
              [](Process& p, uint64_t size, Address object, Address value, Address result) {
                const std::string old(p.memory.view(object, size));
                p.memory.write(object, p.memory.view(value, size));
                p.memory.write(result, old);
              });
  library.add("__atomic_compare_exchange", [](Process& p, uint64_t size, Address object,
                                              Address expected, Address desired) {
    const bool matches = p.memory.view(object, size) == p.memory.view(expected, size);
    p.memory.write(matches ? object : expected, p.memory.view(matches ? desired : object, size));
    return matches;
  });
}

}  // namespace dagcc::sim
