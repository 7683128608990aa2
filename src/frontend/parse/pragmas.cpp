// The pragmas that the preprocessor passes on. Those that are not known here are ignored.
#include <charconv>

#include "frontend/parse/parser.h"
#include "support/bits.h"

namespace dagcc::frontend {

void Parser::obeyPragmas() {
  for (; at(TokenKind::Pragma); ++next_) {
    std::string text(check_.show(next_->text));
    std::erase(text, ' ');
    if (text.starts_with("GCCoptimize")) heedOptimizeRequest(text, loc());
    if (text.starts_with("pack(") && text.ends_with(')')) {
      packPragma(std::string_view(text).substr(5, text.size() - 6), loc());
    } else if (text == "STDCFP_CONTRACTOFF") {
      check_.unit.allowsContraction = false;
    }
    for (const std::string_view start : {"GCCdiagnostic", "clangdiagnostic"}) {
      if (text.starts_with(start)) diagnosticPragma(std::string_view(text).substr(start.size()));
    }
    for (const std::string_view name : {"weak", "redefine_extname", "scalar_storage_order"}) {
      if (text.starts_with(name)) diagnostics_.error(loc(), "'#pragma {}' is not supported", name);
    }
  }
}

void Parser::diagnosticPragma(std::string_view request) {
  WarningSettings& settings = diagnostics_.warningSettings();
  if (request == "push") pushedWarnings_.push_back(settings);
  if (request == "pop" && !pushedWarnings_.empty()) {
    settings = pushedWarnings_.back();
    pushedWarnings_.pop_back();
  }
  const size_t flag = request.find("\"-W");
  if (flag == std::string_view::npos || !request.ends_with('"')) return;
  const std::string_view action = request.substr(0, flag);
  const std::string_view name = request.substr(flag + 3, request.size() - flag - 4);
  settings.force(action, name);
  check_.flowWarnings.force(action, name);
}

void Parser::packPragma(std::string_view arguments, SourceLoc where) {
  if (arguments == "pop") {
    if (pushedPackLimits_.empty()) {
      diagnostics_.warning(where, "'#pragma pack(pop)' has nothing to pop");
      return;
    }
    packLimit_ = pushedPackLimits_.back();
    pushedPackLimits_.pop_back();
    return;
  }
  if (arguments == "push" || arguments.starts_with("push,")) {
    pushedPackLimits_.push_back(packLimit_);
    if (arguments == "push") return;
    arguments.remove_prefix(5);
  }
  uint64_t limit = 0;
  if (std::from_chars(arguments.begin(), arguments.end(), limit).ptr != arguments.end() ||
      limit > 16 || (limit != 0 && !isPowerOfTwo(limit))) {
    diagnostics_.error(where, "'#pragma pack' takes 'push', 'pop' or a power of two up to 16");
    return;
  }
  packLimit_ = limit;
}

}  // namespace dagcc::frontend
