// Parses GNU C's `asm`, as a statement and at file scope.

#include "frontend/parse/parser.h"

namespace dagcc::frontend {

using enum TokenKind;

const Stmt* Parser::asmStatement() {
  AsmSyntax syntax{.loc = take().loc};
  bool isGoto = false;
  for (; at(Keyword::Volatile) || at(Keyword::Inline) || at(Keyword::Goto); take()) {
    syntax.isVolatile |= at(Keyword::Volatile);
    isGoto |= at(Keyword::Goto);
  }
  open();
  syntax.text = stringText("a string");
  syntax.isBasic = !at(Colon);
  if (accept(Colon)) syntax.outputs = asmOperands();
  if (accept(Colon)) syntax.inputs = asmOperands();
  if (accept(Colon) && at(String)) {
    do {
      std::string name = stringText("a string");
      if (name.starts_with('%') || name.starts_with('#')) name.erase(0, 1);
      syntax.clobbers.push_back(check_.unit.names.intern(name));
    } while (accept(Comma));
  }
  if (isGoto) {
    expect(Colon, "':' and the labels");
    do {
      const Token& label = expectName("the name of a label");
      syntax.labels.emplace_back(label.text, label.loc);
    } while (accept(Comma));
  }
  close();
  expectSemicolon("the statement");
  return check_.asmStatement(syntax);
}

std::vector<AsmOperandSyntax> Parser::asmOperands() {
  std::vector<AsmOperandSyntax> operands;
  if (!at(String) && !at(LeftBracket)) return operands;
  do {
    AsmOperandSyntax operand{.loc = loc()};
    if (accept(LeftBracket)) {
      operand.name = expectName("the name of an operand").text;
      expect(RightBracket, "']'");
    }
    operand.constraint = stringText("a constraint");
    open();
    operand.expr = expression();
    close();
    operands.push_back(std::move(operand));
  } while (accept(Comma));
  return operands;
}

void Parser::fileScopeAsm() {
  if (!check_.symbols.isAtFileScope()) expected("a declaration");
  take();
  accept(Keyword::Volatile);
  open();
  std::string& all = check_.unit.assembly;
  all += (all.empty() ? "" : "\n") + stringText("a string");
  close();
  expectSemicolon("the assembly");
}

}  // namespace dagcc::frontend
