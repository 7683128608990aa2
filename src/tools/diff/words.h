// Matching mnemonics, directives and other words of a listing.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace dagcc::diff {

// Whether `word` is in the space-separated `list`. An entry that ends in `*` matches by prefix.
bool isAmong(std::string_view word, std::string_view list);
std::string lowerCase(std::string_view word);
// The value of a word that is all a number: in `base`, or hexadecimal after `0x`.
std::optional<uint64_t> numberIn(std::string_view word, int base = 10);

// The sections that are for debuggers, unless they are loaded.
constexpr std::string_view kDebugSections =
    ".debug* .zdebug* .mdebug* .gnu.debuglto_* .gnu_debuglink .stab .stabstr .comment __DWARF,*";
// The directives that put bytes where they stand.
constexpr std::string_view kDataDirectives =
    ".byte .short .hword .half .value .word .long .int .quad .xword .dword .2byte .4byte .8byte "
    ".ascii .string .zero .space .fill .inst* .insn .incbin";

constexpr bool isDigit(char c) { return c >= '0' && c <= '9'; }

}  // namespace dagcc::diff
