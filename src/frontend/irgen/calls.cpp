// Both ends of a call: passing and receiving arguments and results, and `va_arg`.
#include <algorithm>

#include "frontend/irgen/function_emitter.h"
#include "support/bits.h"

namespace dagcc::frontend {
namespace {

using ir::Op;
using ir::Passing;

const Symbol* functionNamedBy(const Expr* callee) {
  if (!callee->is(ExprKind::AddressOf) || !operandOf(callee)->is(ExprKind::Reference))
    return nullptr;
  return operandOf(callee)->as<SymbolExpr>().symbol;
}

// Calls `visit(offset, bytes)` for accesses of 4, 2 and 1 bytes that cover `size`, less than 8.
template <class Visit>
void forEachNarrowAccess(uint64_t size, Visit visit) {
  for (uint64_t offset = 0; offset < size; offset += std::bit_floor(size - offset))
    visit(offset, std::bit_floor(size - offset));
}

}  // namespace

// The last piece may be wider than what is left of the object, and then is put together in parts.
ir::ValueId FunctionEmitter::loadPieces(const Place& from, const Passed& passed) {
  const TypeId pieces = passed.parameter.type;
  const auto read = [&](TypeId type, uint64_t offset) {
    const Pointer at = offsetBy(from, offset);
    const uint64_t align = std::min(at.align, module_.types[type].size);
    return build_.load(type, at.address, {align, from.type->holdsVolatile()});
  };
  ValueId result = function_.undef(pieces);
  for (unsigned i = 0; i < module_.types[pieces].memberCount(); ++i) {
    const TypeId piece = module_.types[pieces].member(i);
    const uint64_t start = unit_.abi.offsetOfPiece(passed, i);
    ValueId loaded;
    if (start + module_.types[piece].size <= from.type->size) {
      loaded = read(piece, start);
    } else {
      forEachNarrowAccess(from.type->size - start, [&](uint64_t offset, uint64_t bytes) {
        ValueId part = resize(read(module_.types.integer(bytes * 8), start + offset), piece, false);
        if (loaded) part = build_.binary(Op::Shl, part, build_.constant(piece, offset * 8));
        loaded = loaded ? build_.binary(Op::Or, loaded, part) : part;
      });
    }
    if (loaded) result = build_.insertValue(result, loaded, i);
  }
  return result;
}

void FunctionEmitter::storePieces(ValueId pieces, const Passed& passed, const Place& to) {
  const auto write = [&](ValueId part, uint64_t offset) {
    const Pointer at = offsetBy(to, offset);
    const uint64_t align = std::min(at.align, function_.typeOf(part).size);
    build_.store(part, at.address, {align, to.type->holdsVolatile()});
  };
  for (unsigned i = 0; i < function_.typeOf(pieces).memberCount(); ++i) {
    const uint64_t start = unit_.abi.offsetOfPiece(passed, i);
    const ValueId piece = build_.extractValue(pieces, i);
    if (start + function_.typeOf(piece).size <= to.type->size) {
      write(piece, start);
      continue;
    }
    forEachNarrowAccess(to.type->size - start, [&](uint64_t offset, uint64_t bytes) {
      const ValueId amount = build_.constant(typeOf(piece), offset * 8);
      const ValueId part = offset == 0 ? piece : build_.binary(Op::LShr, piece, amount);
      write(resize(part, module_.types.integer(bytes * 8), false), start + offset);
    });
  }
}

// A struct where it is, or any other value in a temporary.
Place FunctionEmitter::inMemory(const Expr* expr) {
  if (expr->type->isRecord()) return place(expr);
  const Place held = temporary(expr->type);
  evaluateInto(expr, held);
  return held;
}

void FunctionEmitter::receiveParameters() {
  CallPlan plan = unit_.abi.plan(body_.type, {}, symbol_.loc);
  result_ = plan.result;
  if (result_.kind == Passing::Indirect)
    resultAddress_ = function_.addArgument(ir::kPtr, module_.names.intern("result"), symbol_.loc);
  bool hasRestrict = false;
  for (size_t i = 0; i < plan.arguments.size(); ++i) {
    const Symbol& parameter = *body_.parameters[i];
    Passed& passed = plan.arguments[i];
    if (passed.isOmitted()) continue;
    passed.parameter.isNoAlias = parameter.type->has(kRestrict);
    hasRestrict |= passed.parameter.isNoAlias;
    build_.loc = parameter.loc;
    const ValueId given =
        function_.addArgument(passed.parameter.type, parameter.name, parameter.loc);
    if (passed.kind == Passing::Direct) {
      store(convert(given, body_.type->parameters[i], parameter.type), variable(parameter));
    } else if (passed.kind == Passing::Pieces) {
      storePieces(given, passed, variable(parameter));
    } else {
      // The argument area is aligned no more than the stack is.
      const uint64_t align = std::min<uint64_t>(
          passed.kind == Passing::ByValue ? passed.parameter.align : parameter.type->align,
          module_.target.wordBytes);
      if (align >= parameter.align()) {
        setAddress(parameter, given);
      } else {
        copy({{given, align}, parameter.type}, variable(parameter));
      }
    }
  }
  if (hasRestrict) global_.signature = unit_.abi.signature(body_.type, plan);
}

// Without a result, this is also what happens at the closing brace.
void FunctionEmitter::returnFrom(const Expr* result) {
  const SourceLoc loc = build_.loc;
  const Type* type = body_.type->element;
  const TypeId returned = resultAddress_ ? ir::kVoid : result_.parameter.type;
  ValueId given;
  if (!result) {
    // C17 5.1.2.2.3. Any other function's result is then undefined, but only if it is used.
    const bool isMain = module_.names[symbol_.name] == "main" && type->isInteger();
    if (returned != ir::kVoid)
      given = isMain ? build_.constant(returned, 0) : function_.undef(returned);
  } else if (resultAddress_) {
    evaluateInto(result, {{resultAddress_, type->align}, type->unqualified});
  } else if (result_.isOmitted()) {
    effects(result);
  } else {
    given = argument(result, result_);
  }
  runCleanupsBeyond(nullptr);
  build_.loc = loc;
  if (isLive_) build_.ret(given);
  isLive_ = false;
}

ir::ValueId FunctionEmitter::argument(const Expr* expr, const Passed& passed) {
  if (passed.kind == Passing::Direct) return value(expr);
  if (passed.kind == Passing::Pieces) return loadPieces(inMemory(expr), passed);
  if (passed.kind == Passing::ByValue) {
    const Place from = inMemory(expr);
    if (from.align >= passed.parameter.align && !from.type->holdsVolatile()) return from.address;
    Place aligned = temporary(expr->type);
    aligned.align = std::max<uint64_t>(aligned.align, passed.parameter.align);
    function_[aligned.address].alignLog2 = floorLog2(aligned.align);
    copy(from, aligned);
    return aligned.address;
  }
  const Place own = temporary(expr->type);
  evaluateInto(expr, own);
  if (passed.kind == Passing::Indirect) return own.address;
  return pairOf(passed.parameter.type, own.address, elementOf(own, 1).address);
}

// Calls a routine of the run-time library, which takes these values of the IR as they are.
ir::ValueId FunctionEmitter::callRoutine(std::string_view name, TypeId result,
                                         std::span<const ValueId> arguments) {
  ir::Signature shape{.result = {result}, .namedCount = static_cast<uint32_t>(arguments.size())};
  for (const ValueId argument : arguments) shape.parameters.push_back({typeOf(argument)});
  const ir::SignatureId signature = module_.signature(shape);
  return build_.call(module_, signature, function_.global(unit_.routine(name, signature)),
                     arguments);
}

// A struct result goes to `resultPlace`; any other is returned.
ir::ValueId FunctionEmitter::call(const CallExpr& expr, const Place* resultPlace) {
  const Type* type = expr.callee->type->element;
  const CallPlan plan =
      unit_.abi.plan(type, expr.arguments.subspan(type->parameters.size()), expr.loc);
  const Symbol* named = functionNamedBy(expr.callee);
  const ValueId callee = named ? function_.global(unit_.callee(*named)) : value(expr.callee);
  Place result;
  if (plan.result.kind != Passing::Direct)
    result = resultPlace ? *resultPlace : temporary(expr.type);

  SmallVector<ValueId, 8> arguments;
  if (plan.result.kind == Passing::Indirect) arguments.push_back(result.address);
  for (size_t i = 0; i < expr.arguments.size(); ++i) {
    if (plan.arguments[i].isOmitted()) {
      effects(expr.arguments[i]);
    } else {
      // The library's functions are operations too, which passes know how to fold.
      const ValueId given = argument(expr.arguments[i], plan.arguments[i]);
      arguments.push_back(expr.arguments[i]->type->isFloating() ? pinned(given) : given);
    }
  }
  build_.loc = expr.loc;
  const ValueId returned = build_.call(module_, unit_.abi.signature(type, plan), callee, arguments);
  const ir::AttributeSet attributes = named ? named->attributes : 0;
  if (cleanup_ && unit_.options.exceptions && (attributes & ir::kNoUnwind) == 0)
    addLandingPad(returned);
  if (attributes & ir::kNoReturn) abandonBlock();
  if (plan.result.kind == Passing::Direct)
    return expr.type->isFloating() ? pinned(returned) : returned;
  if (plan.result.kind == Passing::Pieces && !plan.result.isOmitted())
    storePieces(returned, plan.result, result);
  return resultPlace ? ValueId() : load(result);
}

Place FunctionEmitter::variadicArgument(const BuiltinExpr& expr) {
  const Type* type = expr.type->unqualified;
  const Passed passed =
      unit_.abi.classify({module_.target, true}, type, ir::AbiRole::Unnamed, expr.loc);
  const Place list{pointer(expr.arguments[0]), expr.arguments[0]->type->element};
  build_.loc = expr.loc;
  if (passed.isOmitted()) return temporary(type);
  // The parts of a complex number may be two arguments, which need not be saved side by side.
  const bool isSplit = type->isComplex() &&
                       module_.target.vaList == ir::VaListStyle::BaseAndOffset &&
                       function_.types()[passed.parameter.type].count == 2;
  if (!isSplit) return stepOver(list, type, passed);
  const Passed part{passed.kind == Passing::IndirectPieces ? Passing::Indirect : Passing::Direct,
                    {module_.types[passed.parameter.type].element}};
  const Place whole = temporary(type);
  for (const uint64_t i : {0, 1})
    store(load(stepOver(list, type->element, part)), elementOf(whole, i));
  return whole;
}

// Advances the list, and gives the place of the argument that it stepped over.
Place FunctionEmitter::stepOver(const Place& list, const Type* type, const Passed& passed) {
  const ir::TargetInfo& target = module_.target;
  const Type* listType = list.type;
  const auto [slotBytes, slotAlign] = variadicSlotOf(module_, passed.parameter);
  const Place first = listType->isPointer() ? list : memberOf(list, listType->tag->members[0]);
  Pointer slot{load(first), target.wordBytes, true};

  if (target.vaList != ir::VaListStyle::BaseAndOffset) {
    if (slotAlign > target.wordBytes) {
      slot.align = 2 * target.wordBytes;
      const ValueId number = build_.cast(Op::PtrToInt, slot.address, word_);
      const ValueId gap = build_.binary(Op::And, number, word(target.wordBytes));
      slot.address = build_.ptrAdd(slot.address, gap);
    }
    store(offsetBy(slot, slotBytes).address, first);
  } else {
    const Place counter = memberOf(list, listType->tag->members[1]);
    ValueId offset = load(counter);
    store(build_.binary(Op::Add, offset, build_.constant(ir::kI32, slotBytes)), counter);
    if (type->isFloating() && passed.kind == Passing::Direct) {
      const ValueId saveBytes = build_.constant(ir::kI32, target.floatSaveBytes);
      const ValueId wasInRegister = build_.compare(ir::Predicate::SLt, offset, saveBytes);
      offset = build_.select(wasInRegister, build_.binary(Op::Sub, offset, saveBytes), offset);
    }
    slot.address = build_.ptrAdd(slot.address, resize(offset, word_, true), 0);
  }
  if (passed.kind == Passing::Indirect)
    slot = {build_.load(ir::kPtr, slot.address, {slot.align}), type->align, true};
  return {slot, type};
}

}  // namespace dagcc::frontend
