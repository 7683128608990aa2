// What the C standard promises about the library's functions.
#pragma once

#include <cstdint>
#include <string_view>

namespace dagcc::ir {

enum LibraryTrait : uint8_t {
  kComputes = 1 << 0,        // Touches no memory.
  kReadsArguments = 1 << 1,  // Reads only what its arguments point to.
  kWritesFirst = 1 << 2,     // Writes only what its first argument points to.
  kSetsErrno = 1 << 3,       // Writes nothing that the program can see but `errno`.
  kAllocates = 1 << 4,       // Returns a new object, or null.
  kKeepsNoPointer = 1 << 5,  // Neither keeps a pointer argument nor returns one.
  kNeverReturns = 1 << 6,
  kReleases = 1 << 7,  // Ends the object that it is given, without looking at its contents.
};

// No traits for a name that is not known, or a declaration with another number of parameters.
uint8_t libraryTraits(std::string_view name, size_t namedParameters);

}  // namespace dagcc::ir
