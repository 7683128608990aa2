#include "frontend/preprocess/strays.h"

#include "support/utf8.h"

namespace dagcc::frontend {
namespace {

struct Lookalike {
  uint32_t first, last;
  std::string_view name;
  std::string_view fix;
};
constexpr Lookalike kLookalikes[] = {
    {0x00a0, 0x00a0, "no-break space", "use an ordinary space"},
    {0x00ad, 0x00ad, "soft hyphen", "delete it"},
    {0x00b4, 0x00b4, "accent", "use a straight quote, '"},
    {0x00d7, 0x00d7, "multiplication sign", "use '*'"},
    {0x00f7, 0x00f7, "division sign", "use '/'"},
    {0x037e, 0x037e, "Greek question mark", "use ';'"},
    {0x2000, 0x200a, "typographic space", "use an ordinary space"},
    {0x200b, 0x200f, "invisible character", "delete it"},
    {0x2010, 0x2015, "typographic dash", "use '-'"},
    {0x2018, 0x201b, "curly quote", "use a straight one, '"},
    {0x201c, 0x201f, "curly quote", "use a straight one, \""},
    {0x2026, 0x2026, "one-character ellipsis", "use three dots"},
    {0x2028, 0x202e, "invisible character", "delete it"},
    {0x202f, 0x202f, "no-break space", "use an ordinary space"},
    {0x2060, 0x206f, "invisible character", "delete it"},
    {0x2212, 0x2212, "typographic minus", "use '-'"},
    {0x3000, 0x3000, "full-width space", "use an ordinary space"},
    {0x3001, 0x3001, "full-width comma", "use ','"},
    {0x3002, 0x3002, "full-width full stop", "use '.'"},
    {0x3008, 0x301b, "full-width bracket", "use an ASCII one"},
    {0xfeff, 0xfeff, "byte-order mark", "delete it"},
};

// Full-width forms are at a fixed offset from the corresponding ASCII characters.
constexpr uint32_t kFullWidthDistance = 0xfee0;

}  // namespace

std::string describeStray(std::string_view text) {
  if (text[0] == '"') return "this string has no closing \"";
  if (text[0] == '\'') {
    const bool mayBeSeparator = text.size() > 2 && text[1] >= '0' && text[1] <= '9';
    return fmt::format("this character constant has no closing '{}",
                       mayBeSeparator ? "; a digit separator needs -std=c23" : "");
  }
  const CodePoint c = firstCodePoint(text);
  if (!c.isValid) {
    return fmt::format(
        "byte 0x{:02X}{} is not UTF-8; other encodings are allowed only in comments and strings",
        c.value, c.value == 0xa0 ? ", a no-break space in Latin-1," : "");
  }
  for (const Lookalike& known : kLookalikes) {
    if (c.value >= known.first && c.value <= known.last)
      return fmt::format("{} (U+{:04X}) in the code; {}", known.name, c.value, known.fix);
  }
  if (const uint32_t ascii = c.value - kFullWidthDistance; ascii >= '!' && ascii <= '~') {
    return fmt::format("full-width '{}' (U+{:04X}) in the code; use the ASCII '{}'", text, c.value,
                       static_cast<char>(ascii));
  }
  if (c.value > ' ' && c.value < 0x7f) return fmt::format("stray '{}' in the code", text);
  return fmt::format("stray character U+{:04X} in the code", c.value);
}

void checkEncoding(const SourceFile& file, Diagnostics& diagnostics) {
  const std::string_view start = std::string_view(file.text).substr(0, 8);
  const bool hasMark = start.starts_with("\xff\xfe") || start.starts_with("\xfe\xff");
  const size_t zero = start.find('\0');
  if (hasMark || zero < 2) {
    const bool isUtf32 = start.find(std::string_view("\0\0", 2)) != std::string_view::npos;
    diagnostics.fatal(file.start, "this file is in {}; save it as UTF-8",
                      isUtf32 ? "UTF-32" : "UTF-16");
  }
  if (zero != std::string_view::npos) diagnostics.fatal(file.start, "this file is not text");
}

void rejectStrays(std::span<const Token> tokens, const Names& names, Diagnostics& diagnostics) {
  bool isLineReported = false;  // One error a line: the rest usually follow from it.
  bool found = false;
  for (const Token& token : tokens) {
    if (token.startsLine) isLineReported = false;
    if (token.kind != TokenKind::Stray || isLineReported) continue;
    diagnostics.error(token.loc, "{}", describeStray(names[token.text]));
    found = isLineReported = true;
  }
  if (found) throw InputRejected{};
}

}  // namespace dagcc::frontend
