// The builtins that ask about the program itself: its constants, its objects, its frames and its
// source. Those whose answer may improve after inlining are left to the optimizer.

#include "frontend/check/builtin_use.h"
#include "frontend/check/fold.h"
#include "support/text.h"

namespace dagcc::frontend {
namespace {

using enum Operator;
using enum TypeKind;
using Use = BuiltinUse;

const Type* voidPointer(const Use& use) {
  return use.checker.types.pointerTo(use.checker.types[Void]);
}

// Whether it can be evaluated though the program does not ask for that: it has no effect, and it
// cannot trap.
bool isHarmless(const Expr* expr, bool isRead = false) {
  switch (expr->kind) {
    case ExprKind::Constant:
    case ExprKind::String:
    case ExprKind::Reference: return true;
    case ExprKind::Read:
      return !operandOf(expr)->type->holdsVolatile() && isHarmless(operandOf(expr), true);
    case ExprKind::Dereference: return !isRead && isHarmless(operandOf(expr));
    case ExprKind::Member: return isHarmless(expr->as<MemberExpr>().record, isRead);
    case ExprKind::AddressOf:
    case ExprKind::Convert:
    case ExprKind::Unary: return isHarmless(operandOf(expr));
    case ExprKind::Binary:
    case ExprKind::PointerAdd:
    case ExprKind::PointerDiff:
    case ExprKind::Logical: {
      const auto& both = expr->as<BinaryExpr>();
      const ConstantExpr* divisor = asConstant(both.right);
      const bool mayTrap = (expr->op == Divide || expr->op == Remainder) &&
                           (!divisor || divisor->isZero() || divisor->isNegative());
      return !mayTrap && isHarmless(both.left) && isHarmless(both.right);
    }
    case ExprKind::Conditional: {
      const auto& choice = expr->as<ConditionalExpr>();
      return isHarmless(choice.condition) && isHarmless(choice.ifTrue) &&
             isHarmless(choice.ifFalse);
    }
    case ExprKind::Builtin: {
      const Primitive which = expr->as<BuiltinExpr>().builtin;
      return which >= Primitive::IsConstant && which <= Primitive::SubobjectSize;
    }
    default: return false;
  }
}

bool canWait(const Use& use, const Expr* operand) {
  return use.checker.options.optimizes && use.checker.currentFunction() && isHarmless(operand);
}

const Expr* isConstant(const Use& use) {
  const Expr* value = use.checker.toRvalue(use.arguments[0]);
  const std::optional<StaticValue> known = evaluate(value);
  const bool isLiteral =
      known && known->base && known->base->is(ExprKind::String) && known->bits == 0;
  if (isLiteral || (known && !known->base) || value->is(ExprKind::WideConstant))
    return use.number(1);
  if (!value->type->isScalar() || value->type->isWide() || !canWait(use, value))
    return use.number(0);
  return use.checker.builtin(Primitive::IsConstant, use.checker.types[Int], {&value, 1}, use.loc);
}

// Without the optimizer, only an address that names its variable outright gives a size.
std::optional<uint64_t> bytesLeftOfVariable(const Expr* pointer, bool wantsMember) {
  while (pointer->is(ExprKind::Convert) && operandOf(pointer)->type->isPointer())
    pointer = operandOf(pointer);
  if (!pointer->is(ExprKind::AddressOf)) return std::nullopt;
  const Expr* named = operandOf(pointer);
  const Expr* whole = named;
  uint64_t offset = 0;
  for (; whole->is(ExprKind::Member); whole = whole->as<MemberExpr>().record)
    offset += whole->as<MemberExpr>().member->offset;
  const bool isSized =
      named->type->isComplete && !whole->type->hasVariableSize && whole->type->isComplete;
  if ((!whole->is(ExprKind::Reference) && !whole->is(ExprKind::String)) || !isSized)
    return std::nullopt;
  return wantsMember ? named->type->size : whole->type->size - offset;
}

// Bit 0 of the kind asks for the member and not the whole object, and bit 1 for a minimum.
template <bool MayCompute>
const Expr* objectSize(const Use& use) {
  Checker& checker = use.checker;
  const ConstantExpr* kind = checker.integerConstant(use.arguments[1], "the kind of size");
  if (!kind) return checker.poison(use.loc);
  if (kind->bits > 3) return checker.fail(kind->loc, "the kind of size must be from 0 to 3");
  const Type* size = checker.types.sizeType();
  const Expr* pointer = use.argumentAs(
      0, checker.types.pointerTo(checker.types.qualified(checker.types[Void], kConst | kVolatile)));
  const bool wantsMember = (kind->bits & 1) != 0;
  const bool wantsLeast = kind->bits >= 2;
  if (const std::optional<uint64_t> known = bytesLeftOfVariable(pointer, wantsMember))
    return checker.constant(size, *known, use.loc);
  if (!canWait(use, pointer)) return checker.convert(use.number(wantsLeast ? 0 : -1), size);
  const auto flag = [&](bool value) {
    return checker.constant(checker.types[Bool], value, use.loc);
  };
  const Expr* operands[] = {pointer, flag(wantsLeast), flag(true), flag(MayCompute)};
  return checker.builtin(wantsMember ? Primitive::SubobjectSize : Primitive::ObjectSize, size,
                         operands, use.loc);
}

// `__builtin___memcpy_chk(to, from, n, size)` is plain `memcpy` if there is nothing to check: the
// size is not known, or the length is a constant that fits.
template <bool HasLength>
const Expr* checkedCopy(const Use& use) {
  Checker& checker = use.checker;
  const std::string_view checked = use.name.substr(kBuiltinPrefix.size());
  const std::string_view plain =
      checked.substr(2, checked.size() - std::string_view("___chk").size());
  const Type* type = checker.libraryType(checked);
  SmallVector<const Expr*> operands;
  for (size_t i = 0; i < use.arguments.size(); ++i)
    operands.push_back(checker.share(use.argumentAs(i, type->parameters[i])));
  const auto call = [&](std::string_view name, size_t count) {
    const Name builtin = checker.unit.names.intern(fmt::format("{}{}", kBuiltinPrefix, name));
    return checker.call(checker.identifier(builtin, use.loc, true), ExprList(operands).first(count),
                        use.loc, use.loc);
  };
  const Expr* size = operands.back();
  const Expr* isSafe = use.apply(Equal, size, use.number(-1));
  if (HasLength && checker.options.optimizes) {
    const Expr* fits = use.apply(LessEqual, operands[2], size);
    const Expr* isKnown =
        checker.builtin(Primitive::IsConstant, checker.types[Int], {&fits, 1}, use.loc);
    isSafe =
        use.apply(Or, isSafe, use.apply(And, isKnown, use.apply(LessEqual, operands[2], size)));
  }
  const Expr* result =
      use.choose(isSafe, call(plain, operands.size() - 1), call(checked, operands.size()));
  return checker.sequence(operands, result, use.loc);
}

template <Primitive Which>
const Expr* argumentPack(const Use& use) {
  if (!use.checker.currentFunction() || !use.checker.currentBody().type->isVariadic)
    return use.checker.fail(use.loc, "'{}' is used in a function without '...'", use.name);
  return use.checker.builtin(Which, use.type, {}, use.loc);
}

// Frames are not chained, so a caller's cannot be found. GCC gives null for its return address.
template <Primitive Which>
const Expr* ofFrame(const Use& use) {
  const ConstantExpr* level = use.checker.integerConstant(use.arguments[0], "the level");
  if (!level) return use.checker.poison(use.loc);
  if (!level->isZero() && Which == Primitive::ReturnAddress)
    return use.checker.constant(voidPointer(use), 0, use.loc, nullptr, true);
  if (!level->isZero())
    return use.checker.fail(level->loc, "'{}' of a caller is not supported", use.name);
  const Expr* zero = use.number(0);
  return use.checker.builtin(Which, voidPointer(use), {&zero, 1}, use.loc);
}

const Expr* sameAddress(const Use& use) { return use.argumentAs(0, voidPointer(use)); }

const Expr* threadPointer(const Use& use) {
  return use.checker.builtin(Primitive::ThreadPointer, voidPointer(use), {}, use.loc);
}

const Expr* prefetch(const Use& use) {
  Checker& checker = use.checker;
  const auto option = [&](size_t i, uint64_t most, uint64_t usual) {
    const ConstantExpr* given = i < use.arguments.size()
                                    ? checker.integerConstant(use.arguments[i], "this argument")
                                    : nullptr;
    return use.number(static_cast<int>(given ? std::min(given->bits, most) : usual));
  };
  const Type* any =
      checker.types.pointerTo(checker.types.qualified(checker.types[Void], kConst | kVolatile));
  const Expr* operands[] = {use.argumentAs(0, any), option(1, 1, 0), option(2, 3, 3),
                            use.number(1)};
  return checker.builtin(Primitive::Prefetch, use.type, operands, use.loc);
}

// The jump always delivers 1.
template <Primitive Which>
const Expr* jump(const Use& use) {
  const Expr* buffer = use.argumentAs(0, voidPointer(use));
  return use.checker.builtin(Which, use.type, {&buffer, 1}, use.loc);
}

// The numbers are those of GCC's typeclass.h.
const Expr* classifyType(const Use& use) {
  const Type* type = use.checker.toRvalue(use.arguments[0])->type;
  return use.number(type->isVoid()       ? 0
                    : type->isInteger()  ? 1
                    : type->isPointer()  ? 5
                    : type->isFloating() ? 8
                    : type->isComplex()  ? 9
                    : type->is(Struct)   ? 12
                    : type->is(Union)    ? 13
                                         : -1);
}

const Expr* currentLine(const Use& use) {
  return use.number(static_cast<int>(use.checker.diagnostics.files().position(use.loc).line));
}

const Expr* currentFile(const Use& use) {
  const std::string_view path = use.checker.diagnostics.files().position(use.loc).path;
  return use.checker.toRvalue(
      use.checker.string(remapPath(path, use.checker.options.macroPathMaps), use.loc));
}

const Expr* currentFunction(const Use& use) {
  const Symbol* function = use.checker.currentFunction();
  return use.checker.toRvalue(
      use.checker.string(function ? use.checker.show(function->name) : "", use.loc));
}

constexpr BuiltinRow kRows[] = {
    {"constant_p", isConstant, 1, 1},
    {"object_size", objectSize<false>, 2, 2},
    {"dynamic_object_size", objectSize<true>, 2, 2},
    {"__memcpy_chk", checkedCopy<true>, 4, 4},
    {"__memmove_chk", checkedCopy<true>, 4, 4},
    {"__mempcpy_chk", checkedCopy<true>, 4, 4},
    {"__memset_chk", checkedCopy<true>, 4, 4},
    {"__strncpy_chk", checkedCopy<true>, 4, 4},
    {"__stpncpy_chk", checkedCopy<true>, 4, 4},
    {"__strncat_chk", checkedCopy<false>, 4, 4},
    {"__strcpy_chk", checkedCopy<false>, 3, 3},
    {"__stpcpy_chk", checkedCopy<false>, 3, 3},
    {"__strcat_chk", checkedCopy<false>, 3, 3},
    {"va_arg_pack", argumentPack<Primitive::ArgumentPack>, 0, 0, Int},
    {"va_arg_pack_len", argumentPack<Primitive::ArgumentPackLength>, 0, 0, Int},
    {"return_address", ofFrame<Primitive::ReturnAddress>, 1, 1},
    {"frame_address", ofFrame<Primitive::FrameAddress>, 1, 1},
    {"extract_return_addr", sameAddress, 1, 1},
    {"frob_return_addr", sameAddress, 1, 1},
    {"thread_pointer", threadPointer, 0, 0},
    {"prefetch", prefetch, 1, 3},
    {"setjmp", jump<Primitive::SetJump>, 1, 1, Int},
    {"longjmp", jump<Primitive::LongJump>, 2, 2},
    {"classify_type", classifyType, 1, 1},
    {"LINE", currentLine, 0, 0},
    {"FILE", currentFile, 0, 0},
    {"FUNCTION", currentFunction, 0, 0},
};

}  // namespace

std::span<const BuiltinRow> queryBuiltins() { return kRows; }

}  // namespace dagcc::frontend
