#include "tools/diff/assembly/dialect.h"

#include <algorithm>
#include <optional>

#include "tools/diff/words.h"

namespace dagcc::diff {
namespace {

// A line that starts with one of the `mnemonics`, and whose operands start with one of `operands`.
struct Signature {
  std::string_view mnemonics, operands;
  const Isa* isa;
};

constexpr Signature kSignatures[] = {
    {".eabi_attribute .arm .thumb .thumb_func .fnstart", "*", &arm::kIsa},
    {".syntax", "unified* divided*", &arm::kIsa},
    {".arch", "armv4* armv5* armv6* armv7*", &arm::kIsa},
    {"bx blx", "lr* ip* r*", &arm::kIsa},
    {"ldr ldrb str strb", "r0,* r1,* r2,* r3,*", &arm::kIsa},
    {"push pop vpush vpop", "{*", &arm::kIsa},
    {".prologue", "0 1 2", &alpha::kIsa},
    {".arch", "ev* sw*", &alpha::kIsa},
    {"ldgp ldl ldq ldah ldih", "$*", &alpha::kIsa},
    {"ret", "$31,*", &alpha::kIsa},
    {".intel_syntax", "*", &x86::kIsa},
    {".option", "pic nopic", &riscv::kIsa},
    // MIPS, PowerPC and IBM Z, of which we know only that `#` starts a comment.
    {".abicalls .nan .machine .abiversion", "*", nullptr},
};

// IBM Z and PA-RISC have %r8 and its like too, but none of these.
constexpr std::string_view kX86Registers =
    "%rax %rbx %rcx %rdx %rsi %rdi %rbp %rsp %rip %eax %ebx %ecx %edx %esi %edi %ebp %esp %xmm* "
    "%ymm*";

constexpr std::string_view kBlanks = " \t\r";

// Consumes the next word of the line; returns an empty one at its end.
std::string_view takeWord(std::string_view& line, std::string_view separators) {
  line.remove_prefix(std::min(line.find_first_not_of(separators), line.size()));
  const std::string_view word = line.substr(0, line.find_first_of(separators));
  line.remove_prefix(word.size());
  return word;
}

bool isAArch64(std::string_view mnemonic, std::string_view operands) {
  // RISC-V has these mnemonics and x0 too, but no `#` before a number.
  const bool isShared = isAmong(mnemonic, "add sub mul mov and orr eor lsl lsr asr cmp");
  if (!isShared && !isAmong(mnemonic, "adrp stp ldp ldr str movk csel cset madd fadd fmul fmov"))
    return false;
  const bool hasImmediate = operands.find(", #") != std::string_view::npos;
  const std::string_view first = takeWord(operands, " \t,");
  if (!aarch64::kIsa.registerNamed(first) || !isDigit(first[1])) return false;
  return !isShared || first.starts_with('w') || (first.starts_with('x') && hasImmediate);
}

std::optional<const Isa*> isaOfStatement(std::string_view line) {
  std::string_view first = takeWord(line, kBlanks);
  if (first.ends_with(':')) first = takeWord(line, kBlanks);
  if (first.empty() || first.starts_with('#')) return std::nullopt;
  if (isAArch64(first, line)) return &aarch64::kIsa;
  line = line.substr(0, line.find('#'));
  std::string_view rest = line;
  const std::string_view operand = takeWord(rest, kBlanks);
  for (const Signature& signature : kSignatures) {
    if (isAmong(first, signature.mnemonics) && isAmong(operand, signature.operands))
      return signature.isa;
  }
  while (line.find('%') != std::string_view::npos) {
    if (isAmong(takeWord(line, " \t\r,()*"), kX86Registers)) return &x86::kIsa;
  }
  return std::nullopt;
}

std::optional<const Isa*> isaOfLine(std::string_view line) {
  if (line.starts_with('#')) return std::nullopt;
  if (line.find(".attribute") < line.find('"') && line.find("\"rv") != line.npos)
    return &riscv::kIsa;
  line = line.substr(0, line.find_first_of("@\"/"));
  while (!line.empty()) {
    if (const std::optional<const Isa*> isa = isaOfStatement(takeWord(line, ";"))) return isa;
  }
  return std::nullopt;
}

// The first sign decides.
std::optional<const Isa*> isaOfListing(std::string_view text) {
  bool isArmv8 = false;
  while (!text.empty()) {
    size_t end = text.find('\n');
    std::string_view line = text.substr(0, end);
    if (const std::optional<const Isa*> isa = isaOfLine(line)) return isa;
    const size_t mark = line.find_first_of("#@\"/");
    if (mark != std::string_view::npos && line.substr(mark).starts_with("/*"))
      end = text.find('\n', text.find("*/", mark + 2));
    text.remove_prefix(std::min(end, text.size() - 1) + 1);
    isArmv8 |= takeWord(line, kBlanks) == ".arch" && isAmong(takeWord(line, kBlanks), "armv*");
  }
  // A 32-bit listing would have had another sign.
  return isArmv8 ? std::optional(&aarch64::kIsa) : std::nullopt;
}

// Clang announces each function in a comment, which shows how comments start on any processor.
std::string_view clangsCommentMark(std::string_view text) {
  const size_t at = text.find(" -- Begin function ");
  if (at == std::string_view::npos) return "";
  std::string_view line = text.substr(0, at);
  line.remove_prefix(line.rfind('\n') + 1);
  const std::string_view mark = line.substr(line.find_last_of(kBlanks) + 1);
  const bool isInString = line.find('"') != std::string_view::npos;
  if (isInString || !isAmong(mark, "# ## @ ; // ! |")) return "";
  return mark == "##" ? "#" : mark;
}

}  // namespace

Dialect detectDialect(std::string_view text) {
  const std::optional<const Isa*> isa = isaOfListing(text);
  const std::string_view clangs = clangsCommentMark(text);
  const bool isMachO = text.find("\t.section\t__TEXT,") != std::string_view::npos ||
                       text.find("\n.subsections_via_symbols") != std::string_view::npos;
  if (!isa) return {nullptr, clangs, isMachO};
  std::string_view mark = *isa != nullptr ? (*isa)->commentMark : "#";
  if (isMachO && isa == &aarch64::kIsa) mark = ";";
  // Signs that disagree are of some other processor.
  if (!clangs.empty() && clangs != mark) return {nullptr, clangs, isMachO};
  return {*isa, mark, isMachO};
}

}  // namespace dagcc::diff
