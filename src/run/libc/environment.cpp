#include "run/libc/environment.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "run/libc/library.h"

namespace dagcc::sim {

namespace {

// The addresses of the "NAME=VALUE" strings.
std::vector<Pointer> entriesOf(const Process& p) {
  std::vector<Pointer> entries;
  Pointer slot = p.memory.loadPointer(p.addressOf(kEnvironment));
  for (; slot != 0 && p.memory.loadPointer(slot) != 0; slot += p.memory.wordBytes)
    entries.push_back(p.memory.loadPointer(slot));
  return entries;
}

// Writes them, and a null after them, over the array that `environ` points to.
void storeEntries(Process& p, std::vector<Pointer> entries) {
  entries.emplace_back();
  const Pointer array = p.memory.loadPointer(p.addressOf(kEnvironment));
  for (size_t i = 0; i < entries.size(); ++i)
    p.memory.storePointer(array + i * p.memory.wordBytes, entries[i]);
}

// A test of whether an entry is the one for `name`.
auto defines(const Process& p, std::string_view name) {
  return [&p, start = std::string(name) + '='](Pointer entry) {
    return p.memory.string(entry, start.size()) == start;
  };
}

bool isName(const Process& p, Pointer name) {
  return name != 0 && !p.memory.string(name).empty() &&
         p.memory.string(name).find('=') == std::string_view::npos;
}

int putEntry(Process& p, std::string_view name, Pointer entry) {
  std::vector<Pointer> entries = entriesOf(p);
  if (const auto old = std::ranges::find_if(entries, defines(p, name)); old != entries.end()) {
    *old = entry;
  } else {
    // The old array may be the kernel's or the program's own, so only one that the library
    // allocated is freed.
    entries.push_back(entry);
    const Pointer array = p.heap.allocate((entries.size() + 1) * p.memory.wordBytes);
    if (array == 0) return fail(ENOMEM);
    p.heap.keep(array);
    if (const Pointer last = std::exchange(p.environmentArray, array); last != 0)
      p.heap.release(last);
    p.memory.storePointer(p.addressOf(kEnvironment), array);
  }
  storeEntries(p, entries);
  return 0;
}

int removeEntries(Process& p, std::string_view name) {
  std::vector<Pointer> entries = entriesOf(p);
  if (std::erase_if(entries, defines(p, name)) != 0) storeEntries(p, entries);
  return 0;
}

// The string is never freed, since the program may still hold what `getenv` gave it.
int setVariable(Process& p, Pointer nameAddress, const char* value, int replaces) {
  if (!isName(p, nameAddress)) return fail(EINVAL);
  const std::string_view name = p.memory.string(nameAddress);
  if (replaces == 0 && findVariable(p, name)) return 0;
  const std::string text = fmt::format("{}={}", name, value);
  const Pointer entry = p.heap.allocate(text.size() + 1);
  if (entry == 0) return fail(ENOMEM);
  p.heap.keep(entry);
  p.memory.writeString(entry, text);
  return putEntry(p, name, entry);
}

// The caller's own string becomes the entry.
int putString(Process& p, Pointer entry) {
  const std::string_view text = p.memory.string(entry);
  const size_t equals = text.find('=');
  return equals == std::string_view::npos ? removeEntries(p, text)
                                          : putEntry(p, text.substr(0, equals), entry);
}

}  // namespace

const char* findVariable(const Process& p, std::string_view name) {
  const std::vector<Pointer> entries = entriesOf(p);
  const auto found = std::ranges::find_if(entries, defines(p, name));
  if (name.empty() || found == entries.end()) return nullptr;
  return p.memory.cString(*found + name.size() + 1);
}

ScopedEnvironment::ScopedEnvironment(const Process& p) : hostEnviron_(environ) {
  for (const Pointer entry : entriesOf(p))
    entries_.push_back(const_cast<char*>(p.memory.cString(entry)));
  entries_.push_back(nullptr);
  environ = entries_.data();
}

ScopedEnvironment::~ScopedEnvironment() { environ = hostEnviron_; }

void addEnvironment(Library& library) {
  library.add("getenv secure_getenv",
              [](Process& p, const char* name) { return findVariable(p, name); });
  library.add("setenv", setVariable);
  library.add("putenv", putString);
  library.add("unsetenv", [](Process& p, Pointer name) {
    return isName(p, name) ? removeEntries(p, p.memory.string(name)) : fail(EINVAL);
  });
  library.add("clearenv", [](Process& p) {
    p.memory.storePointer(p.addressOf(kEnvironment), {});
    return 0;
  });
}

}  // namespace dagcc::sim
