// Macro definitions, and the macro table.
#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "frontend/token.h"
#include "support/diagnostics.h"

namespace dagcc::frontend {

// A built-in macro, whose value the preprocessor computes at each use.
enum class Builtin : uint8_t {
  None,
  File,
  FileName,
  BaseFile,
  Line,
  Counter,
  IncludeLevel,
  Date,
  Time,
  Timestamp,
  HasInclude,
  HasIncludeNext,
  HasEmbed,
  HasAttribute,
  HasCAttribute,
  HasBuiltin,
  HasFeature,
};

// One element of a macro's replacement list, with any `#` and `##` next to it recorded as flags.
struct BodyItem {
  enum Kind : uint8_t {
    Plain,
    Parameter,  // `index` says which.
    Optional,   // `__VA_OPT__(...)`: the next `index` items are inside it.
  };
  Token token;
  uint32_t index = 0;
  Kind kind = Plain;
  bool isStringized = false;
  bool pastesLeft = false;
  bool pastesRight = false;
};

struct Macro {
  SourceLoc loc;
  std::span<const Name> parameters;  // `...` is the last, under the name __VA_ARGS__.
  std::span<const BodyItem> body;
  uint32_t bodyBytes = 0;  // From the start of the first item to the end of the last.
  Builtin builtin = Builtin::None;
  bool isFunctionLike = false;
  bool isVariadic = false;
  bool isBeingExpanded = false;  // It is then disabled, which prevents recursion.
};

class MacroTable {
 public:
  MacroTable(Names& names, Diagnostics& diagnostics);

  // A definition stays valid after it is replaced, since an expansion may still be reading it.
  Macro* find(Name name) const { return current_.contains(name) ? current_[name] : nullptr; }
  // `rest` is what follows the name in a #define, ending in an End. In assembly, a `#` that is
  // not before a parameter is an ordinary token.
  void define(const Token& name, std::span<const Token> rest, bool isAssembly);
  // A #define for each macro that is not built in.
  std::string dump() const;
  void undefine(Name name) { set(name, nullptr); }
  // #pragma push_macro and pop_macro.
  void push(Name name);
  void pop(Name name);
  // #pragma GCC poison. Only what is read or pasted from then on is checked.
  void poison(const Token& name);
  void rejectIfPoisoned(const Token& token) const {
    if (!poisoned_.empty()) reportPoisoned(token);
  }

 private:
  void set(Name name, Macro* macro);
  void reportPoisoned(const Token& token) const;

  Names& names_;
  Diagnostics& diagnostics_;
  Arena arena_;
  IdVector<Name, Macro*> current_;
  std::unordered_map<Name, std::vector<Macro*>> pushed_;
  std::unordered_map<Name, SourceLoc> poisoned_;
};

}  // namespace dagcc::frontend
