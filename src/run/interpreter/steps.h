// The handlers of steps. A comment says what a handler takes from its step.
#pragma once

#include "run/interpreter/code.h"

namespace dagcc::interpreter::steps {

using Function = const Step*(Machine&, const Step*);

// arithmetic.cpp

// For any operation that computes a scalar from up to three others.
Handler computing(ir::Op op);
Function copy;
Function select;
Function freeze;
Function multiplyHigh;
// `immediate` is the number of lanes. `b` is the index, or for the second the element and `c` the
// index.
Function extractElement, insertElement;
Function slide;
// Casts `immediate` lanes of `bits` to lanes of `resultBits`.
Function repack;

// accesses.cpp

// At `a` plus `immediate`, which must be a multiple of `scale`. What is stored is `b`.
Handler loading(unsigned bits);
Handler storing(unsigned bits);
// Optimized code may access all of an aligned block, of `scale` bytes at `a`, of which only a part
// is in the object. That cannot fault. The other bytes are undefined, unless the access is
// volatile.
Function loadFromBlock, storeToBlock;
// `a` plus `b` times `scale` plus `immediate`. The second gives poison outside the object.
Function offset, offsetInBounds;
// `a` elements of `immediate` bytes, aligned to two to the power `bits`.
Function allocate;
Function saveStack, restoreStack;
Function startLifetime, endLifetime;
Function copyBlock, setBlock;  // `a`, `b` and `c` are as the IR's operands.
Function threadLocal;          // `immediate` is the GlobalId.
Function startVariadic;
// The intrinsics of the same names.
Function narrow, widen, checkIndex, setConstant;

// control.cpp

Function enterBlock;              // `immediate` is its number of instructions.
Function jump, branch, switchOn;  // A switch's default is `immediate` steps away.
Function call, leave;
Function setJump, longJump;
Function trap, unreachable;
Function refuse;  // `declaration` says what cannot be run.

}  // namespace dagcc::interpreter::steps
