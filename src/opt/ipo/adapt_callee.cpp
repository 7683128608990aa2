#include "opt/ipo/adapt_callee.h"

#include "analysis/memory/effects.h"
#include "ir/builder.h"
#include "opt/utils/find_instructions.h"

namespace dagcc::ir {
namespace {

bool mayUnwind(const Module& module, const Function& function, ValueId call) {
  const GlobalId callee = directCallee(module, function, call);
  return !isAsmCall(function, call) && !(callee && module[callee].has(kNoUnwind));
}

}  // namespace

bool canForwardArguments(const Module& module, const Value& call, GlobalId callee) {
  const Signature& given = module[call.signature()];
  const Signature& wanted = module[module[callee].signature];
  const auto named = std::span(given.parameters).first(given.namedCount);
  return module[callee].has(kAlwaysInline) && given.isVariadic &&
         given.result.type == wanted.result.type &&
         std::ranges::equal(named, wanted.parameters, {}, &Parameter::type, &Parameter::type) &&
         instructionsOf(*module[callee].body, Op::VaStart).empty();
}

void forwardArguments(Module& module, const Function& caller, ValueId call, CalleeCopy& callee) {
  Function& body = callee.body;
  const Signature& given = module[caller[call].signature()];
  const auto unnamed = std::span(given.parameters).subspan(given.namedCount);
  SmallVector<ValueId, 8> pack;
  for (const Parameter& parameter : unnamed) {
    callee.signature.parameters.push_back(parameter);
    pack.push_back(body.addArgument(parameter.type));
  }
  for (const ValueId marker :
       intrinsicCalls(module, body, Intrinsic::ArgumentPack, Intrinsic::ArgumentPackLength)) {
    if (intrinsicOf(module, body, marker) == Intrinsic::ArgumentPackLength) {
      body.replace(marker, body.constant(kI32, pack.size()));
      continue;
    }
    // The front end allows the pack only as the last argument of a call with `...`.
    for (const Use use : body.uses(marker)) {
      Signature extended = module[body[use.user].signature()];
      extended.parameters.pop_back();
      extended.parameters.insert(extended.parameters.end(), unnamed.begin(), unnamed.end());
      body[use.user].payload = module.signature(extended).index;
      body.removeOperand(use.user, use.position);
      for (const ValueId argument : pack) body.addOperand(use.user, argument);
      break;
    }
    body.erase(marker);
  }
}

void forwardExceptions(Module& module, Function& caller, ValueId call, CalleeCopy& callee) {
  const Access access{module.target.wordBytes};
  const ValueId variable =
      Builder(caller, caller[caller.entry()].first).allocate(kPtr, access.align);
  Builder(caller, call).store(caller.constant(kPtr, 0), variable, access);
  caller.addOperand(call, variable);
  for (ValueId later = call; later; later = caller[later].next) {
    if (intrinsicOf(module, caller, later) != Intrinsic::LandingPad) continue;
    caller.replace(later, Builder(caller, later).load(kPtr, variable, access));
    break;
  }

  Function& body = callee.body;
  const TypeId result = callee.signature.result.type;
  callee.signature.parameters.push_back({kPtr});
  const ValueId parameter = body.addArgument(kPtr);
  for (const ValueId inner : instructionsOf(body, Op::Call)) {
    if (body[inner].has(kHasLandingPad) || !mayUnwind(module, body, inner)) continue;
    Builder build(body, inner);
    const BlockId block = body[inner].block;
    const BlockId rest = body.splitAfter(inner);
    const BlockId leave = body.addBlock();
    build.moveToEnd(block);
    ValueId exception;
    // `_Unwind_Resume` would go on in the next frame, and so skip the caller's cleanups.
    const GlobalId target = directCallee(module, body, inner);
    if (target && module.nameOf(target) == "_Unwind_Resume") {
      exception = body.operand(inner, 1);
      body.erase(inner);
    } else {
      body[inner].flags |= kHasLandingPad;
      exception = callIntrinsic(module, build, Intrinsic::LandingPad, kPtr);
    }
    build.branch(build.compare(Predicate::Eq, exception, build.constant(kPtr, 0)), rest, leave);
    build.moveToEnd(leave);
    build.store(exception, parameter, access);
    build.ret(result == kVoid ? ValueId() : body.undef(result));
  }
}

}  // namespace dagcc::ir
