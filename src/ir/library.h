// The functions of the C library that the compiler knows, and what the standard promises of each.
//
// A program may have a `round` or a `log` of its own. So a function is the library's only if its
// name, its prototype and the dialect all say so. The front end checks the C types and the dialect,
// and marks what fails `nobuiltin`. The IR's types are checked here, for IR from anywhere.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "ir/module.h"

namespace dagcc::ir {

enum LibraryTrait : uint16_t {
  kComputes = 1 << 0,        // Touches no memory.
  kReadsArguments = 1 << 1,  // Reads only what its arguments point to.
  kWritesFirst = 1 << 2,     // Writes only what its first argument points to.
  kSetsErrno = 1 << 3,       // Writes nothing that the program can see but `errno`.
  kAllocates = 1 << 4,       // Returns a new object, or null.
  kKeepsNoPointer = 1 << 5,  // Captures no pointer argument: neither stores nor returns one.
  kNeverReturns = 1 << 6,
  kReleases = 1 << 7,  // Frees its argument, without reading the contents.
  kFormats = 1 << 8,   // Its last named parameter is a format, as for `printf`.
};
using LibraryTraits = uint16_t;

// Which standard first reserved the name.
enum class Edition : uint8_t { C89, C99, C11, Extension };

struct LibraryFunction {
  // The result, then the parameters: void, int, long, long long (q), size_t (z), float, double,
  // void * (p), const void * (P), char * (s), const char * (S), a pointer to one of the library's
  // own types (o), va_list (V), and a dot for `...`.
  std::string prototype;
  Edition since = Edition::C89;
  LibraryTraits traits = 0;
};

// Null for a name that is not known.
const LibraryFunction* findLibraryFunction(std::string_view name);
// Null unless the global is a declaration of the library's function.
const LibraryFunction* libraryFunctionOf(const Module& module, GlobalId id);
// Whether a function or a call has the types of `prototype`.
bool hasPrototype(const Types& types, const Signature& signature, std::string_view prototype);

}  // namespace dagcc::ir
