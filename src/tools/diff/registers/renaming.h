// Translation validation for register renaming: decides whether two functions that differ only in
// registers compute the same results.
//
// It is a forward dataflow analysis over both functions in lockstep, iterated to a fixed point. The
// state maps each old register to the new one that holds the same value, and is the identity at
// entry. Every use must be such a pair, and every definition creates one. Where paths meet, only
// the pairs common to all are kept. At a call or a return, the calling convention's registers must
// map to themselves.
//
//   ldr r2, [r0]        ldr r3, [r0]        r2 now maps to r3
//   add r0, r1, r2      add r0, r1, r3      so these uses agree: harmless
#pragma once

#include "tools/diff/isa/isa.h"
#include "tools/diff/listing.h"

namespace dagcc::diff {

struct Renaming {
  enum Verdict : uint8_t {
    Harmless,
    // A listing does not say how many arguments a call takes, or how wide a result is. A register
    // that might hold one differs, although its value seems to be dead.
    Doubtful,
    Exposed,  // It clobbers another caller-saved register, which a caller might rely on.
    Global,   // Something outside the function may read the register by name.
    Harmful,
  };
  Verdict verdict = Harmless;
  uint32_t line = 0;  // In the new listing: where the check failed.
};

// Whether the lines match one to one, ignoring the names of registers and local labels.
bool differOnlyInRegisters(const Part& before, const Part& after, const Isa& isa);
// For such parts, once their labels are known to correspond. `listing` is the new one, and
// `globals` are the registers that must keep their names.
Renaming judgeRenaming(const Part& before, const Part& after, const Listing& listing,
                       const Units& globals);

}  // namespace dagcc::diff
