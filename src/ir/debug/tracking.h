// Follows variables through the optimizer. A debugger must show a variable's right value or none.
//
// When `mem2reg` takes a variable out of memory, each instruction's Point gets the SSA value that
// the variable has there. That is a fact about the source, and holds wherever the instruction
// moves. What remains is to know, after each pass, whether a value is still the one that was meant.
// The function logs what is replaced and changed, and a list says which passes replace values only
// by equal ones. After any other pass, whatever it has touched is given up.
#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "ir/debug/info.h"
#include "ir/dominators.h"

namespace dagcc::ir::debug {

// These all need a function that has a Tracker.

// Before the slots are promoted.
void bindAssignments(Function& function, const Dominators& dominators,
                     std::span<const ValueId> slots);
// Before a write to memory is erased, or given another address.
void noteLostWrite(Function& function, ValueId write);
// Once `body` has been copied. `copyOf` gives none for a value that was not.
void noteInlining(Function& caller, ValueId call, const Function& body,
                  const IdVector<ValueId, ValueId>& copyOf);
// Reads the log of a pass, and empties it.
void finishPass(Function& function, std::string_view pass);

// Follows replacements, to a value that is still meant or is lost.
Source resolve(const Function& function, Source source);
// The address of a home, if its memory is up to date.
ValueId addressOf(const Function& function, const Home& home);

}  // namespace dagcc::ir::debug
