// getopt and getopt_long. The host's function does the work, on host copies of the program's
// tables.
#include <getopt.h>

#include <tuple>
#include <utility>
#include <vector>

#include "run/libc/environment.h"
#include "run/libc/library.h"
#include "run/libc/structs.h"

namespace dagcc::sim {

namespace {

std::vector<option> longOptions(Process& p, Pointer table) {
  std::vector<option> options;
  for (; table != 0 && p.memory.loadPointer(table) != 0;
       table += uint64_t{4} * p.memory.wordBytes) {
    const Struct entry(p.memory, table, "lili");
    const Pointer flag = p.memory.loadPointer(entry.addressOf(2));
    char* hostFlag = flag == 0 ? nullptr : p.memory.bytes(flag, sizeof(int), Access::Write);
    options.push_back({p.memory.cString(p.memory.loadPointer(table)),
                       static_cast<int>(entry.get(1)), reinterpret_cast<int*>(hostFlag),
                       static_cast<int>(entry.get(3))});
  }
  options.emplace_back();
  return options;
}

int nextOption(Process& p, int count, Pointer argv, const char* letters, Pointer table,
               Pointer index) {
  const uint64_t word = p.memory.wordBytes;
  p.memory.locate(argv, saturatingProduct(count, word), Access::Read);
  std::vector<char*> words;
  words.reserve(count + size_t{1});
  for (int i = 0; i < count; ++i)
    words.push_back(const_cast<char*>(p.memory.cString(p.memory.loadPointer(argv + word * i))));
  words.push_back(nullptr);

  const ScopedEnvironment environment(p);  // For POSIXLY_CORRECT.
  if (!std::exchange(p.hasReadOptions, true)) {
    optind = 0;  // Makes the host forget any earlier program's arguments.
    std::ignore = getopt(1, words.data(), letters);
  }
  const auto next = p.memory.load<int>(p.addressOf(kOptionIndex));
  if (next < 0 || next > count) return -1;
  optind = next;
  opterr = p.memory.load<int>(p.addressOf(kOptionErrors));
  int found = -1;
  const int result = getopt_long(count, words.data(), letters,
                                 table == 0 ? nullptr : longOptions(p, table).data(), &found);

  p.memory.storePointer(p.addressOf(kOptionArgument), optarg ? p.memory.addressOf(optarg) : 0);
  p.memory.store(p.addressOf(kOptionIndex), optind);
  p.memory.store(p.addressOf(kOptionLetter), optopt);
  if (index != 0 && found >= 0) p.memory.store(index, found);
  // The options are moved ahead of the other arguments.
  for (int i = 0; i < count; ++i) {
    const Pointer moved = p.memory.addressOf(words[i]);
    if (p.memory.loadPointer(argv + word * i) != moved)
      p.memory.storePointer(argv + word * i, moved);
  }
  return result;
}

}  // namespace

void addGetopt(Library& library) {
  library.add("getopt_long", nextOption);
  library.add("getopt", [](Process& p, int count, Pointer argv, const char* letters) {
    return nextOption(p, count, argv, letters, 0, 0);
  });
  // A leading `+` asks it to stop at the first operand.
  library.add("__posix_getopt", [](Process& p, int count, Pointer argv, const char* letters) {
    const bool saysHow = *letters == '+' || *letters == '-';
    return nextOption(p, count, argv, fmt::format("{}{}", saysHow ? "" : "+", letters).c_str(), 0,
                      0);
  });
}

}  // namespace dagcc::sim
