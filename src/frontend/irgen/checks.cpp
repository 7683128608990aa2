// What the interpreter must be told for `dagcc run --check`, since C forbids more than the IR can
// say: leaving an array that is a member or a row, and changing a `const` variable. Without that
// option, nothing here emits anything.
#include "frontend/irgen/function_emitter.h"

namespace dagcc::frontend {
namespace {

using ir::Intrinsic;

// The array, if this pointer is one that has decayed.
const Expr* decayedArray(const Expr* pointer) {
  if (!pointer->is(ExprKind::AddressOf)) return nullptr;
  const Expr* array = operandOf(pointer);
  return array->type->isArray() && pointer->type->element == array->type->element ? array : nullptr;
}

// Whether the program may have put more memory after this lvalue, for it to grow into. Old code
// does that with any array at the end of a struct.
bool mayBeFlexible(const Expr* lvalue) {
  if (lvalue->is(ExprKind::Dereference)) {
    const Expr* pointer = operandOf(lvalue);
    return !pointer->is(ExprKind::PointerAdd) || !decayedArray(pointer->as<BinaryExpr>().left);
  }
  if (!lvalue->is(ExprKind::Member)) return false;
  const auto& access = lvalue->as<MemberExpr>();
  const Type* record = access.record->type;
  if (record->is(TypeKind::Union)) return true;
  if (access.member->index + 1 != record->tag->members.size()) return false;
  return (lvalue->type->isArray() && lvalue->type->count <= 1) || mayBeFlexible(access.record);
}

}  // namespace

ir::ValueId FunctionEmitter::narrowToMember(const Expr* pointer, ValueId address) {
  const Expr* array = unit_.options.checks ? decayedArray(pointer) : nullptr;
  if (!array || !array->is(ExprKind::Member) || array->type->size == 0 ||
      array->type->hasVariableSize || mayBeFlexible(array) || function_.constantBits(address))
    return address;
  const ValueId narrowed =
      callIntrinsic(module_, build_, Intrinsic::Narrow, ir::kPtr,
                    {address, word(array->type->count), word(array->type->element->size)});
  function_[narrowed].name = array->as<MemberExpr>().member->name;
  return narrowed;
}

// `container_of` finds a struct from one of its members, and needs a cast to do so.
ir::ValueId FunctionEmitter::widenAtCast(const Expr* conversion, ValueId address) {
  const Type* to = conversion->type;
  if (!unit_.options.checks || !to->isPointer() || !operandOf(conversion)->type->isPointer() ||
      function_.constantBits(address))
    return address;
  const bool findsRecord =
      to->element->isRecord() && operandOf(conversion)->type->element->isVoid();
  return conversion->isExplicit || findsRecord
             ? callIntrinsic(module_, build_, Intrinsic::Widen, ir::kPtr, {address})
             : address;
}

// Only the subscript itself is checked, since programs walk a whole matrix with a pointer into its
// first row.
void FunctionEmitter::checkRowIndex(const BinaryExpr& sum, ValueId row, ValueId index) {
  const Expr* array = unit_.options.checks ? decayedArray(sum.left) : nullptr;
  if (!array || !array->is(ExprKind::Dereference) ||
      (array->type->count == 0 && !array->type->length))
    return;
  const Type* type = array->type;
  const ValueId count = type->length ? load(variable(*type->length)) : word(type->count);
  callIntrinsic(module_, build_, Intrinsic::CheckIndex, ir::kVoid, {row, index, count});
}

void FunctionEmitter::setConstant(const Symbol& symbol, bool isConstant) {
  if (!unit_.options.checks || !symbol.type->has(kConst) || symbol.type->holdsVolatile()) return;
  callIntrinsic(module_, build_, Intrinsic::SetConstant, ir::kVoid,
                {variable(symbol).address, build_.constant(ir::kI1, isConstant)});
}

}  // namespace dagcc::frontend
