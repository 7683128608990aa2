// The call-site table, or language-specific data area (LSDA). While an exception or a cancellation
// unwinds the stack, the personality routine of C looks up each frame's call there, to find the
// landing pad that runs the frame's cleanups.
#pragma once

#include <string>

#include "machine/emit/asm_printer.h"

namespace dagcc::machine {

// Each is an expression for the assembler. `start` and `landingPad` are addresses.
struct CallSite {
  std::string start, length, landingPad;
};

// Prints the table of the function's `callSiteCount` calls, in the current section.
void printCallSiteTable(AsmPrinter& printer, CallSite (*describe)(AsmPrinter&, unsigned number));

}  // namespace dagcc::machine
