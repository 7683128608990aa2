// The pragmas that the preprocessor leaves to the parser.
#include <cstdlib>

#include "frontend/parse/parser.h"
#include "support/bits.h"

namespace dagcc::frontend {
namespace {

// In these lists a dot stands for the space between two words.

// Ignoring one of these would change the program's behaviour or its ABI.
constexpr std::string_view kRefused =
    "redefine_extname scalar_storage_order ms_struct long_calls GCC.target STDC.FENV_ROUND "
    "float_control clang.fp clang.attribute clang.section clang.optimize";

constexpr Unobservable kUnobservable[] = {
    {"GCC.unroll GCC.ivdep GCC.novector clang.loop", "it tunes speed only"},
    {"STDC.CX_LIMITED_RANGE", "it only allows an optimization"},
    {"STDC.FLOAT_CONST_DECIMAL64", "it is about types that are refused"},
    {"omp acc", "as in GCC, it needs -fopenmp or -fopenacc, which are refused"},
    {"region endregion mark", "it is a note for editors"},
};

// What follows the pragma's name, if `text` starts with that.
std::optional<std::string> textAfter(std::string_view text, std::string_view name) {
  for (const std::string_view word : splitWords(name, '.')) {
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(' ')));
    if (text.substr(0, text.find_first_of(" (\"")) != word) return std::nullopt;
    text.remove_prefix(word.size());
  }
  std::string rest(text);
  std::erase(rest, ' ');
  return rest;
}

std::optional<std::string> listedName(std::string_view names, std::string_view text) {
  for (const std::string_view name : splitWords(names)) {
    if (!textAfter(text, name)) continue;
    std::string spelled(name);
    std::ranges::replace(spelled, '.', ' ');
    return spelled;
  }
  return std::nullopt;
}

std::string_view withoutParentheses(std::string_view text) {
  return text.starts_with('(') && text.ends_with(')') ? text.substr(1, text.size() - 2) : text;
}

}  // namespace

const Parser::PragmaHandler Parser::kPragmaHandlers[] = {
    {"pack", &Parser::packPragma},
    {"weak", &Parser::weakPragma},
    {"dagcc.intrinsics", &Parser::intrinsicsPragma},
    {"GCC.diagnostic", &Parser::diagnosticPragma},
    {"clang.diagnostic", &Parser::diagnosticPragma},
    {"GCC.visibility", &Parser::visibilityPragma, true},
    {"GCC.optimize", &Parser::optimizePragma, true},
    {"GCC.push_options", &Parser::pushOptions, true},
    {"GCC.pop_options", &Parser::popOptions, true},
    {"GCC.reset_options", &Parser::resetOptions, true},
    {"STDC.FP_CONTRACT", &Parser::contractPragma, true},
    {"STDC.FENV_ACCESS", &Parser::fenvAccessPragma, true},
};

Treatments pragmaTreatments() {
  Treatments all{.unobservable = {std::begin(kUnobservable), std::end(kUnobservable)}};
  for (const Parser::PragmaHandler& handler : Parser::kPragmaHandlers) all.honour(handler.name);
  all.refuse(kRefused);
  return all;
}

void Parser::handlePragmas() {
  for (; at(TokenKind::Pragma); ++next_) {
    const std::string_view text = check_.show(next_->text);
    const auto isAbout = [&](const PragmaHandler& each) {
      return textAfter(text, each.name).has_value();
    };
    const auto isListedIn = [&](const Unobservable& row) {
      return listedName(row.names, text).has_value();
    };
    if (const auto* handler = std::ranges::find_if(kPragmaHandlers, isAbout);
        handler != std::end(kPragmaHandlers)) {
      const std::string rest = *textAfter(text, handler->name);
      handler->isDeferred ? deferredPragmas_.push_back({handler, rest, loc()})
                          : (this->*handler->handle)(rest, loc());
    } else if (const auto name = listedName(kRefused, text)) {
      diagnostics_.error(loc(), "'#pragma {}' is not supported", *name);
    } else if (std::ranges::none_of(kUnobservable, isListedIn)) {
      // C17 6.10.6p1 requires an unknown pragma to be ignored.
      diagnostics_.warning(Warning::UnknownPragmas, loc(), "unknown pragma '{:.40}' is ignored",
                           text);
    }
  }
}

bool Parser::handleDeferredPragmas() {
  if (deferredPragmas_.empty()) return false;
  for (const DeferredPragma& pragma : std::exchange(deferredPragmas_, {}))
    (this->*pragma.handler->handle)(pragma.rest, pragma.loc);
  return true;
}

void Parser::diagnosticPragma(std::string_view request, SourceLoc where) {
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
  if (action == "error" && supportForWarning(name) != WarningSupport::Given)
    diagnostics_.error(where, "dagcc has no warning '-W{}' to make an error", name);
  settings.force(action, name);
  check_.flowWarnings.force(action, name);
}

// `pack(N)`, `pack()`, `pack(push, LABEL, N)` and `pack(pop, LABEL)`; LABEL and N may be left out.
void Parser::packPragma(std::string_view arguments, SourceLoc where) {
  std::vector<std::string_view> words = splitWords(withoutParentheses(arguments), ',');
  const std::string_view action = !words.empty() && listsWord("push pop", words[0]) ? words[0] : "";
  if (!action.empty()) words.erase(words.begin());
  std::string_view label;
  std::optional<uint64_t> limit;
  bool isValid = arguments.starts_with('(');
  for (const std::string_view word : words) {
    if (word[0] >= '0' && word[0] <= '9') {
      const uint64_t number = std::strtoull(std::string(word).c_str(), nullptr, 0);
      isValid &= !limit && action != "pop" && number <= 16 && (number == 0 || isPowerOfTwo(number));
      limit = number;
    } else {
      isValid &= label.empty() && !action.empty();
      label = word;
    }
  }
  if (!isValid) {
    diagnostics_.error(where, "'#pragma pack' takes 'push', 'pop' or a power of two up to 16");
  } else if (action != "pop") {
    if (action == "push") pushedPacks_.push_back({std::string(label), packLimit_});
    packLimit_ = limit.value_or(action == "push" ? packLimit_ : 0);
  } else if (pushedPacks_.empty()) {
    diagnostics_.warning(where, "'#pragma pack(pop)' has nothing to pop");
  } else {
    if (!label.empty() && std::ranges::count(pushedPacks_, label, &PushedPack::label) == 0) {
      diagnostics_.error(where, "no '#pragma pack(push)' has the label '{}'", label);
      return;
    }
    while (!label.empty() && pushedPacks_.back().label != label) pushedPacks_.pop_back();
    packLimit_ = pushedPacks_.back().limit;
    pushedPacks_.pop_back();
  }
}

void Parser::visibilityPragma(std::string_view request, SourceLoc where) {
  std::vector<ir::Visibility>& pushed = check_.pushedVisibilities;
  if (request.starts_with("push(")) {
    const std::string_view name = withoutParentheses(request.substr(request.find('(')));
    if (const auto visibility = visibilityNamed(name, where)) pushed.push_back(*visibility);
  } else if (request == "pop" && !pushed.empty()) {
    pushed.pop_back();
  } else {
    diagnostics_.error(where, "'#pragma GCC visibility' takes 'push(...)', and then 'pop'");
  }
}

void Parser::optimizePragma(std::string_view flags, SourceLoc where) {
  if (check_.currentFunction()) {
    diagnostics_.error(where, "'#pragma GCC optimize' is not allowed inside a function");
    return;
  }
  std::string list(withoutParentheses(flags));
  std::erase(list, '"');
  applyOptimizeFlags(check_.context.code, list, where);
}

// `weak NAME` or `weak NAME = OTHER`.
void Parser::weakPragma(std::string_view names, SourceLoc where) {
  const std::vector<std::string_view> words = splitWords(names, '=');
  if (words.empty() || words.size() > 2) {
    diagnostics_.error(where, "'#pragma weak' takes a name, and perhaps '=' and another");
    return;
  }
  Names& all = check_.unit.names;
  check_.weakPragma(all.intern(words[0]), words.size() == 2 ? all.intern(words[1]) : Name(), where);
}

void Parser::intrinsicsPragma(std::string_view /*rest*/, SourceLoc where) {
  check_.hasTargetIntrinsics = check_.unit.target.intrinsics != nullptr;
  if (!check_.hasTargetIntrinsics) diagnostics_.error(where, "this target has no intrinsics");
}

void Parser::pushOptions(std::string_view /*rest*/, SourceLoc /*where*/) {
  pushedOptions_.push_back(check_.context.code);
}

void Parser::popOptions(std::string_view /*rest*/, SourceLoc where) {
  if (pushedOptions_.empty()) {
    diagnostics_.warning(where, "'#pragma GCC pop_options' has nothing to pop");
    return;
  }
  check_.context.code = pushedOptions_.back();
  pushedOptions_.pop_back();
}

void Parser::resetOptions(std::string_view /*rest*/, SourceLoc /*where*/) {
  check_.context.code = check_.options.code;
}

void Parser::standardPragma(bool CodeOptions::* option, std::string_view setting, SourceLoc where) {
  if (!listsWord("ON OFF DEFAULT", setting))
    diagnostics_.error(where, "this pragma takes 'ON', 'OFF' or 'DEFAULT'");
  check_.context.code.*option =
      setting == "DEFAULT" ? check_.options.code.*option : setting == "ON";
}

// ON allows contraction into a fused multiply-add only within one expression. dagcc contracts
// either across expressions or not at all, so ON must mean OFF.
void Parser::contractPragma(std::string_view setting, SourceLoc where) {
  standardPragma(&CodeOptions::fpContract, setting == "ON" ? "OFF" : setting, where);
}

void Parser::fenvAccessPragma(std::string_view setting, SourceLoc where) {
  standardPragma(&CodeOptions::fenvAccess, setting, where);
}

}  // namespace dagcc::frontend
