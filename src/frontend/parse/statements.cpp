// Parses statements (C17 6.8).
#include "frontend/parse/parser.h"
#include "frontend/warn/warn.h"

namespace dagcc::frontend {

using enum TokenKind;

// Up to the closing brace.
void Parser::blockItems(Statements& out) {
  for (bool hasStatement = false;;) {
    if (handleDeferredPragmas())
      out.push_back(
          check_.make<PragmaStmt>(Stmt{StmtKind::Pragma, false, loc()}, check_.context.code));
    if (at(RightBrace) || at(End)) return;
    const bool declares = diagnostics_.warningSettings().isOn(Warning::DeclarationAfterStatement) &&
                          atDeclaration() && !atAttribute();
    if (declares && hasStatement && !at(Keyword::Extension))
      diagnostics_.warning(Warning::DeclarationAfterStatement, loc(),
                           "this declaration follows a statement");
    hasStatement = !declares && !atAttribute() && !at(Keyword::LocalLabel);
    withRecovery([&] { blockItem(out); });
  }
}

void Parser::blockItem(Statements& out) {
  if (accept(Keyword::LocalLabel)) {
    do {
      check_.declareLocalLabel(expectName("the name of a label").text);
    } while (accept(Comma));
    return expectSemicolon("the labels");
  }
  const bool isLabeled = labels(out);
  const bool declares = atDeclaration() || atAttribute();
  if (isLabeled && (at(RightBrace) || (declares && !atAttribute())) &&
      check_.options.standard < Standard::C23)
    check_.extension(loc(), "a label without a statement after it before C23");
  if (declares) {
    declaration(out);
  } else if (!at(RightBrace)) {
    out.push_back(unlabeledStatement());
  }
}

// Parses any number of labels and cases, and returns whether there was one.
bool Parser::labels(Statements& out) {
  for (bool found = false;; found = true) {
    Attributes before;
    if (atAttributedLabel()) attributes(before);
    const SourceLoc start = loc();
    const Stmt* previous = found ? out.back() : nullptr;
    if (accept(Keyword::Case)) {
      const Expr* low = conditional();
      if (at(Ellipsis)) check_.extension(loc(), "a range of cases");
      const Expr* high = accept(Ellipsis) ? conditional() : nullptr;
      out.push_back(check_.caseLabel(low, high, previous, start));
    } else if (accept(Keyword::Default)) {
      out.push_back(check_.caseLabel(nullptr, nullptr, previous, start));
    } else if (atName() && peek().kind == Colon) {
      const Name name = take().text;
      take();
      Attributes ofLabel;
      while (at(Keyword::Attribute)) attributeList(ofLabel);
      out.push_back(check_.label(name, start, ofLabel.mayBeUnused || before.mayBeUnused));
      continue;
    } else {
      return found;
    }
    expect(Colon, "':'");
  }
}

const Stmt* Parser::statement() {
  const SourceLoc start = loc();
  Statements items;
  if (!labels(items)) return unlabeledStatement();
  items.push_back(unlabeledStatement());
  return check_.block(items, start);
}

const Stmt* Parser::unlabeledStatement() {
  const auto nested = nest();
  Attributes ignored;
  attributes(ignored);
  if (at(LeftBrace)) return compoundStatement();
  if (at(Semicolon)) return check_.block({}, take().loc);
  switch (keyword()) {
    case Keyword::If: return ifStatement();
    case Keyword::While: return whileStatement();
    case Keyword::Do: return doStatement();
    case Keyword::For: return forStatement();
    case Keyword::Switch: return switchStatement();
    case Keyword::Asm: return asmStatement();
    case Keyword::Goto:
    case Keyword::Break:
    case Keyword::Continue:
    case Keyword::Return: return jumpStatement();
    case Keyword::Else:
      diagnostics_.error(take().loc, "this 'else' has no 'if'");
      return statement();
    default: break;
  }
  if (atDeclaration()) {
    diagnostics_.error(loc(), "a declaration is not allowed here; put it in braces");
    Statements declared;
    declaration(declared);
    return check_.block(declared, loc());
  }
  const Stmt* result = check_.expressionStatement(expression());
  expectSemicolon("the expression");
  const bool givesValue = at(RightBrace) && peek().kind == RightParen;  // Of `({ ... })`.
  if (!givesValue) warnOfDiscarded(result->as<ExprStmt>().expr, diagnostics_);
  return result;
}

const Stmt* Parser::compoundStatement() {
  const Scope scope(check_);
  check_.beginBlockScope();
  const SourceLoc start = take().loc;
  Statements items;
  blockItems(items);
  expect(RightBrace, "'}'");
  check_.context.scope->end = previous_->loc;
  return check_.block(items, start, check_.context.scope);
}

const Expr* Parser::condition() {
  const Expr* test = expression();
  if (test->is(ExprKind::Assign) && test != lastParenthesized_) {
    diagnostics_.warning(Warning::Parentheses, test->loc,
                         "this condition assigns; write '==' to compare, or put it in parentheses");
  }
  return check_.condition(test);
}

const Expr* Parser::parenthesizedCondition() {
  open();
  const Expr* test = condition();
  close();
  return test;
}

// Called after the `)`. An empty loop body is often intended, so a loop gets the warning only if a
// block follows that looks like its body.
void Parser::warnOfEmptyBody(bool isLoop) {
  if (!at(Semicolon) || loc() != previous_->loc + 1 || diagnostics_.files().expansionOf(loc()))
    return;
  if (isLoop && peek().kind != LeftBrace) return;
  diagnostics_.warning(Warning::EmptyBody, loc(), "this ';' is the whole body of the {}",
                       isLoop ? "loop" : "'if'");
}

const Stmt* Parser::ifStatement() {
  const Scope scope(check_);
  const SourceLoc start = loc();
  SmallVector<IfArm> arms;
  while (accept(Keyword::If)) {
    const Expr* test = parenthesizedCondition();
    if (keywordOf(peek()) != Keyword::Else) warnOfEmptyBody(false);
    arms.push_back({test, statement()});
    if (!accept(Keyword::Else)) return check_.ifStatement(arms, nullptr, start);
  }
  return check_.ifStatement(arms, statement(), start);
}

const Stmt* Parser::loopBody() {
  const Scope scope(check_);
  if (++check_.context.loopDepth > kMostLoopNesting)
    diagnostics_.fatal(loc(), "loops are nested more than {} levels deep", kMostLoopNesting);
  warnOfEmptyBody(true);
  return statement();
}

const Stmt* Parser::whileStatement() {
  const Scope scope(check_);
  const SourceLoc start = take().loc;
  const Expr* test = parenthesizedCondition();
  return check_.loop(StmtKind::While, test, nullptr, loopBody(), start);
}

const Stmt* Parser::doStatement() {
  const Scope scope(check_);
  const SourceLoc start = take().loc;
  const Stmt* body = loopBody();
  if (!accept(Keyword::While)) expected("'while'");
  const Expr* test = parenthesizedCondition();
  expectSemicolon("'do ... while'");
  return check_.loop(StmtKind::DoWhile, test, nullptr, body, start);
}

const Stmt* Parser::forStatement() {
  const Scope scope(check_);
  check_.beginBlockScope();
  const SourceLoc start = take().loc;
  open();
  Statements items;
  if (atDeclaration()) {
    declaration(items, true);
  } else {
    if (!at(Semicolon)) items.push_back(check_.expressionStatement(expression()));
    expect(Semicolon, "';'");
  }
  const Expr* test = at(Semicolon) ? nullptr : condition();
  expect(Semicolon, "';'");
  const Expr* step = at(RightParen) ? nullptr : check_.toRvalue(expression());
  close();
  items.push_back(check_.loop(StmtKind::While, test, step, loopBody(), start));
  check_.context.scope->end = previous_->loc;
  return check_.block(items, start, check_.context.scope);
}

const Stmt* Parser::switchStatement() {
  const Scope scope(check_);
  const SourceLoc start = take().loc;
  open();
  Checker::SwitchState state = check_.beginSwitch(expression());
  close();
  const SaveAndRestore innermost(check_.context.innermostSwitch, &state);
  const Stmt* body = statement();
  return check_.finishSwitch(state, body, start);
}

const Stmt* Parser::jumpStatement() {
  const Keyword word = keyword();
  const Token& start = take();
  const Stmt* result = nullptr;
  if (word == Keyword::Return) {
    result = check_.returnStatement(at(Semicolon) ? nullptr : expression(), start.loc);
  } else if (word != Keyword::Goto) {
    const StmtKind kind = word == Keyword::Break ? StmtKind::Break : StmtKind::Continue;
    result = check_.breakOrContinue(kind, start.loc);
  } else if (accept(Star)) {
    result = check_.computedGoto(expression(), start.loc);
  } else {
    const Token& name = expectName("the name of a label");
    result = check_.gotoStatement(name.text, name.loc);
  }
  expectSemicolon("the statement");
  return result;
}

}  // namespace dagcc::frontend
