// What hardened code calls: the stack protector's handler, and the string functions of
// _FORTIFY_SOURCE, whose last argument is the size of the destination.
#include "run/libc/library.h"

namespace dagcc::sim {
namespace {

// Writes `text` and then nulls, `bytes` in all, and returns the end of the text.
Pointer put(Process& p, Pointer to, std::string_view text, uint64_t bytes, uint64_t room) {
  checkFits(bytes, room);
  p.memory.write(to, text);
  const uint64_t padding = bytes - text.size();
  std::memset(p.memory.bytes(to + text.size(), padding, Access::Write), 0, padding);
  return to + text.size();
}

template <bool ReturnsEnd>
void addCopies(Library& library, const std::array<std::string_view, 3>& names) {
  library.add(names[0], [](Process& p, Pointer to, Pointer from, uint64_t bytes, uint64_t room) {
    checkFits(bytes, room);
    p.memory.copy(to, from, bytes);
    return ReturnsEnd ? to + bytes : to;
  });
  library.add(names[1], [](Process& p, Pointer to, const char* from, uint64_t room) {
    const Pointer end = put(p, to, from, std::strlen(from) + 1, room);
    return ReturnsEnd ? end : to;
  });
  library.add(names[2], [](Process& p, Pointer to, Pointer from, uint64_t bytes, uint64_t room) {
    const Pointer end = put(p, to, p.memory.string(from, bytes), bytes, room);
    return ReturnsEnd ? end : to;
  });
}

Pointer concatenate(Process& p, Pointer to, Pointer from, uint64_t limit, uint64_t room) {
  const uint64_t used = p.memory.string(to, room).size();
  const std::string_view text = p.memory.string(from, limit);
  put(p, to + used, text, text.size() + 1, room - used);
  return to;
}

}  // namespace

void checkFits(uint64_t bytes, uint64_t room) {
  if (bytes > room)
    stop(Signal::Abort, "buffer overflow detected: {} bytes do not fit in {}", bytes, room);
}

void addFortify(Library& library) {
  library.add("__stack_chk_fail", [] { stop(Signal::Abort, "stack smashing detected"); });
  addCopies<false>(library, {"__memcpy_chk __memmove_chk", "__strcpy_chk", "__strncpy_chk"});
  addCopies<true>(library, {"__mempcpy_chk", "__stpcpy_chk", "__stpncpy_chk"});
  library.add("__strncat_chk", concatenate);
  library.add("__strcat_chk", [](Process& p, Pointer to, Pointer from, uint64_t room) {
    return concatenate(p, to, from, UINT64_MAX, room);
  });
  library.add("__memset_chk", [](Process& p, Pointer to, int byte, uint64_t bytes, uint64_t room) {
    checkFits(bytes, room);
    std::memset(p.memory.bytes(to, bytes, Access::Write), byte, bytes);
    return to;
  });
}

}  // namespace dagcc::sim
