// The `cleanup` attribute: a call that is made whenever a variable goes out of scope. Each way out
// gets its own copy of the calls.
//
// Under -fexceptions, an exception or a cancelled thread is one more way out, from any call. The
// unwinder then makes the call return with the exception, and a landing pad runs the cleanups and
// lets the unwinding go on.

#include "frontend/irgen/function_emitter.h"
#include "ir/branch_weights.h"

namespace dagcc::frontend {

// From the innermost out, as far as those that are also in scope with `kept`.
void FunctionEmitter::runCleanupsBeyond(const Cleanup* kept) {
  const Cleanup* const innermost = cleanup_;
  while (cleanup_ && isLive_) {
    while (kept && kept->depth > cleanup_->depth) kept = kept->outer;
    if (kept == cleanup_) break;
    effects(std::exchange(cleanup_, cleanup_->outer)->call);
  }
  cleanup_ = innermost;
}

void FunctionEmitter::addLandingPad(ValueId call) {
  const ir::Access word{module_.target.wordBytes};
  if (!exception_) exception_ = allocate(ir::kPtr, word.align, module_.names.intern("exception"));
  auto pad = std::ranges::find(landingPads_, cleanup_, &std::pair<const Cleanup*, Target>::first);
  if (pad == landingPads_.end()) pad = landingPads_.insert(pad, {cleanup_, {"landing.pad"}});
  function_[call].flags |= ir::kHasLandingPad;
  const ValueId thrown = callIntrinsic(module_, build_, ir::Intrinsic::LandingPad, ir::kPtr);
  build_.store(thrown, exception_, word);
  Target returned = target("call.returned");
  build_.branch(build_.compare(ir::Predicate::Eq, thrown, build_.constant(ir::kPtr, 0)),
                blockOf(returned), blockOf(pad->second));
  ir::setEdgeProbability(function_, build_.block(), 0, 1);
  isLive_ = false;
  land(returned);
}

void FunctionEmitter::emitLandingPads() {
  cleanup_ = nullptr;
  for (auto& [innermost, pad] : landingPads_) {
    enter(pad.block);
    for (const Cleanup* each = innermost; each; each = each->outer) effects(each->call);
    const ValueId thrown = build_.load(ir::kPtr, exception_, {module_.target.wordBytes});
    callRoutine("_Unwind_Resume", ir::kVoid, {&thrown, 1});
    build_.unreachable();
    isLive_ = false;
  }
}

}  // namespace dagcc::frontend
