// Parses declaration specifiers (C17 6.7.1 to 6.7.5), including the bodies of structs, unions and
// enums.
#include "frontend/parse/parser.h"

namespace dagcc::frontend {

using enum TokenKind;

namespace {

// A multiset of the type specifiers from `void` to `_Complex`, with a two-bit counter for each.
constexpr unsigned one(Keyword word) {
  return 1U << 2 * (static_cast<unsigned>(word) - static_cast<unsigned>(Keyword::Void));
}

struct BasicType {
  unsigned words;
  TypeKind plain, withSigned = TypeKind::Error, withUnsigned = TypeKind::Error;
  bool mayAddInt = false;
};

// C17 6.7.2p2.
constexpr BasicType kBasicTypes[] = {
    {0, TypeKind::Int, TypeKind::Int, TypeKind::UInt, true},
    {one(Keyword::Void), TypeKind::Void},
    {one(Keyword::Char), TypeKind::Char, TypeKind::SChar, TypeKind::UChar},
    {one(Keyword::Short), TypeKind::Short, TypeKind::Short, TypeKind::UShort, true},
    {one(Keyword::Long), TypeKind::Long, TypeKind::Long, TypeKind::ULong, true},
    {2 * one(Keyword::Long), TypeKind::LongLong, TypeKind::LongLong, TypeKind::ULongLong, true},
    {one(Keyword::Int128), TypeKind::Int128, TypeKind::Int128, TypeKind::UInt128},
    {one(Keyword::Float), TypeKind::Float},
    {one(Keyword::Double), TypeKind::Double},
    {one(Keyword::Long) + one(Keyword::Double), TypeKind::LongDouble},
    {one(Keyword::Bool), TypeKind::Bool},
};

// Leaves `_Complex` aside. Alone, that means `double` in GNU C.
TypeKind basicType(unsigned words) {
  if (words == one(Keyword::Complex)) return TypeKind::Double;
  words &= ~one(Keyword::Complex);
  for (const BasicType& type : kBasicTypes) {
    const unsigned rest = (type.mayAddInt ? words & ~one(Keyword::Int) : words) - type.words;
    if (rest == 0) return type.plain;
    if (rest == one(Keyword::Signed)) return type.withSigned;
    if (rest == one(Keyword::Unsigned)) return type.withUnsigned;
  }
  return TypeKind::Error;
}

}  // namespace

// C's grammar needs the symbol table: `T * x;` is a declaration only if `T` is a typedef name.
// Other compilers feed this back into the lexer (the "lexer hack").
bool Parser::isTypedefName(const Token& token) const {
  const Symbol* symbol = token.kind == Identifier ? check_.symbols.find(token.text) : nullptr;
  return symbol && symbol->is(SymbolKind::Typedef);
}

bool Parser::beginsType(const Token& token) const {
  return beginsTypeName(keywordOf(token)) || isTypedefName(token);
}

bool Parser::atDeclaration() const {
  const Token* token = next_;
  while (keywordOf(*token) == Keyword::Extension) ++token;
  const Keyword word = keywordOf(*token);
  return beginsDeclaration(word) || word == Keyword::StaticAssert || isTypedefName(*token) ||
         atUnknownType();
}

// An undeclared identifier followed by a declarator must have been meant as a type name.
bool Parser::atUnknownType() const {
  if (!atName() || check_.symbols.find(next_->text)) return false;
  const Token& after = peek();
  return after.kind == Star || (after.kind == Identifier && keywordOf(after) == Keyword::None);
}

// `_Atomic(T)` names a type. Without the parenthesis, it is a qualifier.
bool Parser::atAtomicSpecifier() const { return at(Keyword::Atomic) && peek().kind == LeftParen; }

Specifiers Parser::specifiers(DeclaratorRole role) {
  const auto nested = nest();
  const Token* start = next_;
  Specifiers result{.loc = loc()};
  const Type* named = nullptr;
  unsigned words = 0;
  bool isInferred = false;
  bool isValid = true;
  while (true) {
    const Keyword word = keyword();
    const bool hasType = named || words != 0 || isInferred;
    if (word >= Keyword::Void && word <= Keyword::Complex) {
      words += one(word);
      const bool mayJoin = !named || (word == Keyword::Complex && named->variant != Variant::None);
      isValid = isValid && mayJoin && basicType(words) != TypeKind::Error;
      if (word == Keyword::Int128 && check_.unit.target.wordBytes < 8)
        diagnostics_.error(loc(), "'__int128' is not supported on {}", check_.unit.target.name);
      take();
    } else if (word == Keyword::AutoType && role == DeclaratorRole::Declaration) {
      isInferred = true;
      take();
    } else if (word == Keyword::FloatN && hasType && next_[1].kind == Semicolon &&
               diagnostics_.files().position(loc()).isSystem) {
      take();  // glibc's `typedef float _Float32;`, for a compiler that it takes to lack the type.
    } else if ((word >= Keyword::Struct && word <= Keyword::UnsupportedType) ||
               atAtomicSpecifier() || (!hasType && (isTypedefName(*next_) || atUnknownType()))) {
      isValid = isValid && (!hasType || word == Keyword::UnsupportedType ||
                            (word == Keyword::FloatN && !named && words == one(Keyword::Complex)));
      named = namedType(result);
      if (word == Keyword::UnsupportedType) words = 0;
    } else if (!modifier(result, role)) {
      break;
    }
    // A `struct s { ... }` that lacks its semicolon would swallow the next declaration's type.
    if (previous_->kind == RightBrace && next_->startsLine && keyword() >= Keyword::Void &&
        keyword() <= Keyword::Enum) {
      result.endsEarly = true;
      break;
    }
  }
  if (result.hasAuto && !named && words == 0) {
    isInferred = role == DeclaratorRole::Declaration;
  } else if (result.hasAuto &&
             std::exchange(result.storage, StorageClass::Auto) != StorageClass::None) {
    diagnostics_.error(result.loc, "a declaration can have only one storage class");
  }
  if (!named && words == 0 && !isInferred) {
    if (next_ == start &&
        (role != DeclaratorRole::Declaration || !(atName() || at(Star) || at(LeftParen))))
      expected(role == DeclaratorRole::Declaration ? "a declaration" : "a type");
    if (!at(Semicolon))
      check_.obsolete(loc(), "a type specifier is missing here, so the type defaults to 'int'",
                      Warning::ImplicitInt);
  }
  if (!isValid && !(named && named->isError()))
    named = check_.fail(result.loc, "invalid combination of type specifiers")->type;
  if (isInferred) return result;
  const Type* type = named ? named : check_.types[basicType(words)];
  if ((words & one(Keyword::Complex)) != 0 && !type->isError())
    type = type->isArithmetic() && !type->is(TypeKind::Bool)
               ? check_.types.complexOf(type)
               : check_.fail(result.loc, "there is no complex form of {}", check_.show(type))->type;
  result.type = check_.qualify(type, result.qualifiers, result.loc);
  return result;
}

// Any declaration specifier other than a type specifier: a storage class, a function specifier, an
// alignment, a qualifier or an attribute.
bool Parser::modifier(Specifiers& into, DeclaratorRole role) {
  const Keyword word = keyword();
  if (word == Keyword::Alignas) {
    alignmentSpecifier(into.attributes);
  } else if (word == Keyword::Extension) {
    take();
  } else if (word >= Keyword::Typedef && word <= Keyword::Constexpr) {
    if (role == DeclaratorRole::Member || role == DeclaratorRole::TypeName) {
      diagnostics_.error(loc(), "'{}' is not allowed here", check_.show(next_->text));
    } else if (word >= Keyword::Inline) {
      bool* const flags[] = {&into.isInline, &into.isNoreturn, &into.isThreadLocal,
                             &into.isConstexpr};
      *flags[static_cast<size_t>(word) - static_cast<size_t>(Keyword::Inline)] = true;
    } else if (word == Keyword::Auto && check_.options.standard >= Standard::C23) {
      into.hasAuto = true;
    } else if (into.storage != StorageClass::None) {
      diagnostics_.error(loc(), "a declaration can have only one storage class");
    } else {
      into.storage = static_cast<StorageClass>(word);
    }
    take();
  } else {
    const Token* before = next_;
    into.qualifiers |= qualifiers(into.attributes);
    return next_ != before;
  }
  return true;
}

// A type specifier that cannot be combined with others, as `long` and `unsigned` can.
const Type* Parser::namedType(Specifiers& into) {
  const Keyword word = keyword();
  if (word >= Keyword::Struct && word <= Keyword::Enum) return taggedType(into);
  if (word == Keyword::Typeof || word == Keyword::TypeofUnqual) return typeofSpecifier();
  const Token& token = take();
  const std::string_view text = check_.show(token.text);
  if (word == Keyword::Atomic) {
    open();
    const Type* type = check_.qualify(typeName(), kAtomic, token.loc);
    close();
    return type;
  }
  if (word == Keyword::FloatN) {
    const std::string suffix = "f" + std::string(text.substr(std::string_view("_Float").size()));
    if (const Type* type = floatingTypeFor(check_.types, suffix)) return type;
  }
  if (word != Keyword::None) {
    if (text == "_BitInt" && at(LeftParen)) skipParentheses();
    if (isTypedefName(*next_)) take();
    return check_.fail(token.loc, "'{}' is not supported", text)->type;
  }
  if (const Symbol* symbol = check_.symbols.find(token.text)) {
    check_.checkAvailability(symbol->availability, token.text, token.loc);
    return symbol->type;
  }

  const Symbol* tag = check_.symbols.find(token.text, Namespace::Tags);
  const std::string hint =
      tag ? fmt::format("; did you mean '{} {}'?", frontend::keywordOf(tag->type->tag->kind), text)
          : check_.suggestion(token.text, true);
  const Type* error = check_.fail(token.loc, "unknown type name '{}'{}", text, hint)->type;
  check_.symbols.bind(check_.newSymbol(SymbolKind::Typedef, token.text, token.loc, error));
  return error;
}

const Type* Parser::typeofSpecifier() {
  const bool dropsQualifiers = keywordOf(take()) == Keyword::TypeofUnqual;
  open();
  const Type* type = nullptr;
  if (beginsType(*next_)) {
    type = typeName();
  } else {
    const Expr* operand = expression();
    type = operand->type;
    if (type->isVariablyModified) check_.pendingVlaSizes.push_back(check_.toRvalue(operand));
  }
  close();
  return dropsQualifiers ? type->unqualified : type;
}

const Type* Parser::taggedType(Specifiers& into) {
  const SourceLoc start = loc();
  const TagKind kind = at(Keyword::Struct)  ? TagKind::Struct
                       : at(Keyword::Union) ? TagKind::Union
                                            : TagKind::Enum;
  take();
  Attributes own;
  attributes(own);
  const auto atFixedType = [&] { return kind == TagKind::Enum && at(Colon) && beginsType(peek()); };
  const Token* name = at(LeftBrace) || atFixedType() ? nullptr : &expectName("a name or '{'");
  into.declaresTag = name || kind == TagKind::Enum;
  const Type* fixed =
      atFixedType() && accept(Colon) ? specifiers(DeclaratorRole::TypeName).type : nullptr;
  if (fixed && !at(LeftBrace) && !(name && at(Semicolon))) expected("'{'");
  if (!at(LeftBrace)) {
    Tag& named = check_.referToTag(kind, name->text, name->loc, at(Semicolon));
    if (fixed) check_.fixUnderlyingType(named, fixed, start);
    if (!at(Semicolon)) check_.checkAvailability(named.availability, name->text, name->loc);
    return named.type();
  }

  Tag& tag = check_.beginTag(kind, name ? name->text : Name(), name ? name->loc : start);
  take();
  if (fixed) check_.fixUnderlyingType(tag, fixed, start);
  if (kind == TagKind::Enum) {
    enumerators(tag, own);
  } else {
    members(tag);
    const uint64_t packLimit = packLimit_;
    expect(RightBrace, "'}'");
    attributes(own);
    check_.finishRecord(tag, own, packLimit);
  }
  tag.availability = own.availability;
  return tag.type();
}

void Parser::members(Tag& record) {
  while (!at(RightBrace) && !at(End)) {
    if (at(Semicolon)) {
      check_.extension(take().loc, "an extra ';' among members");
    } else {
      withRecovery([&] { memberDeclaration(record); });
    }
  }
}

void Parser::memberDeclaration(Tag& record) {
  const SaveAndRestore extension(check_.extensionDepth,
                                 check_.extensionDepth + at(Keyword::Extension));
  if (at(Keyword::StaticAssert)) return staticAssertion();
  const Specifiers declSpecifiers = specifiers(DeclaratorRole::Member);
  if (accept(Semicolon)) {
    const Type* type = declSpecifiers.type;
    if (type->isRecord() && !type->tag->name && !type->typedefName) {
      check_.addMember(
          record,
          {.loc = declSpecifiers.loc, .type = type, .attributes = declSpecifiers.attributes},
          nullptr);
    } else {
      check_.tolerate(declSpecifiers.loc, "this declares no member");
    }
    return;
  }
  do {
    Declarator declared{
        .loc = loc(), .type = declSpecifiers.type, .attributes = declSpecifiers.attributes};
    if (!at(Colon)) declared = declarator(declSpecifiers, DeclaratorRole::Member);
    const Expr* width = accept(Colon) ? conditional() : nullptr;
    attributes(declared.attributes);
    check_.addMember(record, declared, width);
  } while (accept(Comma));
  expectSemicolon("the member");
}

void Parser::enumerators(Tag& tag, Attributes& own) {
  SmallVector<Symbol*, 16> all;
  do {
    const Token& name = expectName("the name of an enumerator");
    Attributes ofEnumerator;
    attributes(ofEnumerator);
    const Expr* given = accept(Equal) ? conditional() : nullptr;
    all.push_back(
        check_.addEnumerator(tag, name.text, name.loc, given, all.empty() ? nullptr : all.back()));
    all.back()->availability = ofEnumerator.availability;
  } while (accept(Comma) && !at(RightBrace));
  expect(RightBrace, "',' or '}'");
  attributes(own);
  check_.finishEnum(tag, all, own);
}

}  // namespace dagcc::frontend
