// The forms of `dagcc run` that tell why a program fails: --check and --check-passes.
#pragma once

#include "driver/compiler.h"

namespace dagcc::driver {

// Each returns the exit status.
int runChecked(Compiler& compiler);
int checkPasses(Compiler& compiler);

// Says what it means that this signal ended a program, if it is one that a mistake causes.
void explainCrash(int signal, Diagnostics& diagnostics);

}  // namespace dagcc::driver
