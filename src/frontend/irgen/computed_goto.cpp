// GNU C's `goto *address`. All of a function's jump to one indirect branch, so that the graph needs
// an edge for each goto and one for each label, and not one for each pair.
//
// A label in the scope of a variable-length array, or in a statement expression, can be reached
// only from inside that. So each such scope with labels has a branch of its own, and passes on the
// addresses that are not its own to the next scope out.

#include "frontend/irgen/function_emitter.h"

namespace dagcc::frontend {
namespace {

size_t depthOf(const ProtectedScope* scope) { return scope ? depthOf(scope->outer) + 1 : 0; }

}  // namespace

// That of the innermost scope with labels; null if there is none.
FunctionEmitter::Dispatch* FunctionEmitter::dispatchFrom(const ProtectedScope* scope) {
  for (;; scope = scope->outer) {
    const auto found = std::ranges::find(dispatches_, scope, &Dispatch::protectedScope);
    if (found != dispatches_.end()) return &*found;
    if (!scope) return nullptr;
  }
}

// As in GCC, no cleanup runs on the way.
void FunctionEmitter::jumpToDispatch(Dispatch& dispatch) {
  const size_t arrays = dispatch.protectedScope ? dispatch.protectedScope->arraysInScope : 0;
  dispatch.savedStacks.assign(savedStacks_.begin(),
                              savedStacks_.begin() + std::min(arrays, savedStacks_.size()));
  dispatch.target.arraysInScope = arrays;
  dispatch.target.cleanup = cleanup_;
  jumpTo(dispatch.target);
}

void FunctionEmitter::computedGoto(const ComputedGotoStmt& stmt) {
  if (!gotoAddress_) {
    gotoAddress_ =
        allocate(ir::kPtr, module_.target.wordBytes, module_.names.intern("goto.target"));
    for (const Label* label : body_.labels) {
      if (!label->address) continue;
      auto own = std::ranges::find(dispatches_, label->protectedScope, &Dispatch::protectedScope);
      if (own == dispatches_.end()) own = dispatches_.insert(own, {label->protectedScope});
      own->labels.push_back(label);
    }
    std::ranges::stable_sort(dispatches_, std::greater(),
                             [](const Dispatch& each) { return depthOf(each.protectedScope); });
  }
  build_.store(value(stmt.expr), gotoAddress_, {module_.target.wordBytes});
  Dispatch* dispatch = dispatchFrom(stmt.protectedScope);
  dispatch ? jumpToDispatch(*dispatch) : abandonBlock();
}

void FunctionEmitter::emitDispatch(Dispatch& dispatch) {
  // A label in a statement expression that was left out has no block.
  std::erase_if(dispatch.labels, [&](const Label* label) { return !labels_[label->index].block; });
  const auto addressOfLabel = [&](const Label* label) {
    return function_.global(unit_.global(*label->address));
  };
  enter(dispatch.target.block);
  savedStacks_ = callsAlloca_ ? std::vector<ValueId>() : dispatch.savedStacks;
  const ValueId address = build_.load(ir::kPtr, gotoAddress_, {module_.target.wordBytes});
  if (Dispatch* outer =
          dispatch.protectedScope ? dispatchFrom(dispatch.protectedScope->outer) : nullptr) {
    ValueId isOwn = build_.constant(ir::kI1, 0);
    for (const Label* label : dispatch.labels)
      isOwn = build_.binary(ir::Op::Or, isOwn,
                            build_.compare(ir::Predicate::Eq, address, addressOfLabel(label)));
    Target own = target("goto.inner"), other = target("goto.outer");
    build_.branch(isOwn, blockOf(own), blockOf(other));
    isLive_ = false;
    land(other);
    jumpToDispatch(*outer);
    land(own);
  }
  const ValueId branch = dispatch.labels.empty()
                             ? build_.unreachable()
                             : build_.add({.op = ir::Op::IndirectBranch}, {address});
  for (const Label* label : dispatch.labels) {
    function_.addOperand(branch, addressOfLabel(label));
    function_.addEdge(build_.block(), labels_[label->index].block);
  }
  isLive_ = false;
}

void FunctionEmitter::dispatchComputedGotos() {
  for (Dispatch& dispatch : dispatches_) {
    if (dispatch.target.block) emitDispatch(dispatch);
  }
}

}  // namespace dagcc::frontend
