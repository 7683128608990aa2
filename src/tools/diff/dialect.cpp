#include "tools/diff/dialect.h"

#include <algorithm>
#include <optional>

#include "tools/diff/isa/isa.h"
#include "tools/diff/words.h"

namespace dagcc::diff {
namespace {

struct Signature {
  std::string_view directives;
  Dialect dialect;
};

constexpr Signature kSignatures[] = {
    {".syntax .eabi_attribute .fpu .arm .thumb .fnstart", Dialect::Arm},
    {".ent .frame .prologue", Dialect::Alpha},
    {".intel_syntax", Dialect::X86},
    {".attribute", Dialect::Riscv},
    // MIPS, which looks like Alpha and is not, and PowerPC.
    {".module .abicalls .nan .machine .abiversion .option", Dialect::Unknown},
};

// Consumes the next word of the line; returns an empty one at its end.
std::string_view takeWord(std::string_view& line) {
  constexpr std::string_view kSeparators = " \t\r,()[]{}*";
  line.remove_prefix(std::min(line.find_first_not_of(kSeparators), line.size()));
  const std::string_view word = line.substr(0, line.find_first_of(kSeparators));
  line.remove_prefix(word.size());
  return word;
}

std::optional<Dialect> dialectShownBy(std::string_view line) {
  line = line.substr(0, line.find_first_of("#@\";/"));
  std::string_view first = takeWord(line);
  if (first.ends_with(':')) first = takeWord(line);
  if (first == ".option" && isAmong(takeWord(line), "pic nopic")) return Dialect::Riscv;
  if (first.starts_with('.')) {
    for (const Signature& signature : kSignatures) {
      if (isAmong(first, signature.directives)) return signature.dialect;
    }
    return std::nullopt;
  }
  // `$1` is also a number on x86, where a register or the end of the line soon follows it.
  const bool hasPercent = line.find('%') != std::string_view::npos;
  const bool hasComma = line.find(',') != std::string_view::npos;
  for (std::string_view word = takeWord(line); !word.empty(); word = takeWord(line)) {
    if (word != "%sp" && x86::kIsa.registerNamed(word)) return Dialect::X86;
    if (word.starts_with('$') && hasComma && !hasPercent && !first.starts_with("mov") &&
        alpha::kIsa.registerNamed(word))
      return Dialect::Alpha;
    const bool isCore = word == "lr" || (word.size() > 1 && word[0] == 'r' && isDigit(word[1]));
    if (isCore && (hasComma || first == "bx") && !hasPercent && arm::kIsa.registerNamed(word))
      return Dialect::Arm;
  }
  return std::nullopt;
}

}  // namespace

Dialect detectDialect(std::string_view text) {
  while (!text.empty()) {
    size_t end = text.find('\n');
    const std::string_view line = text.substr(0, end);
    if (const std::optional<Dialect> dialect = dialectShownBy(line)) return *dialect;
    const size_t mark = line.find_first_of("#@\"/");
    if (mark != std::string_view::npos && line.substr(mark).starts_with("/*"))
      end = text.find('\n', text.find("*/", mark + 2));
    text.remove_prefix(std::min(end, text.size() - 1) + 1);
  }
  return Dialect::Unknown;
}

}  // namespace dagcc::diff
