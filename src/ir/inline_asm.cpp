#include "ir/inline_asm.h"

#include <algorithm>
#include <charconv>

namespace dagcc::ir {
namespace {

AsmConstraint parseConstraint(std::string_view text) {
  if (text.starts_with("~{") && text.ends_with('}'))
    return {.kind = AsmConstraint::Clobber, .code = text.substr(2, text.size() - 3)};
  const size_t letters = std::min(text.size(), text.find_first_not_of("=&*%"));
  AsmConstraint parsed{.kind = text.starts_with('=') ? AsmConstraint::Output : AsmConstraint::Input,
                       .isIndirect = text.find('*') < letters,
                       .isEarlyClobber = text.find('&') < letters,
                       .code = text.substr(letters)};
  unsigned output = 0;
  if (std::from_chars(parsed.code.begin(), parsed.code.end(), output).ec == std::errc())
    parsed.tiedTo = output;
  return parsed;
}

}  // namespace

bool InlineAsm::touchesMemory() const {
  return constraints.find('*') != std::string::npos ||
         constraints.find("~{memory}") != std::string::npos;
}

std::vector<AsmConstraint> parseConstraints(std::string_view constraints) {
  std::vector<AsmConstraint> parsed;
  while (!constraints.empty()) {
    const std::string_view first = constraints.substr(0, constraints.find(','));
    parsed.push_back(parseConstraint(first));
    constraints.remove_prefix(std::min(constraints.size(), first.size() + 1));
  }
  return parsed;
}

}  // namespace dagcc::ir
