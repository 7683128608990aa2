// Semantic analysis of inline assembly. It settles whether each operand goes in a register, in
// memory or as an immediate, and puts the template and the constraints in the IR's notation.
//
// The labels of `asm goto` become stubs after the template, each of which sets one more output to
// its own number. To the rest of the compiler it is then a plain `asm` followed by a switch.

#include <algorithm>
#include <charconv>

#include "frontend/check/checker.h"
#include "frontend/check/fold.h"
#include "support/text.h"

namespace dagcc::frontend {
namespace {

// The letters that mean the same on all of GCC's targets.
constexpr std::string_view kRegisterLetters = "rpgX";
constexpr std::string_view kMemoryLetters = "moVAQU<>gX";
constexpr std::string_view kImmediateLetters = "insEFGHIJKLMNOP";
// Constraint modifiers, which guide the register allocator or separate alternatives.
constexpr std::string_view kModifiers = "=+&%,?!*# ";

struct Allowed {
  bool inRegister = false, inMemory = false;
  std::optional<uint32_t> tiedTo;
  std::string letters;  // Those for a register or an immediate.
};

bool isAmong(char letter, std::string_view letters) {
  return letters.find(letter) != std::string_view::npos;
}

// A matching constraint names an output by its number, or by its name in brackets.
std::optional<uint32_t> outputNamed(const Checker& checker, const AsmSyntax& statement,
                                    std::string_view text) {
  uint32_t number = UINT32_MAX;
  std::from_chars(text.begin(), text.end(), number);
  for (uint32_t i = 0; i < statement.outputs.size(); ++i) {
    if (i == number ||
        text.starts_with(fmt::format("[{}]", checker.show(statement.outputs[i].name))))
      return i;
  }
  return std::nullopt;
}

std::optional<Allowed> readConstraint(Checker& checker, const AsmSyntax& statement,
                                      const AsmOperandSyntax& operand) {
  // With several alternatives, every operand takes its first.
  const std::string_view text =
      std::string_view(operand.constraint).substr(0, operand.constraint.find(','));
  Allowed allowed;
  for (size_t i = 0; i < text.size(); ++i) {
    const char letter = text[i];
    if (isAmong(letter, "0123456789[")) {
      allowed.tiedTo = outputNamed(checker, statement, text.substr(i));
      if (allowed.tiedTo) return allowed;
      checker.diagnostics.error(operand.loc, "the constraint '{}' names no output", text);
      return std::nullopt;
    }
    const bool isRegister = isAmong(letter, kRegisterLetters) ||
                            isAmong(letter, checker.unit.target.inlineAsm.registerLetters);
    allowed.inRegister |= isRegister;
    allowed.inMemory |= isAmong(letter, kMemoryLetters);
    const bool isImmediate = isAmong(letter, kImmediateLetters) ||
                             std::ranges::count(checker.unit.target.inlineAsm.immediates, letter,
                                                &ir::ImmediateConstraint::letter) != 0;
    if (isRegister || isImmediate)
      allowed.letters += letter == 'p' ? "r" : isAmong(letter, "gX") ? "ri" : text.substr(i, 1);
    if (letter == 'U')
      ++i;  // It and the next letter name a kind of address. A lone register suits all.
    if (isRegister || isImmediate || isAmong(letter, kMemoryLetters) || isAmong(letter, kModifiers))
      continue;
    checker.diagnostics.error(operand.loc, "the constraint '{}' is not supported", text);
    return std::nullopt;
  }
  return allowed;
}

bool isEmpty(const AsmSyntax& statement) {
  return statement.labels.empty() && statement.text.find_first_not_of(" \t\n") == std::string::npos;
}

bool fitsRegisters(const Type* type) { return !type->isAggregate() && !type->isPair(); }

// A variable that is declared with a register's name is in that register for an `asm`. An empty
// template has no instruction to mind which register any other is in.
Name constraintFor(Checker& checker, const AsmSyntax& statement, const Expr* operand,
                   std::string_view prefix, std::string_view letters) {
  const Symbol* variable =
      operand->is(ExprKind::Reference) ? operand->as<SymbolExpr>().symbol : nullptr;
  if (variable && variable->isRegister && variable->assemblyName)
    return checker.unit.names.intern(
        fmt::format("{}{{{}}}", prefix, checker.show(variable->assemblyName)));
  return isEmpty(statement) ? Name()
                            : checker.unit.names.intern(fmt::format("{}{}", prefix, letters));
}

bool checkPlace(Checker& checker, const AsmSyntax& statement, const AsmOperandSyntax& operand,
                const Allowed& allowed) {
  const Type* type = operand.expr->type;
  if (isEmpty(statement) || allowed.inMemory || (!type->isRecord() && !type->isPair())) return true;
  checker.diagnostics.error(operand.loc, "an operand of type {} in registers is not supported",
                            checker.show(type));
  return false;
}

std::optional<AsmOperand> checkOutput(Checker& checker, const AsmSyntax& statement,
                                      const AsmOperandSyntax& operand) {
  const std::optional<Allowed> allowed = readConstraint(checker, statement, operand);
  if (!allowed || operand.expr->isError()) return std::nullopt;
  const bool isAlsoRead = operand.constraint.starts_with('+');
  if ((!isAlsoRead && !operand.constraint.starts_with('=')) ||
      (!allowed->inRegister && !allowed->inMemory)) {
    checker.diagnostics.error(operand.loc, "an output needs '=' or '+', and a register or memory");
    return std::nullopt;
  }
  const Type* type = operand.expr->type;
  const bool isArrayInMemory = type->isArray() && allowed->inMemory && operand.expr->isLvalue;
  if (!isArrayInMemory && !checker.checkModifiable(operand.expr, operand.loc)) return std::nullopt;
  if (!checkPlace(checker, statement, operand, *allowed)) return std::nullopt;
  if (!allowed->inRegister || !fitsRegisters(type))
    return AsmOperand{operand.expr, AsmOperand::Memory, isAlsoRead};
  const bool isEarly = isAmong('&', operand.constraint);
  return AsmOperand{
      operand.expr,
      AsmOperand::Register,
      isAlsoRead,
      {},
      constraintFor(checker, statement, operand.expr, isEarly ? "=&" : "=", allowed->letters)};
}

std::optional<AsmOperand> checkInput(Checker& checker, const AsmSyntax& statement,
                                     const AsmOperandSyntax& operand) {
  const std::optional<Allowed> allowed = readConstraint(checker, statement, operand);
  if (!allowed || operand.expr->isError()) return std::nullopt;
  const bool wantsMemory = allowed->inMemory && !allowed->inRegister && !allowed->tiedTo;
  if (wantsMemory && (operand.expr->isLvalue || !isEmpty(statement)))
    return AsmOperand{operand.expr, AsmOperand::Memory};
  if (!checkPlace(checker, statement, operand, *allowed)) return std::nullopt;
  const Expr* value = checker.toRvalue(operand.expr);
  if (value->type->isVoid()) value = checker.fail(operand.loc, "an operand cannot be void");
  if (value->isError()) return std::nullopt;
  // If the constraint does not allow memory, the template is empty and nothing reads the operand.
  if (!fitsRegisters(value->type))
    return AsmOperand{value, AsmOperand::Memory, false, allowed->tiedTo};
  // Even without optimization, a constant expression must reach the back end as a number.
  if (const auto known =
          value->type->isInteger() && !allowed->tiedTo ? evaluate(value) : std::nullopt;
      known && !known->base)
    value = checker.promote(checker.constant(value->type, known->bits, value->loc));
  const bool isImmediate = !allowed->inRegister && !allowed->tiedTo && asConstant(value);
  return AsmOperand{value, isImmediate ? AsmOperand::Immediate : AsmOperand::Register, false,
                    allowed->tiedTo,
                    constraintFor(checker, statement, operand.expr, "", allowed->letters)};
}

// A scalar can be truncated or extended to the size of its tied operand. Other types must match in
// size.
bool canShareRegister(const AsmOperand& input, const AsmOperand& output) {
  const Type* from = input.expr->type;
  const Type* to = output.expr->type;
  return input.place == output.place && !output.isAlsoRead &&
         (from->size == to->size || (from->isScalar() && to->isScalar()));
}

class TemplateTranslator {
 public:
  TemplateTranslator(Checker& checker, const AsmSyntax& statement)
      : checker_(checker), statement_(statement), rest_(statement.text) {}

  std::string run() {
    while (!rest_.empty()) {
      const char next = take();
      if (next == '%' && !statement_.isBasic) {
        escape();
      } else {
        out_.append(next == '$' ? 2 : 1, next);
      }
    }
    if (!statement_.labels.empty()) addStubs();
    return std::move(out_);
  }

 private:
  static std::string stub(size_t number) {
    return fmt::format("${{:private}}goto${{:uid}}.{}", number);
  }

  char take() {
    const char first = rest_.empty() ? '\0' : rest_[0];
    rest_.remove_prefix(rest_.empty() ? 0 : 1);
    return first;
  }

  // After a `%`. The `?` stands for a condition, and there never is one.
  void escape() {
    const char first = rest_.empty() ? '\0' : rest_[0];
    if (isAmong(first, "%{|}@=?")) {
      out_ += first == '=' ? "${:uid}" : first == '?' ? "" : rest_.substr(0, 1);
      take();
      return;
    }
    const char modifier = isAmong(first, "0123456789[") ? '\0' : take();
    const std::optional<size_t> number = operandNumber();
    const size_t outputs = statement_.outputs.size();
    const size_t operands = outputs + statement_.inputs.size();
    if (number && modifier == 'l' && *number >= firstLabel() &&
        *number - firstLabel() < statement_.labels.size()) {
      out_ += stub(*number - firstLabel() + 1);
    } else if (number && *number < operands) {
      const size_t position = *number + (*number >= outputs && !statement_.labels.empty() ? 1 : 0);
      append(out_, "${{{}{}}}", position, modifier != '\0' ? std::string{':', modifier} : "");
    } else {
      checker_.diagnostics.error(
          statement_.loc, "a '%' in this template names no operand; '%%' is the sign itself");
      rest_ = {};
    }
  }

  // Labels are numbered after the operands, among which one with `+` counts twice.
  size_t firstLabel() const {
    const auto isAlsoRead = [](const AsmOperandSyntax& output) {
      return output.constraint.starts_with('+');
    };
    return statement_.outputs.size() + statement_.inputs.size() +
           std::ranges::count_if(statement_.outputs, isAlsoRead);
  }

  std::optional<size_t> operandNumber() {
    size_t number = 0;
    if (!rest_.starts_with('[')) {
      const auto [end, error] = std::from_chars(rest_.begin(), rest_.end(), number);
      rest_ = {end, rest_.end()};
      return error == std::errc() ? std::optional(number) : std::nullopt;
    }
    const std::string_view name = rest_.substr(1, rest_.find(']') - 1);
    rest_.remove_prefix(std::min(rest_.size(), name.size() + 2));
    for (const auto* operands : {&statement_.outputs, &statement_.inputs}) {
      for (const AsmOperandSyntax& operand : *operands) {
        if (operand.name && checker_.show(operand.name) == name) return number;
        ++number;
      }
    }
    for (size_t i = 0; i < statement_.labels.size(); ++i) {
      if (checker_.show(statement_.labels[i].first) == name) return firstLabel() + i;
    }
    return std::nullopt;
  }

  void addStubs() {
    const ir::AsmDialect& dialect = checker_.unit.target.inlineAsm;
    const size_t count = statement_.labels.size();
    for (size_t number = 0; number <= count; ++number) {
      append(out_, "\n{}: {}", stub(number),
             fmt::format(fmt::runtime(dialect.setOperand), statement_.outputs.size(), number));
      if (number != count)
        append(out_, "\n{}", fmt::format(fmt::runtime(dialect.jump), stub(count + 1)));
    }
    append(out_, "\n{}:", stub(count + 1));
  }

  Checker& checker_;
  const AsmSyntax& statement_;
  std::string_view rest_;
  std::string out_;
};

}  // namespace

bool Checker::namesStackPointer(Name name) const {
  return name && listsWord(unit.target.inlineAsm.stackPointerNames, show(name));
}

const Stmt* Checker::asmStatement(const AsmSyntax& syntax) {
  std::vector<AsmOperand> outputs, inputs;
  const auto add = [&](std::vector<AsmOperand>& to, std::optional<AsmOperand> operand) {
    if (operand && operand->place == AsmOperand::Memory && bitFieldOf(operand->expr)) {
      diagnostics.error(operand->expr->loc, "a bit-field cannot be an operand in memory");
    } else if (operand) {
      to.push_back(*operand);
    }
  };
  for (const AsmOperandSyntax& operand : syntax.outputs)
    add(outputs, checkOutput(*this, syntax, operand));
  for (const AsmOperandSyntax& operand : syntax.inputs)
    add(inputs, checkInput(*this, syntax, operand));
  if (outputs.size() != syntax.outputs.size()) return block({}, syntax.loc);
  for (const AsmOperand& input : inputs) {
    if (!input.tiedTo || canShareRegister(input, outputs[*input.tiedTo])) continue;
    diagnostics.error(input.expr->loc, "this input of type {} cannot be tied to output {}",
                      show(input.expr->type), *input.tiedTo);
  }
  SmallVector<const Label*> labels;
  for (const auto& [name, loc] : syntax.labels) labels.push_back(jumpTarget(name, loc));
  return make<AsmStmt>(Stmt{StmtKind::Asm, false, syntax.loc},
                       unit.names.intern(TemplateTranslator(*this, syntax).run()),
                       unit.arena.copy(std::span<const Label* const>(labels)),
                       unit.arena.copy(std::span<const AsmOperand>(outputs)),
                       unit.arena.copy(std::span<const AsmOperand>(inputs)),
                       unit.arena.copy(std::span<const Name>(syntax.clobbers)),
                       syntax.isVolatile || outputs.empty() || !labels.empty());
}

}  // namespace dagcc::frontend
