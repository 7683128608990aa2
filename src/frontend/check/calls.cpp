// Semantic analysis of function calls (C17 6.5.2.2), and of the builtins that take a type.
#include "frontend/check/checker.h"
#include "frontend/check/fold.h"
#include "frontend/warn/warn.h"
#include "support/small_vector.h"

namespace dagcc::frontend {
namespace {

const Symbol* functionNamedBy(const Expr* callee) {
  return callee->is(ExprKind::Reference) ? callee->as<SymbolExpr>().symbol : nullptr;
}

// The default argument promotions, for an argument that has no corresponding parameter.
const Expr* promoteArgument(Checker& checker, const Expr* argument) {
  argument = checker.promote(argument);
  if (argument->type->isVoid()) return checker.fail(argument->loc, "an argument cannot be void");
  if (argument->type->hasVariableSize) return checker.passVariableRecord(argument);
  if (argument->type->variant == Variant::Float32)
    return checker.fail(argument->loc,
                        "passing '_Float32' without a parameter of that type is not supported");
  return checker.convert(argument, checker.types.defaultArgumentPromotion(argument->type));
}

const Expr* convertArgument(Checker& checker, const Expr* argument, const Type* to,
                            Purpose purpose) {
  argument = checker.toRvalue(argument);
  const Type* from = argument->type;
  if (to->isRecord() && to->tag->isTransparent && !from->isRecord()) {
    const std::vector<Member>& members = to->tag->members;
    const auto match = std::ranges::find_if(members, [&](const Member& member) {
      return from->isPointer() && areCompatibleUnqualified(from->element, member.type->element);
    });
    const Type* chosen = (match == members.end() ? members.front() : *match).type;
    return checker.cast(to, checker.convertAsIfAssigned(argument, chosen, purpose), argument->loc);
  }
  return checker.convertAsIfAssigned(argument, to, purpose);
}

bool isArgumentPack(const Expr* expr) {
  return expr->is(ExprKind::Builtin) && expr->as<BuiltinExpr>().builtin == Primitive::ArgumentPack;
}

void reportArgumentCount(Checker& checker, const Symbol* named, const Type* function, size_t given,
                         SourceLoc loc) {
  const size_t wanted = function->parameters.size();
  checker.diagnostics.error(loc, "{} takes {}{} argument{}, but this call passes {}",
                            named ? fmt::format("'{}'", checker.show(named->name)) : "the function",
                            function->isVariadic ? "at least " : "", wanted, wanted == 1 ? "" : "s",
                            given);
  if (named && !named->isImplicit)
    checker.diagnostics.note(named->loc, "'{}' is declared here", checker.show(named->name));
}

// Whether this library function is declared with the types that its IR operation needs.
bool fitsOperation(Checker& checker, const Symbol& named, const Type* function) {
  if (named.builtin == Primitive::None || named.isDefined || named.assemblyName) return false;
  if (named.builtin == Primitive::SquareRoot && checker.context.code.mathErrno) return false;
  const Type* real = checker.libraryType(checker.show(named.name));
  const auto areAlike = [](const Type* a, const Type* b) {
    return a->kind == b->kind || (a->isInteger() && b->isInteger() && a->size == b->size);
  };
  return function->hasPrototype && areAlike(function->element, real->element) &&
         std::ranges::equal(function->parameters, real->parameters, areAlike);
}

}  // namespace

const Expr* Checker::call(const Expr* callee, ExprList arguments, SourceLoc loc,
                          SourceLoc closeLoc) {
  const Symbol* named = functionNamedBy(callee);
  callee = toRvalue(callee);
  if (callee->isError()) return callee;
  if (!callee->type->isPointer() || !callee->type->element->isFunction())
    return fail(loc, "cannot call a value of type {}: it is not a function", show(callee->type));
  const Type* function = callee->type->element;
  const size_t wanted = function->parameters.size();
  const bool takesMore = function->isVariadic || !function->hasPrototype;
  if (arguments.size() < wanted || (arguments.size() > wanted && !takesMore)) {
    reportArgumentCount(*this, named, function, arguments.size(),
                        arguments.size() < wanted ? closeLoc : arguments[wanted]->loc);
    return poison(loc);
  }

  SmallVector<const Expr*, 8> converted;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const Purpose purpose{Purpose::Passing, i + 1, named ? named->name : Name()};
    converted.push_back(i < wanted
                            ? convertArgument(*this, arguments[i], function->parameters[i], purpose)
                            : promoteArgument(*this, arguments[i]));
  }
  for (const Expr* argument : converted) {
    const bool isLastOfMore =
        argument == converted.back() && function->isVariadic && converted.size() > wanted;
    if (isArgumentPack(argument) && !isLastOfMore)
      return fail(argument->loc,
                  "'__builtin_va_arg_pack' must come last among the arguments for '...'");
  }
  const auto isOn = [&](Warning warning) { return diagnostics.warningSettings().isOn(warning); };
  if (named && function->isVariadic && (converted.empty() || !isArgumentPack(converted.back())) &&
      (isOn(Warning::Format) || isOn(Warning::FormatSecurity) || isOn(Warning::FormatNonliteral)))
    warnOfFormat(*named, converted, unit, diagnostics);
  const Type* result = function->element->unqualified;
  if (!result->isComplete && !result->isVoid())
    return fail(loc, "cannot call a function that returns incomplete type {}", show(result));
  if (named && fitsOperation(*this, *named, function))
    return builtin(named->builtin, result, converted, loc);
  return make<CallExpr>(Expr{.kind = ExprKind::Call, .loc = loc, .type = result}, callee,
                        unit.arena.copy(ExprList(converted)));
}

const Expr* Checker::runtimeCall(std::string_view name, const Type* result, ExprList arguments,
                                 SourceLoc loc) {
  if (std::ranges::any_of(arguments, &Expr::isError)) return poison(loc);
  SmallVector<const Type*> parameters;
  for (const Expr* argument : arguments) parameters.push_back(argument->type);
  const Type* type = types.function(result, parameters, false);
  const Symbol* routine =
      declareBuiltin(unit.names.intern(fmt::format("{}{}", kBuiltinPrefix, name)), type, loc);
  return make<CallExpr>(
      Expr{.kind = ExprKind::Call, .loc = loc, .type = result},
      makeUnary(ExprKind::AddressOf, types.pointerTo(type), reference(routine, loc), loc),
      unit.arena.copy(arguments));
}

const Expr* Checker::builtin(Primitive which, const Type* type, ExprList arguments, SourceLoc loc,
                             Operator op) {
  if (std::ranges::any_of(arguments, &Expr::isError)) return poison(loc);
  if (const ConstantExpr* known = arguments.size() == 1 ? asConstant(arguments[0]) : nullptr) {
    if (which == Primitive::IsConstant) return integer(1, loc);
    if (const std::optional<uint64_t> bits = foldBuiltin(which, type, known->bits))
      return constant(type, *bits, loc);
  }
  return make<BuiltinExpr>(Expr{.kind = ExprKind::Builtin, .op = op, .loc = loc, .type = type},
                           which, unit.arena.copy(arguments));
}

const Expr* Checker::vaListAddress(const Expr* list) {
  if (list->isError()) return list;
  if (!areCompatibleUnqualified(list->type, vaList_))
    return fail(list->loc, "expected a 'va_list', not {}", show(list->type));
  return addressOf(list, list->loc);
}

const Expr* Checker::vaArg(const Expr* list, const Type* type, SourceLoc loc) {
  if (type->isRecord() && type->hasVariableSize)
    return toRvalue(dereference(vaArg(list, types.pointerTo(type), loc), loc));
  if (type->isError()) return poison(loc);
  if (!type->isComplete || type->isArray())
    return fail(loc, "'va_arg' cannot read a value of type {}", show(type));
  const Type* passed = types.defaultArgumentPromotion(type);
  if (passed->kind != type->kind) {
    diagnostics.warning(loc,
                        "{} is passed through '...' as {}, which is what 'va_arg' should ask for",
                        show(type), show(passed));
  }
  const Expr* address = vaListAddress(list);
  return convert(builtin(Primitive::VaArg, passed, {&address, 1}, loc), type);
}

const Expr* Checker::convertVector(const Expr* vector, const Type* to, SourceLoc loc) {
  vector = toRvalue(vector);
  const Type* from = vector->type;
  if (from->isError() || to->isError()) return poison(loc);
  if (!from->isVector() || !to->isVector() || from->count != to->count)
    return fail(loc, "cannot convert {} to {} lane by lane", show(from), show(to));
  return convert(vector, to, true);
}

}  // namespace dagcc::frontend
