// Lets a tool watch the back end at work, through `Options::observer`. Nothing that it is shown
// outlives the call.
#pragma once

#include <span>
#include <string_view>

#include "dag/dag.h"
#include "ir/pipeline/observer.h"

namespace dagcc::machine {
struct Function;
struct PrintedInstr;
}  // namespace dagcc::machine

namespace dagcc::dag {

struct Selection;
struct Tree;

class Observer : public ir::Observer {
 public:
  virtual void blockBuilt(const Dag& dag, ir::BlockId source) = 0;
  // Names the rule behind the next replacement. Legalizing names none.
  virtual void ruleApplies(const Dag& dag, std::string_view name, const Tree* tree) = 0;
  virtual void nodeReplaced(const Dag& dag, Value node, std::span<const Value> results) = 0;
  // There is a selection from `dag-select` on.
  virtual void phaseRan(const ir::PassInfo& pass, const Dag& dag, const Selection* selection) = 0;

  // The position for the instructions that are emitted for `node`, which must lead to the same
  // place as `loc`. Every later step keeps positions, so the observer will know them again by it.
  virtual SourceLoc tag(Value node, SourceLoc loc) = 0;
  // After a pass on machine IR or, last of all, "assembly".
  virtual void functionPrinted(const ir::PassInfo& pass, const machine::Function& function,
                               std::string_view text,
                               std::span<const machine::PrintedInstr> instrs) = 0;
};

}  // namespace dagcc::dag
