// Run-time errors, and how they are put to someone who is learning C. Each message names the kind
// of mistake, then gives the values, and its notes point to where the object came from.
#pragma once

#include <fmt/core.h>

#include <string>
#include <vector>

#include "run/interpreter/objects.h"

namespace dagcc::interpreter {

struct Note {
  SourceLoc loc;
  std::string text;
};

// Thrown at undefined behaviour. The machine's state then tells where it happened.
struct RuntimeError {
  std::string message;
  std::vector<Note> notes;
};

// Thrown at what the interpreter cannot run.
struct Unsupported {
  std::string message;
};

template <class... Args>
[[noreturn]] void fail(std::vector<Note> notes, fmt::format_string<Args...> format,
                       Args&&... args) {
  throw RuntimeError{fmt::vformat(format, fmt::make_format_args(args...)), std::move(notes)};
}

// "1 byte", "2 bytes".
std::string counted(uint64_t count, std::string_view noun);
// C's name for the type, with its article.
std::string_view typeName(ScalarType type, unsigned wordBytes);
std::string describe(const Objects& objects, ObjectId id);
// Where the object began, and where it ended if it has.
std::vector<Note> historyOf(const Objects& objects, ObjectId id);

// For an access that `id`, the pointer's object if it has one, does not allow.
[[noreturn]] void failAccess(const Objects& objects, ObjectId id, Address address, uint64_t size,
                             Access access);
// `user` is what needs the value, such as "this condition".
[[noreturn]] void failUndefined(const Objects& objects, ObjectId origin, std::string_view user);

}  // namespace dagcc::interpreter
