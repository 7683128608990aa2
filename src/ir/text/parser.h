// What reading a module and reading a function share: the place in the tokens, the tables of
// module-level names, and the grammar of types, attributes and constants.
//
// The text may use a name before it defines it. So the reader first notes where each module-level
// definition starts, and the parser goes there when it first needs one.
#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "ir/module.h"
#include "ir/text/lexer.h"
#include "ir/text/spelling.h"
#include "support/diagnostics.h"
#include "support/treatment.h"

namespace dagcc::ir::text {

// A constant as written. It becomes an Initializer in a variable, and values in a function.
struct Constant {
  enum Kind : uint8_t { Zero, Undef, Scalar, Address, SizeOf, Bytes, Members, Expression };
  Kind kind = Zero;
  TypeId type;
  SourceLoc loc;
  uint64_t bits = 0;  // Scalar: the value. Address: bytes past `base`.
  GlobalId base;
  TypeId measured;    // SizeOf.
  Op op = Op::Undef;  // Expression: a cast or a binary operation on `members`.
  std::string bytes;
  std::vector<Constant> members;
};

// What follows a function's parameters, or a call's arguments.
struct FunctionAttributes {
  AttributeSet flags = 0;
  AllocationSize allocationSize;
  std::vector<std::string> disabledPasses;
  std::optional<std::string> errorIfCalled, warningIfCalled;
};

// The operation that an instruction or a constant expression with this name performs.
std::optional<Op> findOp(std::string_view word);

class Parser {
 public:
  Parser(const SourceFile& file, Module& module, Diagnostics& diagnostics)
      : module(module), types(module.types), diagnostics(diagnostics), tokens(tokenize(file)) {}

  // Tokens.
  const Token& peek(size_t ahead = 0) const {
    return tokens[std::min(at + ahead, tokens.size() - 1)];
  }
  bool sees(std::string_view spelling) const { return peek().spelling == spelling; }
  bool sees(TokenKind kind) const { return peek().kind == kind; }
  const Token& take();
  bool accept(std::string_view spelling);
  void expect(std::string_view spelling);
  const Token& expect(TokenKind kind, std::string_view description);
  template <class Meaning, size_t Count>
  std::optional<Meaning> accept(const Keyword<Meaning> (&keywords)[Count]) {
    for (const auto& [word, meaning] : keywords) {
      if (accept(word)) return meaning;
    }
    return std::nullopt;
  }
  // Skips any words of the table, with what follows each in parentheses. Returns whether there was
  // one.
  bool skipAny(std::span<const Unobservable> table);
  // Skips one token or, at an opening bracket, everything up to its partner.
  void skipBalanced();
  // Calls `parseItem` for each item of a comma-separated list, and takes the closing bracket.
  template <class ParseItem>
  void list(std::string_view closing, ParseItem parseItem) {
    if (accept(closing)) return;
    do {
      parseItem();
    } while (accept(","));
    expect(closing);
  }

  template <class... Args>
  [[noreturn]] void fail(SourceLoc loc, fmt::format_string<Args...> format, Args&&... args) const {
    diagnostics.fatal(loc, format, std::forward<Args>(args)...);
  }
  [[noreturn]] void failExpecting(std::string_view description) const;
  [[noreturn]] void refuse(const Token& token, std::string_view kind) const;

  // Grammar.
  uint64_t number();
  uint64_t alignment();
  TypeId type();
  TypeId valueType();  // Not void.
  TypeId sizedType();  // Nor opaque.
  Constant constant(TypeId type);
  Constant typedConstant() { return constant(valueType()); }
  GlobalId global();
  // labels.cpp. The first reads from the `(` of a `blockaddress`.
  GlobalId blockAddress();
  GlobalId labelFor(GlobalId function, const Token& block, unsigned copy = 0);
  // A reference to a `!tbaa` node. Classes that are not dagcc's own may alias anything.
  AliasTag aliasTag();
  // A reference to a list of alias scopes. Gives those that dagcc wrote; another compiler's may
  // follow other rules.
  std::vector<std::string_view> scopeList();
  // A reference to a `!prof` node. Empty if it holds anything but branch weights.
  std::vector<uint32_t> branchWeights();
  // The operands of a node `!{...}`, each as its last token; nothing if it has another form.
  std::vector<Token> metadataOperands(const Token& reference);

  // attributes.cpp
  Flags flags(Op op);
  // The linkage, the visibility, and whatever else stands before a global's type.
  Global specifiers();
  Parameter result();
  // A type and its attributes. `align` is kept whether or not the pointer is `byval` or `sret`.
  Parameter parameter();
  // As far as the end of the line.
  void functionAttributes(FunctionAttributes& into, bool isGroup = false);

  // Parses a named struct's body, unless that is done.
  TypeId defineStruct(const Token& name);
  SignatureId intern(Signature signature);
  // A name's key in the tables, and its spelling in the module.
  static std::string keyOf(const Token& name);

  // Counts one level of recursion for as long as it lives, and refuses too many.
  class Nesting {
   public:
    explicit Nesting(Parser& parser);
    Nesting(const Nesting&) = delete;
    ~Nesting() { --depth_; }

   private:
    unsigned& depth_;
  };

  struct NamedStruct {
    TypeId id;
    size_t body = 0;  // The position of its first token.
    size_t end = 0;   // Set once it has been parsed.
    bool isBeingParsed = false;
  };

  // A call of `llvm.expect`. It becomes branch weights once the uses of its result have been read.
  struct Expectation {
    ValueId result;
    uint64_t expected;
    double probability;
  };

  Module& module;
  Types& types;
  Diagnostics& diagnostics;
  const std::vector<Token> tokens;
  size_t at = 0;
  bool isForOtherTarget = false;
  std::vector<Expectation> expectations;  // In the function that is being read.
  std::unordered_map<std::string, NamedStruct> structs;
  std::unordered_map<std::string_view, size_t> definitions;  // Of #0 and !0: the position past `=`.

 private:
  TypeId sequenceType(bool isVector);
  std::vector<TypeId> fields(bool isPacked);
  TypeId checkSize(TypeId id, SourceLoc loc) const;
  void parameterAttributes(Parameter& parameter);
  void wordAttribute(FunctionAttributes& into, bool& returns);
  void stringAttribute(FunctionAttributes& into);
  size_t definitionOf(const Token& reference) const;
  std::optional<AliasTag> aliasClass(const Token& reference);

  unsigned depth_ = 0;
  std::unordered_map<std::string_view, AliasTag> aliasTags_;
};

// Whether all of `digits` is a number that fits `value`.
template <class Number, class... Base>
bool parseWhole(std::string_view digits, Number& value, Base... base) {
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value, base...);
  return error == std::errc() && end == digits.end();
}

// Reads a body from its `{`. `arguments` has each one's name, or another token if it has none.
void readBody(Parser& parser, GlobalId id, std::span<const Token> arguments);

}  // namespace dagcc::ir::text
