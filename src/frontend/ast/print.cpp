// Prints the AST, one node a line, for --dump=ast.
#include <algorithm>

#include "frontend/ast/ast.h"
#include "support/text.h"

namespace dagcc::frontend {
namespace {

// clang-format off
constexpr std::string_view kExprNames[] = {
    "error", "constant", "wide-constant", "address-constant", "string", "reference", "compound-literal", "sizeof",
    "shared", "member", "lane", "dereference", "address-of", "read", "convert", "reinterpret",
    "splat", "unary", "binary", "pointer-add", "pointer-difference", "logical", "comma", "assign",
    "update", "conditional", "call", "builtin", "statements"};
constexpr std::string_view kStmtNames[] = {
    "block", "expression", "declaration", "if", "while", "do-while", "switch", "case", "label",
    "goto", "computed-goto", "asm", "pragma", "break", "continue", "return"};
constexpr std::string_view kBuiltinNames[] = {
    "", "va_start", "va_arg", "alloca", "trap", "unreachable", "clz", "ctz", "popcount",
    "bswap", "fabs", "sqrt", "overflow", "memcpy", "memmove", "memset", "shufflevector", "shuffle",
    "complex", "intrinsic", "constant_p", "object_size", "subobject_size", "va_arg_pack", "va_arg_pack_len",
    "return_address", "frame_address", "thread_pointer", "prefetch", "setjmp", "longjmp",
    "stack_pointer", "atomic_load", "atomic_store", "atomic_update", "compare_exchange",
    "thread_fence", "signal_fence"};
// clang-format on
static_assert(std::size(kExprNames) == static_cast<size_t>(ExprKind::Statements) + 1);
static_assert(std::size(kStmtNames) == static_cast<size_t>(StmtKind::Return) + 1);
static_assert(std::size(kBuiltinNames) == static_cast<size_t>(Primitive::SignalFence) + 1);

// Deeper nodes are not indented further, or a long chain would print in quadratic space.
constexpr unsigned kMostIndents = 100;

std::string escaped(std::string_view bytes) {
  std::string text = "\"";
  for (const unsigned char byte : bytes) {
    if (byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\') {
      text += static_cast<char>(byte);
    } else {
      append(text, "\\{:02X}", byte);
    }
  }
  return text + '"';
}

class TreePrinter {
 public:
  explicit TreePrinter(const TranslationUnit& unit)
      : names_(unit.names), isPrinted_(unit.sharedCount) {}

  void print(const Symbol& symbol, std::string_view role, unsigned depth) {
    line(depth, fmt::format("{} {} '{}'", role, names_[symbol.name], spell(symbol.type, names_)));
    if (symbol.initializer) print(*symbol.initializer, symbol.type, depth + 1);
    if (!symbol.body) return;
    for (const Symbol* parameter : symbol.body->parameters)
      print(*parameter, "parameter", depth + 1);
    for (const Stmt* statement : symbol.body->statements) print(statement, depth + 1);
  }

  std::string text;

 private:
  void line(unsigned depth, std::string_view content) {
    append(text, "{:{}}{}\n", "", 2 * std::min(depth, kMostIndents), content);
  }

  void print(const Initializer& initializer, const Type* type, unsigned depth) {
    print(initializer.value, depth);
    for (const Initializer& part : initializer.parts) {
      const Member* member = type->isRecord() ? &type->tag->members[part.index] : nullptr;
      line(depth,
           member ? fmt::format(".{}", names_[member->name]) : fmt::format("[{}]", part.index));
      print(part, member ? member->type : type->element, depth + 1);
    }
  }

  std::string detail(const Expr* expr) const {
    switch (expr->kind) {
      case ExprKind::Constant: {
        const auto& constant = expr->as<ConstantExpr>();
        if (expr->type->isFloating()) return fmt::format("{}", constant.real());
        if (constant.isNegative()) return fmt::format("{}", static_cast<int64_t>(constant.bits));
        return fmt::format("{}", constant.bits);
      }
      case ExprKind::WideConstant:
        return fmt::format("{:#x}{:016x}", expr->as<WideExpr>().high, expr->as<WideExpr>().low);
      case ExprKind::AddressConstant:
        return fmt::format("{:+}", static_cast<int64_t>(expr->as<AddressExpr>().offset));
      case ExprKind::String: return escaped(expr->as<StringExpr>().bytes);
      case ExprKind::Reference: return std::string(names_[expr->as<SymbolExpr>().symbol->name]);
      case ExprKind::SizeOf: return spell(expr->as<SizeOfExpr>().measured, names_);
      case ExprKind::Shared: return fmt::format("#{}", expr->as<SharedExpr>().index);
      case ExprKind::Member: return fmt::format(".{}", names_[expr->as<MemberExpr>().member->name]);
      case ExprKind::Update: return expr->as<UpdateExpr>().yieldsOld ? "postfix" : "";
      case ExprKind::Builtin:
        return fmt::format("{}{}",
                           kBuiltinNames[static_cast<size_t>(expr->as<BuiltinExpr>().builtin)],
                           spelling(expr->op));
      default: return std::string(spelling(expr->op));
    }
  }

  void print(const Expr* expr, unsigned depth) {
    if (!expr) return;
    const std::string extra = detail(expr);
    line(depth, fmt::format("{}{}{} '{}'{}", kExprNames[static_cast<size_t>(expr->kind)],
                            extra.empty() ? "" : " ", extra, spell(expr->type, names_),
                            expr->isLvalue ? " lvalue" : ""));
    printOperands(expr, depth + 1);
  }

  void printOperands(const Expr* expr, unsigned depth) {
    using enum ExprKind;
    switch (expr->kind) {
      case Error:
      case WideConstant:
      case String:
      case Reference:
      case SizeOf: return;
      case Constant: return print(expr->as<ConstantExpr>().formula, depth);
      case AddressConstant: return print(expr->as<AddressExpr>().base, depth);
      case CompoundLiteral:
        return print(*expr->as<SymbolExpr>().symbol->initializer, expr->type, depth);
      case Shared:
        if (isPrinted_[expr->as<SharedExpr>().index]) return;
        isPrinted_[expr->as<SharedExpr>().index] = true;
        return print(expr->as<SharedExpr>().operand, depth);
      case Member: return print(expr->as<MemberExpr>().record, depth);
      case Dereference:
      case AddressOf:
      case Read:
      case Convert:
      case Reinterpret:
      case Splat:
      case Unary: return print(operandOf(expr), depth);
      case Update:
        print(expr->as<UpdateExpr>().target, depth);
        return print(expr->as<UpdateExpr>().result, depth);
      case Conditional:
        print(expr->as<ConditionalExpr>().condition, depth);
        print(expr->as<ConditionalExpr>().ifTrue, depth);
        return print(expr->as<ConditionalExpr>().ifFalse, depth);
      case Call:
        print(expr->as<CallExpr>().callee, depth);
        return printAll(expr->as<CallExpr>().arguments, depth);
      case Builtin: return printAll(expr->as<BuiltinExpr>().arguments, depth);
      case Statements:
        printAll(expr->as<StatementsExpr>().body, depth);
        return print(expr->as<StatementsExpr>().result, depth);
      default:
        print(expr->as<BinaryExpr>().left, depth);
        return print(expr->as<BinaryExpr>().right, depth);
    }
  }

  template <class Node>
  void printAll(std::span<const Node* const> nodes, unsigned depth) {
    for (const Node* node : nodes) print(node, depth);
  }

  std::string heading(const Stmt* stmt) const {
    const std::string_view name = kStmtNames[static_cast<size_t>(stmt->kind)];
    if (stmt->is(StmtKind::Label) || stmt->is(StmtKind::Goto))
      return fmt::format("{} {}", name, names_[stmt->as<LabelStmt>().label->name]);
    if (!stmt->is(StmtKind::Case)) return std::string(name);
    const auto& label = stmt->as<CaseStmt>();
    if (label.isDefault) return "default";
    std::string title = fmt::format("case {}", static_cast<int64_t>(label.low));
    if (label.high != label.low) append(title, " ... {}", static_cast<int64_t>(label.high));
    return title;
  }

  void print(const Stmt* stmt, unsigned depth) {
    using enum StmtKind;
    if (!stmt) return;
    if (stmt->is(Expression)) return print(stmt->as<ExprStmt>().expr, depth);
    if (stmt->is(Declaration))
      return print(*stmt->as<DeclarationStmt>().variable, "variable", depth);
    line(depth++, heading(stmt));
    switch (stmt->kind) {
      case Block: return printAll(stmt->as<BlockStmt>().items, depth);
      case If:
        for (const IfArm& arm : stmt->as<IfStmt>().arms) {
          print(arm.condition, depth);
          print(arm.body, depth);
        }
        return print(stmt->as<IfStmt>().otherwise, depth);
      case While:
      case DoWhile:
        print(stmt->as<LoopStmt>().condition, depth);
        print(stmt->as<LoopStmt>().body, depth);
        return print(stmt->as<LoopStmt>().step, depth);
      case Switch:
        print(stmt->as<SwitchStmt>().value, depth);
        return print(stmt->as<SwitchStmt>().body, depth);
      case Asm:
        for (const auto operands : {stmt->as<AsmStmt>().outputs, stmt->as<AsmStmt>().inputs}) {
          for (const AsmOperand& operand : operands) print(operand.expr, depth);
        }
        return;
      case ComputedGoto:
      case Return: return print(stmt->as<ExprStmt>().expr, depth);
      default: return;
    }
  }

  const Names& names_;
  std::vector<bool> isPrinted_;  // By the index of a shared value.
};

}  // namespace

std::string print(const TranslationUnit& unit) {
  TreePrinter printer(unit);
  for (const Symbol* symbol : unit.definitions)
    printer.print(*symbol, symbol->body ? "function" : "variable", 0);
  return std::move(printer.text);
}

}  // namespace dagcc::frontend
