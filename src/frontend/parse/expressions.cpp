// Parses expressions (C17 6.5).
//
// Binary operators use precedence climbing (Norvell, "Parsing Expressions by Recursive Descent",
// 1999): `binary(n)` parses an operand, and then each operator of precedence n or higher, whose
// right operand is `binary(precedence + 1)`. So `a + b * 2` becomes `a + (b * 2)`, and `a - b - c`
// becomes `(a - b) - c`.
#include <array>

#include "frontend/ast/exposures.h"
#include "frontend/parse/parser.h"
#include "frontend/warn/warn.h"

namespace dagcc::frontend {

using enum TokenKind;

namespace {

struct Infix {
  Operator op = Operator::None;
  uint8_t precedence = 0;  // Higher binds tighter; 0 is a compound assignment.
};

constexpr auto kInfix = [] {
  struct Row {
    TokenKind token;
    Operator op;
    uint8_t precedence;
    TokenKind assigning = End;
  };
  constexpr Row kRows[] = {
      {Star, Operator::Multiply, 10, StarEqual},
      {Slash, Operator::Divide, 10, SlashEqual},
      {Percent, Operator::Remainder, 10, PercentEqual},
      {Plus, Operator::Add, 9, PlusEqual},
      {Minus, Operator::Subtract, 9, MinusEqual},
      {LessLess, Operator::ShiftLeft, 8, LessLessEqual},
      {GreaterGreater, Operator::ShiftRight, 8, GreaterGreaterEqual},
      {Less, Operator::Less, 7},
      {Greater, Operator::Greater, 7},
      {LessEqual, Operator::LessEqual, 7},
      {GreaterEqual, Operator::GreaterEqual, 7},
      {EqualEqual, Operator::Equal, 6},
      {BangEqual, Operator::NotEqual, 6},
      {Amp, Operator::And, 5, AmpEqual},
      {Caret, Operator::Xor, 4, CaretEqual},
      {Pipe, Operator::Or, 3, PipeEqual},
      {AmpAmp, Operator::LogicalAnd, 2},
      {PipePipe, Operator::LogicalOr, 1},
  };
  std::array<Infix, 256> table{};
  for (const Row& row : kRows) {
    table[static_cast<size_t>(row.token)] = {row.op, row.precedence};
    if (row.assigning != End) table[static_cast<size_t>(row.assigning)] = {row.op, 0};
  }
  return table;
}();

Infix infixOf(const Token& token) { return kInfix[static_cast<size_t>(token.kind)]; }
Operator stepOf(TokenKind kind) { return kind == PlusPlus ? Operator::Add : Operator::Subtract; }

}  // namespace

// A chain of operators makes a deep tree without any nesting in the source, so it has its own
// limit.
SourceLoc Parser::takeOperator() {
  if (++operators_ > kMostOperators)
    diagnostics_.fatal(loc(), "this expression has more than {} operators", kMostOperators);
  return take().loc;
}

const Expr* Parser::expression() {
  const Expr* left = assignment();
  const SaveAndRestore inside(isInExpression_, true);
  while (at(Comma)) {
    const SourceLoc where = takeOperator();
    left = check_.comma(left, assignment(), where);
  }
  return left;
}

const Expr* Parser::assignment() {
  const Expr* target = conditional();
  const Infix infix = infixOf(*next_);
  if (!at(Equal) && infix.op == Operator::None) return target;
  const SaveAndRestore inside(isInExpression_, true);
  const SourceLoc where = takeOperator();
  const Expr* source = assignment();
  warnOfOperands(infix.op, target, source, where, diagnostics_);
  return infix.op == Operator::None ? check_.assign(target, source, where)
                                    : check_.update(infix.op, target, source, where);
}

const Expr* Parser::conditional() {
  if (!isInExpression_) operators_ = 0;
  const SaveAndRestore inside(isInExpression_, true);
  const Expr* test = binary(1);
  if (!at(Question)) return test;
  const SourceLoc where = takeOperator();
  const Expr* ifTrue = nullptr;
  if (at(Colon)) {
    check_.extension(loc(), "'?:' without a middle operand");
    ifTrue = test = check_.share(check_.toRvalue(test));
  } else {
    const auto nested = nest();
    ifTrue = expression();
  }
  expect(Colon, "':'");
  return check_.conditional(test, ifTrue, conditional(), where);
}

const Expr* Parser::binary(unsigned minPrecedence) {
  const Expr* left = castExpression();
  for (Infix infix = infixOf(*next_); infix.precedence >= minPrecedence; infix = infixOf(*next_)) {
    const SourceLoc where = takeOperator();
    const Expr* right = binary(infix.precedence + 1);
    warnOfOperands(infix.op, left, right, where, diagnostics_);
    left = check_.binary(infix.op, left, right, where);
  }
  return left;
}

const Expr* Parser::castExpression() {
  const auto nested = nest();
  if (!at(LeftParen) || !beginsType(peek())) return unary();
  const SourceLoc start = take().loc;
  const size_t firstVlaSize = check_.pendingVlaSizes.size();
  const Type* type = typeName();
  close();
  if (!at(LeftBrace))
    return check_.afterVlaSizes(firstVlaSize, check_.cast(type, castExpression(), start));
  return postfix(
      check_.afterVlaSizes(firstVlaSize, check_.compoundLiteral(type, initializer(), start)));
}

const Expr* Parser::unary() {
  const Token& first = *next_;
  const SourceLoc start = first.loc;
  const auto operand = [&] {
    take();
    return castExpression();
  };
  switch (first.kind) {
    case Amp: return check_.addressOf(operand(), start);
    case Star: return check_.dereference(operand(), start);
    case Plus: return check_.unary(Operator::Plus, operand(), start);
    case Minus: return check_.unary(Operator::Negate, operand(), start);
    case Tilde: return check_.unary(Operator::Complement, operand(), start);
    case Bang: return check_.unary(Operator::Not, operand(), start);
    case PlusPlus:
    case MinusMinus:
      return check_.update(stepOf(first.kind), operand(), check_.integer(1, start), start);
    case AmpAmp: take(); return check_.labelAddress(expectName("the name of a label").text, start);
    default: break;
  }
  if (at(Keyword::Sizeof) || at(Keyword::Alignof)) return sizeOrAlignment();
  if (const bool isImaginary = at(Keyword::ImaginaryPart); isImaginary || at(Keyword::RealPart))
    return check_.complexPart(operand(), isImaginary, start);
  if (!at(Keyword::Extension)) return postfix(primary());
  const SaveAndRestore extension(check_.extensionDepth, check_.extensionDepth + 1);
  return operand();
}

const Expr* Parser::sizeOrAlignment() {
  const auto nested = nest();
  const bool wantsSize = at(Keyword::Sizeof);
  const SourceLoc start = take().loc;
  const auto measure = [&](auto operand) {
    return wantsSize ? check_.sizeOf(operand, start) : check_.alignOf(operand, start);
  };
  if (!at(LeftParen) || !beginsType(peek())) return measure(unary());
  take();
  const size_t firstVlaSize = check_.pendingVlaSizes.size();
  const Type* type = typeName();
  close();
  const Expr* result = at(LeftBrace)
                           ? measure(postfix(check_.compoundLiteral(type, initializer(), start)))
                           : measure(type);
  if (asConstant(result)) check_.pendingVlaSizes.resize(firstVlaSize);
  return check_.afterVlaSizes(firstVlaSize, result);
}

const Expr* Parser::postfix(const Expr* operand) {
  while (true) {
    const TokenKind kind = next_->kind;
    if (kind == LeftParen) {
      takeOperator();
      const auto given = arguments();
      operand = check_.call(operand, given, operand->loc, previous_->loc);
    } else if (kind == LeftBracket) {
      const SourceLoc where = takeOperator();
      operand = check_.subscript(operand, expression(), where);
      expect(RightBracket, "']'");
    } else if (kind == Dot || kind == Arrow) {
      takeOperator();
      const Token& name = expectName("the name of a member");
      operand = check_.member(operand, name.text, kind == Arrow, name.loc);
    } else if (kind == PlusPlus || kind == MinusMinus) {
      const SourceLoc where = takeOperator();
      operand = check_.update(stepOf(kind), operand, check_.integer(1, where), where, true);
    } else {
      return operand;
    }
  }
}

// After the opening parenthesis, through the closing one.
SmallVector<const Expr*, 8> Parser::arguments() {
  SmallVector<const Expr*, 8> all;
  if (accept(RightParen)) return all;
  do {
    all.push_back(assignment());
  } while (accept(Comma));
  expect(RightParen, "',' or ')'");
  return all;
}

const Expr* Parser::primary() {
  if (at(Number)) return check_.number(take());
  if (at(Character)) return check_.character(take());
  if (at(String)) return stringLiteral();
  if (at(LeftParen)) {
    const SourceLoc start = take().loc;
    const Expr* inner = at(LeftBrace) ? statementExpression(start) : expression();
    close();
    return lastParenthesized_ = inner;
  }
  if (!atName()) return keywordExpression();
  const Token& name = take();
  const bool isCalled = at(LeftParen);
  const std::string_view text = check_.show(name.text);
  if (isCalled && check_.isTargetIntrinsic(name.text)) {
    take();
    return check_.targetIntrinsicCall(name.text, arguments(), name.loc);
  }
  if (!isCalled || !(text.starts_with(kBuiltinPrefix) || isAtomicBuiltin(text)))
    return check_.identifier(name.text, name.loc, isCalled);
  take();
  return check_.builtinCall(name.text, arguments(), name.loc);
}

const Expr* Parser::stringLiteral() {
  SmallVector<Token> pieces;
  while (at(String)) pieces.push_back(take());
  return check_.string(pieces);
}

const Expr* Parser::statementExpression(SourceLoc start) {
  if (!check_.currentFunction()) refuse(start, "statement expressions outside a function are");
  check_.extension(start, "statement expressions");
  const Scope scope(check_);
  check_.beginBlockScope();
  check_.enterProtectedScope(nullptr, start);
  take();
  Statements items;
  blockItems(items);
  expect(RightBrace, "'}'");
  check_.context.scope->end = previous_->loc;
  return check_.statementExpression(items, start);
}

// The primary expressions that begin with a keyword, most of which take a type.
const Expr* Parser::keywordExpression() {
  const Keyword word = keyword();
  if (word < Keyword::Generic) expected("an expression");
  const SourceLoc start = take().loc;
  TypeTable& types = check_.types;
  if (word == Keyword::True || word == Keyword::False)
    return check_.constant(types[TypeKind::Bool], word == Keyword::True, start);
  if (word == Keyword::Nullptr)
    return check_.constant(
        types.variantOf(types.pointerTo(types[TypeKind::Void]), Variant::Nullptr), 0, start);

  open();
  const size_t firstVlaSize = check_.pendingVlaSizes.size();
  const Expr* result = nullptr;
  if (word == Keyword::Generic) {
    result = genericSelection(start);
  } else if (word == Keyword::Offsetof) {
    result = offsetOf(start);
  } else if (word == Keyword::TypesCompatible) {
    const Type* first = typeName();
    expect(Comma, "','");
    result = check_.integer(areCompatibleUnqualified(first, typeName()), start);
    check_.pendingVlaSizes.resize(firstVlaSize);
  } else {
    const Expr* operand = assignment();
    expect(Comma, "','");
    result = word == Keyword::VaArg ? check_.vaArg(operand, typeName(), start)
                                    : check_.convertVector(operand, typeName(), start);
  }
  close();
  return check_.afterVlaSizes(firstVlaSize, result);
}

const Expr* Parser::genericSelection(SourceLoc start) {
  const Expr* control = assignment();
  SmallVector<GenericAssociation, 8> choices;
  expect(Comma, "','");
  do {
    const SourceLoc where = loc();
    const Type* type = accept(Keyword::Default) ? nullptr : typeName();
    expect(Colon, "':'");
    choices.push_back({where, type, assignment()});
  } while (accept(Comma));
  return check_.genericSelection(control, choices, start);
}

// `offsetof(T, a.b[i])` is `(size_t)&((T *)0)->a.b[i]`, which the checker folds if it can.
const Expr* Parser::offsetOf(SourceLoc start) {
  const Type* type = typeName();
  expose(type, ExposureCause::OffsetOf, start);
  expect(Comma, "','");
  const Token& name = expectName("the name of a member");
  const Expr* null = check_.constant(check_.types.pointerTo(type), 0, start);
  const Expr* member = postfix(check_.member(null, name.text, true, name.loc));
  return check_.cast(check_.types.sizeType(), check_.addressOf(member, start), start);
}

}  // namespace dagcc::frontend
