#include "frontend/irgen/abi.h"

#include <algorithm>

namespace dagcc::frontend {
namespace {

using ir::AbiRole;
using ir::Passing;

ir::Shape shapeOf(const Type* type) {
  if (type->isVector() && type->count == 1) return {false, 8, static_cast<unsigned>(type->size)};
  return {type->lane()->isFloating(), type->lane()->bits(),
          static_cast<unsigned>(type->isVector() ? type->count : 1)};
}

bool isTooLargeToFlatten(const ir::AbiAggregate& aggregate) {
  return aggregate.size > ir::AbiAggregate::kMostFlattenedBytes && aggregate.fields.size() > 2;
}

// `field` says where `type` lies, and what is around it.
void flatten(const Type* type, ir::AbiField field, ir::AbiAggregate& into) {
  const uint64_t start = field.offset;
  field.isInComplex = field.isInComplex || type->isComplex();
  into.hasEmptyArrayOrUnion |= type->size == 0 && !type->is(TypeKind::Struct);
  if ((type->isArray() || type->isComplex()) && type->count > 0) {
    const uint64_t count = type->size == 0 ? 1 : type->count;
    for (uint64_t i = 0; i < count && !isTooLargeToFlatten(into); ++i) {
      field.offset = start + i * type->element->size;
      flatten(type->element, field, into);
    }
  } else if (type->isRecord()) {
    const bool isUnion = type->is(TypeKind::Union);
    field.isInUnion |= isUnion;
    field.recordAlign = std::min(field.recordAlign, type->align);
    uint64_t filled = 0;
    for (const Member& member : type->tag->members) {
      // GCC overlooks a bit-field of no width in a struct, but not in a union.
      if (member.isBitField && member.width == 0 && !isUnion) continue;
      if (isTooLargeToFlatten(into)) return;
      field.offset = start + member.offset;
      flatten(member.type, field, into);
      if (member.isBitField)
        into.fields.back().shape.laneBits = std::bit_ceil(std::max<unsigned>(member.width, 8));
      filled = isUnion ? std::max(filled, member.type->size) : filled + member.type->size;
    }
    into.hasPadding |= filled < type->size;
  } else {
    if (!type->isArray()) field.shape = shapeOf(type);
    field.isPointer = type->isPointer();
    into.fields.push_back(field);
  }
}

ir::Extension extensionOf(const Type* type) {
  if (!type->isInteger() || type->size >= 4) return ir::Extension::None;
  return type->isSigned ? ir::Extension::Sign : ir::Extension::Zero;
}

bool isAggregate(const Type* type) {
  return type->isRecord() || type->isVector() || type->isPair();
}

ir::AbiAggregate describeAggregate(const Type* type) {
  ir::AbiAggregate aggregate{.size = type->size,
                             .declaredAlign = type->align,
                             .isVector = type->isVector(),
                             .isComplex = type->isComplex()};
  if (type->isPair()) aggregate.align = type->isComplex() ? type->element->size : type->size;
  if (type->isRecord()) {
    aggregate.align = type->tag->memberAlign;
    for (const Member& member : type->tag->members) {
      if (member.isBitField)
        aggregate.bitFieldAlign = std::max(aggregate.bitFieldAlign, member.type->align);
    }
  }
  flatten(type, {}, aggregate);
  if (isTooLargeToFlatten(aggregate)) aggregate.fields.clear();
  return aggregate;
}

}  // namespace

ir::TypeId Abi::typeOf(ir::Shape shape) {
  const ir::TypeId lane = !shape.isFloat         ? module_.types.integer(shape.laneBits)
                          : shape.laneBits == 32 ? ir::kF32
                                                 : ir::kF64;
  return shape.lanes > 1 ? module_.types.vector(lane, shape.lanes) : lane;
}

Passed Abi::classify(const ir::AbiClassifier& classifier, const Type* type, AbiRole role,
                     SourceLoc loc) {
  if (!isAggregate(type))
    return {.parameter = {.type = lower_(type), .extension = extensionOf(type)}};
  // Only a function that is never called can have such a parameter.
  if (!type->isComplete) return {Passing::Pieces};

  ir::AbiAggregate abi = describeAggregate(type);
  if (abi.isVector) abi.align = module_.types[lower_(type)].align;
  const Passing passing = classifier.coerce(abi, role);
  Passed passed{passing.kind, {.type = ir::kPtr}};
  ir::Parameter& parameter = passed.parameter;
  const auto align = static_cast<uint32_t>(type->align);
  switch (passing.kind) {
    case Passing::Refused:
      diagnostics_.fatal(loc, "passing {} through '...' is not supported on {}",
                         quote(type, module_.names), module_.target.name);
    case Passing::Direct: parameter.type = lower_(type); break;
    case Passing::Pieces:
      parameter.type =
          passing.count ? module_.types.array(typeOf(passing.piece), passing.count) : ir::kVoid;
      if (role != AbiRole::Result) parameter.stackAlign = passing.align;
      break;
    case Passing::Fields: {
      SmallVector<ir::TypeId> types;
      for (unsigned i = 0; i < passing.count; ++i) {
        types.push_back(typeOf(passing.fields[i].shape));
        passed.fieldOffsets[i] = passing.fields[i].offset;
      }
      passed.kind = Passing::Pieces;
      parameter.type = module_.types.literalStruct(types);
      break;
    }
    case Passing::ByValue:
      parameter = {.type = ir::kPtr,
                   .byValue = lower_(type),
                   .align = passing.align != 0 ? passing.align : static_cast<uint32_t>(abi.align)};
      break;
    case Passing::IndirectPieces: parameter.type = module_.types.array(ir::kPtr, 2); break;
    case Passing::Indirect:
      if (role == AbiRole::Result)
        parameter = {.type = ir::kPtr, .structReturn = lower_(type), .align = align};
      break;
  }
  return passed;
}

CallPlan Abi::plan(const Type* function, ExprList extra, SourceLoc loc) {
  ir::AbiClassifier classifier(module_.target, function->isVariadic);
  CallPlan plan{classify(classifier, function->element, AbiRole::Result, loc)};
  if (plan.result.kind == Passing::Indirect)
    classifier.skip(module_.types, plan.result.parameter, AbiRole::Named);
  const auto add = [&](const Type* type, AbiRole role, SourceLoc at) {
    plan.arguments.push_back(classify(classifier, type, role, at));
    classifier.skip(module_.types, plan.arguments.back().parameter, role);
  };
  for (const Type* parameter : function->parameters) add(parameter, AbiRole::Named, loc);
  for (const Expr* argument : extra)
    add(argument->type, function->isVariadic ? AbiRole::Unnamed : AbiRole::Named, argument->loc);
  return plan;
}

uint64_t Abi::offsetOfPiece(const Passed& passed, unsigned i) const {
  const ir::TypeId pieces = passed.parameter.type;
  return module_.types[pieces].kind == ir::TypeKind::Struct ? passed.fieldOffsets[i]
                                                            : module_.types.memberOffset(pieces, i);
}

ir::SignatureId Abi::signature(const Type* function, const CallPlan& plan) {
  const bool returnsInMemory = plan.result.kind == Passing::Indirect;
  scratch_.result = returnsInMemory ? ir::Parameter() : plan.result.parameter;
  scratch_.isVariadic = function->isVariadic;
  scratch_.parameters.assign(returnsInMemory ? 1 : 0, plan.result.parameter);
  scratch_.namedCount = scratch_.parameters.size();
  for (size_t i = 0; i < plan.arguments.size(); ++i) {
    if (plan.arguments[i].isOmitted()) continue;
    scratch_.parameters.push_back(plan.arguments[i].parameter);
    if (!function->isVariadic || i < function->parameters.size()) ++scratch_.namedCount;
  }
  return module_.signature(scratch_);
}

}  // namespace dagcc::frontend
