// Checks a call of one of the target's intrinsics. See ir/target_intrinsics.h.
#include "ir/target_intrinsics.h"

#include "frontend/check/checker.h"

namespace dagcc::frontend {
namespace {

using ir::IntrinsicParameter;

const Type* typeNamed(Checker& checker, std::string_view name, SourceLoc loc) {
  if (name.empty()) return checker.types[TypeKind::Void];
  const Symbol* symbol = checker.symbols.find(checker.unit.names.intern(name));
  if (symbol && symbol->is(SymbolKind::Typedef)) return symbol->type;
  return checker.fail(loc, "this intrinsic needs the type '{}' from its header", name)->type;
}

const Expr* constantArgument(Checker& checker, const Expr* argument,
                             const IntrinsicParameter& parameter, Purpose purpose) {
  const std::string what =
      fmt::format("the {} of '{}'", parameter.kind == IntrinsicParameter::Lane ? "lane" : "count",
                  checker.show(purpose.callee));
  const ConstantExpr* given = checker.integerConstant(argument, what);
  if (!given) return checker.poison(argument->loc);
  const auto number = static_cast<int64_t>(given->bits);
  if (number < parameter.least || number > parameter.most)
    return checker.fail(argument->loc, "{} must be from {} to {}, not {}", what, parameter.least,
                        parameter.most, number);
  return checker.integer(static_cast<int>(number), argument->loc);
}

const Expr* checkArgument(Checker& checker, const Expr* argument,
                          const IntrinsicParameter& parameter, Purpose purpose) {
  if (parameter.kind >= IntrinsicParameter::Lane)
    return constantArgument(checker, argument, parameter, purpose);
  const Type* type = typeNamed(checker, parameter.type, argument->loc);
  if (parameter.kind == IntrinsicParameter::ConstPointer)
    type = checker.types.qualified(type, kConst);
  if (parameter.kind != IntrinsicParameter::Value) type = checker.types.pointerTo(type);
  return checker.convertAsIfAssigned(argument, type, purpose);
}

}  // namespace

// A program may define a function of such a name itself, as many do for those that ARMv7 lacks.
bool Checker::isTargetIntrinsic(Name name) const {
  const ir::TargetIntrinsics* known = unit.target.intrinsics;
  return hasTargetIntrinsics && !symbols.find(name) &&
         (known->prototypeOf(show(name)) || !known->missingFeature(show(name)).empty());
}

const Expr* Checker::targetIntrinsicCall(Name name, ExprList arguments, SourceLoc loc) {
  const ir::TargetIntrinsics& known = *unit.target.intrinsics;
  const std::optional<ir::IntrinsicPrototype> prototype = known.prototypeOf(show(name));
  if (!prototype)
    return fail(loc, "'{}' is not supported: it needs {}", show(name),
                known.missingFeature(show(name)));
  const size_t wanted = prototype->parameters.size();
  if (arguments.size() != wanted)
    return fail(loc, "'{}' takes {} argument{}, but this call passes {}", show(name), wanted,
                wanted == 1 ? "" : "s", arguments.size());
  SmallVector<const Expr*, 8> checked{string(show(name), loc)};
  for (size_t i = 0; i < wanted; ++i) {
    checked.push_back(checkArgument(*this, arguments[i], prototype->parameters[i],
                                    {Purpose::Passing, i + 1, name}));
  }
  return builtin(Primitive::TargetIntrinsic, typeNamed(*this, prototype->result, loc), checked,
                 loc);
}

}  // namespace dagcc::frontend
