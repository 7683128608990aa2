// Automatic variables: making room for the variable-length ones, and initializing.
#include <algorithm>

#include "frontend/irgen/function_emitter.h"

namespace dagcc::frontend {
namespace {

// With more nonzero constants than this, copying an image is shorter than storing each.
constexpr size_t kMostConstantStores = 8;

bool isZero(const Expr* value) {
  const ConstantExpr* constant = asConstant(value);
  return constant && constant->bits == 0 && !constant->formula;
}

// How many nonzero values an initializer has, if all its values are constants.
std::optional<size_t> countConstants(const Initializer& initializer) {
  if (const Expr* value = initializer.value) {
    if (value->is(ExprKind::String)) return value->as<StringExpr>().bytes.size();
    if (stringPointedTo(value)) return 1;
    if (!asConstant(value) || asConstant(value)->formula) return std::nullopt;
    return isZero(value) ? 0 : 1;
  }
  size_t count = 0;
  for (const Initializer& part : initializer.parts) {
    const std::optional<size_t> own = countConstants(part);
    if (!own) return std::nullopt;
    count += *own;
  }
  return count;
}

// Whether the initializer gives every member a value, so that nothing needs to be zeroed.
bool coversAll(const Type* type, const Initializer& initializer) {
  if (initializer.value) return !type->isArray() || initializer.value->type->size >= type->size;
  if (!type->isAggregate()) return true;
  const size_t count = type->isArray() ? type->count : type->tag->members.size();
  return initializer.parts.size() == count &&
         std::ranges::all_of(initializer.parts, [&](const Initializer& part) {
           if (type->isArray()) return coversAll(type->element, part);
           const Member& member = type->tag->members[part.index];
           return !member.isBitField && coversAll(member.type, part);
         });
}

}  // namespace

void FunctionEmitter::declare(const DeclarationStmt& stmt) {
  const Symbol& variable = *stmt.variable;
  if (variable.isStatic) {
    if (variable.attributes & ir::kUsed) unit_.global(variable);
    return;
  }
  if (!variable.type->hasVariableSize && isLive_) {
    if (variable.initializer) setConstant(variable, false);
    fillUninitialized(variable);
    if (variable.initializer) {
      initialize(variable);
      setConstant(variable, true);
    }
  }
  if (isLive_ || variable.type->hasVariableSize) notePointerVariable(variable);
  if (stmt.cleanup) cleanup_ = stmt.cleanup;
  const Type* element = variable.type;
  if (!element->hasVariableSize) return;
  if (!isLive_) abandonBlock();
  const ValueId count = elementCount(element);
  savedStacks_.push_back(build_.add({.op = ir::Op::StackSave, .type = ir::kPtr}, {}));
  const ValueId address = build_.allocate(lower_(element), variable.align(), count);
  function_[address].name = variable.name;
  setAddress(variable, address);
  fillUninitialized(variable);
}

// For a variable that has no fixed slot. Unoptimized code keeps its address in one, where a
// debugger can always find it. That does not depend on -g, which must change no instruction.
void FunctionEmitter::setAddress(const Symbol& variable, ValueId address) {
  unit_.addresses[variable.index] = address;
  if (unit_.options.optimizes) return;
  const uint64_t align = module_.target.wordBytes;
  const ValueId pointer = allocate(ir::kPtr, align, module_.names.intern("address"));
  build_.store(address, pointer, {align});
  if (unit_.debug) unit_.debug->setIndirect(variable, pointer);
}

// For -ftrivial-auto-var-init. With an initializer only padding is left, and that becomes zero.
void FunctionEmitter::fillUninitialized(const Symbol& variable) {
  const std::optional<uint8_t> fill = unit_.options.automaticFill;
  const Type* type = variable.type;
  if (!fill || variable.rare.staysUninitialized || (variable.initializer && !type->isAggregate()))
    return;
  const bool takesZero = variable.initializer || type->is(TypeKind::Bool);
  const Place object = this->variable(variable);
  build_.setMemory(object.address, {object.align}, build_.constant(ir::kI8, takesZero ? 0 : *fill),
                   sizeOf(type));
}

void FunctionEmitter::initialize(const Symbol& variable) {
  const Initializer& initializer = *variable.initializer;
  const Place to = this->variable(variable);
  const Type* type = variable.type;
  if (type->isAggregate() && !initializer.value &&
      countConstants(initializer) > std::max<size_t>(kMostConstantStores, type->size / 64)) {
    return copy({{function_.global(unit_.constantImage(variable)), to.align}, type->unqualified},
                to);
  }
  const bool needsZeros = !coversAll(type, initializer) && type->size != 0;
  if (needsZeros)
    build_.setMemory(to.address, accessTo(to), build_.constant(ir::kI8, 0), sizeOf(type));
  initializeParts(to, initializer, needsZeros);
}

void FunctionEmitter::initializeParts(const Place& to, const Initializer& initializer,
                                      bool isZeroed) {
  const Type* type = to.type;
  if (const Expr* given = initializer.value) {
    if (!type->isArray()) return evaluateInto(given, to);
    const Place from = place(given);
    build_.copyMemory(ir::Op::MemCopy, to.address, accessTo(to), from.address, accessTo(from),
                      word(std::min(type->size, given->type->size)));
    return;
  }
  if (type->isVector()) return store(vectorOf(type, initializer), to);
  if (type->isScalar() || (type->isComplex() && initializer.parts.empty()))
    return store(build_.constant(lower_(type), 0), to);
  for (const Initializer& part : initializer.parts) {
    if (isZeroed && (part.value ? isZero(part.value) : part.parts.empty())) continue;
    initializeParts(!type->isRecord() ? elementOf(to, part.index)
                                      : memberOf(to, type->tag->members[part.index]),
                    part, isZeroed);
  }
}

ir::ValueId FunctionEmitter::vectorOf(const Type* type, const Initializer& initializer) {
  const TypeId laneType = lower_(type->element);
  SmallVector<ValueId, 16> constants(type->count, build_.constant(laneType, 0));
  std::vector<std::pair<uint64_t, ValueId>> computed;
  for (const Initializer& part : initializer.parts) {
    if (!part.value) continue;
    const ValueId lane = value(part.value);
    const bool isConstant = function_.constantBits(lane).has_value();
    constants[part.index] = isConstant ? lane : function_.undef(laneType);
    if (!isConstant) computed.emplace_back(part.index, lane);
  }
  ValueId vector = function_.constantVector(lower_(type), constants);
  for (const auto& [index, lane] : computed)
    vector = build_.insertElement(vector, lane, build_.constant(ir::kI32, index));
  return vector;
}

// `to` must be an object that the expression cannot see, so that a call may write straight to it.
void FunctionEmitter::evaluateInto(const Expr* expr, const Place& to) {
  if (!expr->type->isRecord()) return store(value(expr), to);
  if (expr->is(ExprKind::Conditional)) return conditionalInto(expr->as<ConditionalExpr>(), to);
  if (expr->is(ExprKind::Statements)) {
    statementsValue(expr->as<StatementsExpr>(), &to);
  } else if (expr->is(ExprKind::Call) && to.align >= expr->type->align && !to.mayAlias) {
    call(expr->as<CallExpr>(), &to);
  } else {
    copy(place(expr), to);
  }
}

}  // namespace dagcc::frontend
