// Lets a tool watch the passes at work. Without one, a pass pays for one test of a null pointer.
#pragma once

#include "ir/module.h"
#include "ir/pipeline/pass.h"

namespace dagcc::ir {

// What an observer is told of first, as if it were a pass.
constexpr PassInfo kFrontEnd{"front-end",
                             "As generated from C: every local variable is a slot in memory."};

namespace layout {
struct Decision;
}

// dag/observer.h carries this on through the back end.
class Observer {
 public:
  virtual ~Observer() = default;

  // `function` is none for a pass on the whole module.
  virtual void passRan(const PassInfo& pass, const Module& module, GlobalId function,
                       bool changed) = 0;
  // From the data layout pass, for each struct that it looks at, before it rewrites any.
  virtual void layoutDecided(const Module& /*module*/, const layout::Decision& /*decision*/) {}
};

}  // namespace dagcc::ir
