// The registers that an unwind directive is about. If a function saves r5 in place of r4, its
// unwind table must say so too.
#pragma once

#include "tools/diff/isa/isa.h"

namespace dagcc::diff {

struct UnwindRule {
  SmallVector<uint8_t, 8> saved;  // The units that it says are saved or restored, in order.
  Tokens rest;                    // What follows them.
  Units fixed;                    // Any others that it may depend on, such as the frame pointer.
};

UnwindRule unwindRuleOf(Tokens tokens, const Isa& isa);

}  // namespace dagcc::diff
