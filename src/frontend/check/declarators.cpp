// Type derivation (C17 6.7.6): applies a declarator to the type of the declaration specifiers,
// giving the type of the declared name.
#include "frontend/check/checker.h"
#include "frontend/check/fold.h"
#include "support/bits.h"
#include "support/small_vector.h"

namespace dagcc::frontend {
namespace {

constexpr uint64_t kLargestAlign = uint64_t{1} << 28;
constexpr uint64_t kMostLanes = 1024;
constexpr uint64_t kDeepestType = 2000;
constexpr uint64_t kMostTypeParts = uint64_t{1} << 20;

const Type* resized(Checker& checker, const Type* type, unsigned bytes, SourceLoc loc) {
  TypeTable& types = checker.types;
  if (type->isInteger() && bytes <= 2 * checker.unit.target.wordBytes)
    return types.integer(bytes, type->isSigned);
  for (const TypeKind kind : {TypeKind::Float, TypeKind::Double, TypeKind::LongDouble}) {
    if (type->isFloating() && types[kind]->size == bytes) return types[kind];
  }
  return checker.fail(loc, "this 'mode' does not apply to {}", checker.show(type))->type;
}

const Type* vectorized(Checker& checker, const Type* lane, uint64_t bytes, SourceLoc loc) {
  if (!lane->isArithmetic() || lane->is(TypeKind::Bool) || lane->isWide())
    return checker.fail(loc, "cannot make a vector of {}", checker.show(lane))->type;
  if (bytes % lane->size != 0)
    return checker.fail(loc, "{} bytes are not a whole number of {}", bytes, checker.show(lane))
        ->type;
  const uint64_t lanes = bytes / lane->size;
  if (!isPowerOfTwo(lanes) || lanes > kMostLanes)
    return checker
        .fail(loc, "vectors of {} lanes are not supported: use a power of two up to {}", lanes,
              kMostLanes)
        ->type;
  return checker.types.vectorOf(lane, lanes);
}

// These attributes apply to the type of the declaration specifiers, wherever they are written.
const Type* applyAttributes(Checker& checker, const Type* type, const Declarator& declarator,
                            DeclaratorRole role) {
  const Attributes& attributes = declarator.attributes;
  const uint8_t qualifiers = type->qualifiers;
  if (attributes.modeBytes && !type->isError())
    type = resized(checker, type, attributes.modeBytes, declarator.loc);
  if (attributes.vectorBytes && !type->isError())
    type = vectorized(checker, type, attributes.vectorBytes, declarator.loc);
  if (attributes.mayAlias) type = checker.types.aliasing(type);
  if (attributes.align && role == DeclaratorRole::TypeName)
    type = checker.types.aligned(type, attributes.align);
  return checker.types.qualified(type, qualifiers);
}

const Type* variableArray(Checker& checker, const Type* element, const Expr* count, SourceLoc loc) {
  if (!checker.currentFunction() && checker.prototypeDepth == 0)
    return checker.fail(loc, "the size of an array at file scope must be a constant")->type;
  checker.diagnostics.warning(Warning::Vla, loc, "this array has a variable length");
  const Symbol* length = checker.newSymbol(
      SymbolKind::Variable, checker.unit.names.intern("vla.length"), loc, checker.types.sizeType());
  if (count)
    checker.pendingVlaSizes.push_back(checker.assign(checker.reference(length, loc), count, loc));
  return checker.types.variableLengthArrayOf(element, length);
}

const Type* deriveArray(Checker& checker, const Type* element, const Derivation& step) {
  if (!element->isComplete)
    return checker
        .fail(step.loc, "an array cannot have elements of {} type {}",
              element->isFunction() ? "function" : "incomplete", checker.show(element))
        ->type;
  if (element->size % element->align != 0)
    return checker
        .fail(step.loc, "the size of {} is not a multiple of its alignment", checker.show(element))
        ->type;
  if (step.isStar && checker.prototypeDepth == 0)
    return checker.fail(step.loc, "'[*]' is allowed only in a prototype")->type;
  if (step.isStar) return variableArray(checker, element, nullptr, step.loc);
  if (!step.count) return checker.types.incompleteArrayOf(element);

  const Expr* count = checker.toRvalue(step.count);
  if (count->type->isWide() && count->type->isInteger())
    count = checker.convert(count, checker.types.ptrdiffType());
  if (count->isError()) return count->type;
  if (!count->type->isInteger())
    return checker
        .fail(count->loc, "the size of an array must be an integer, not {}",
              checker.show(count->type))
        ->type;
  // Like Clang, treat `const int n = 4` as a constant, except under -pedantic-errors.
  const bool mayFold = asConstant(count) || !checker.options.pedanticErrors;
  const std::optional<StaticValue> known = mayFold ? evaluate(count) : std::nullopt;
  if (!known || known->base) return variableArray(checker, element, count, count->loc);
  if (count->type->isSigned && static_cast<int64_t>(known->bits) < 0)
    return checker.fail(count->loc, "the size of an array cannot be negative")->type;
  if (known->bits > checker.largestObjectSize() / std::max<uint64_t>(element->size, 1))
    return checker.fail(count->loc, "an array of {} elements is too large", known->bits)->type;
  if (known->bits == 0) checker.extension(count->loc, "an array of size zero");
  return checker.types.arrayOf(element, known->bits);
}

const Type* deriveFunction(Checker& checker, const Type* result, const Derivation& step) {
  if (result->isArray() || result->isFunction())
    return checker.fail(step.loc, "a function cannot return {}", checker.show(result))->type;
  const ParameterList& list = *step.parameters;
  if (!list.hasPrototype) return checker.types.unprototypedFunction(result);
  SmallVector<const Type*, 8> parameters;
  for (const Symbol* parameter : list.parameters)
    parameters.push_back(parameter->type->unqualified);
  return checker.types.function(result, parameters, list.isVariadic);
}

}  // namespace

void Checker::checkComplexity(const Type* type, SourceLoc loc) {
  if (type->depth > kDeepestType)
    diagnostics.fatal(loc, "this type is nested more than {} levels deep", kDeepestType);
  if (type->partCount > kMostTypeParts)
    diagnostics.fatal(loc, "written out in full, this type has more than {} parts", kMostTypeParts);
}

const Type* Checker::derive(const Type* base, std::span<const Derivation> steps,
                            const Declarator& declarator, DeclaratorRole role) {
  const Type* type = applyAttributes(*this, base, declarator, role);
  for (size_t i = steps.size(); i-- > 0 && !type->isError();) {
    const Derivation& step = steps[i];
    if (step.kind == TypeKind::Pointer) {
      type = qualify(types.pointerTo(type), step.qualifiers, step.loc);
    } else if (step.kind == TypeKind::Function) {
      type = deriveFunction(*this, type, step);
    } else {
      if ((step.qualifiers || step.isStatic) && (i != 0 || role != DeclaratorRole::Parameter))
        diagnostics.error(step.loc, "only an array parameter may have qualifiers in its brackets");
      type = deriveArray(*this, type, step);
    }
    checkComplexity(type, step.loc);
  }
  if (role != DeclaratorRole::Parameter) return type;
  // Parameters of array and function type are adjusted to pointers (C17 6.7.6.3p7 and p8).
  if (type->isFunction()) return types.pointerTo(type);
  if (!type->isArray()) return type;
  return types.qualified(types.pointerTo(type->element), steps.empty() ? 0 : steps[0].qualifiers);
}

const Type* Checker::qualify(const Type* type, uint8_t qualifiers, SourceLoc loc) {
  const Type* inner = type->innermost();
  if ((qualifiers & kRestrict) && !inner->isError() &&
      (!inner->isPointer() || inner->element->isFunction()))
    diagnostics.error(loc, "'restrict' needs a pointer to an object, not {}", show(type));
  if ((qualifiers & kAtomic) && (type->isArray() || type->isFunction()))
    return fail(loc, "'_Atomic' cannot apply to {}", show(type))->type;
  return types.qualified(type, qualifiers);
}

uint64_t Checker::alignment(const Expr* bytes) {
  const ConstantExpr* align = integerConstant(bytes, "an alignment");
  if (!align || align->bits == 0) return 0;
  if (isPowerOfTwo(align->bits) && align->bits <= kLargestAlign) return align->bits;
  diagnostics.error(bytes->loc, "an alignment must be a power of two up to {}", kLargestAlign);
  return 0;
}

// The difference of two pointers into an object must fit in ptrdiff_t.
uint64_t Checker::largestObjectSize() const { return lowBits(unit.target.wordBytes * 8 - 1); }

}  // namespace dagcc::frontend
