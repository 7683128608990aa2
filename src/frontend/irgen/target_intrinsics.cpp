// Evaluates the arguments of one of the target's intrinsics, and has the target expand it.
#include "ir/target_intrinsics.h"

#include "frontend/irgen/function_emitter.h"

namespace dagcc::frontend {

SmallVector<ir::ValueId> FunctionEmitter::targetIntrinsic(const BuiltinExpr& expr) {
  SmallVector<ValueId, 8> arguments;
  for (const Expr* argument : expr.arguments.subspan(1)) {
    if (!argument->type->isRecord()) {
      arguments.push_back(value(argument));
      continue;
    }
    const Place array = memberOf(place(argument), argument->type->tag->members[0]);
    for (uint64_t i = 0; i < array.type->count; ++i) arguments.push_back(load(elementOf(array, i)));
  }
  build_.loc = expr.loc;
  const std::string_view name = expr.arguments[0]->as<StringExpr>().bytes;
  const size_t firstNew = function_.valueCount();
  SmallVector<ValueId> results = module_.target.intrinsics->expand(name.substr(0, name.size() - 1),
                                                                   module_, build_, arguments);
  for (size_t i = firstNew; options_.fastMath && i < function_.valueCount(); ++i) {
    if (function_[ValueId(i)].op == ir::Op::FCmp) function_[ValueId(i)].flags = ir::kFastMath;
  }
  return results;
}

Place FunctionEmitter::tupleFromIntrinsic(const BuiltinExpr& expr) {
  const SmallVector<ValueId> elements = targetIntrinsic(expr);
  const Place tuple = temporary(expr.type);
  const Place array = memberOf(tuple, expr.type->tag->members[0]);
  for (size_t i = 0; i < elements.size(); ++i) store(elements[i], elementOf(array, i));
  return tuple;
}

}  // namespace dagcc::frontend
