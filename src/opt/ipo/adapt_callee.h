// Adapts a copy of a function to one call, so that the ordinary inliner can take it from there.
#pragma once

#include "ir/module.h"

namespace dagcc::ir {

struct CalleeCopy {
  Signature signature;
  Function body;
};

// Whether the callee is a wrapper that must be inlined, and has no use for its `...` but to pass it
// on with `__builtin_va_arg_pack`. The C library's fortified `printf` is one.
bool canForwardArguments(const Module& module, const Value& call, GlobalId callee);
// Gives the copy a parameter for each argument of the call, and puts those in place of the pack.
void forwardArguments(Module& module, const Function& caller, ValueId call, CalleeCopy& callee);

// For a call with a landing pad. An exception in the copy makes it return at once, and the caller's
// landing pad reads it from a variable.
void forwardExceptions(Module& module, Function& caller, ValueId call, CalleeCopy& callee);

}  // namespace dagcc::ir
