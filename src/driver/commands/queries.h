// What build systems ask a compiler about itself. The answers have GCC's form, since that is what
// they parse.
#pragma once

#include <string>

#include "driver/invocation.h"

namespace dagcc::driver {

std::string versionText();

// What -v prints first: the version, the target and where headers are looked for.
std::string describeSetup(const Invocation& invocation);

// Prints the answer to `invocation.query`, and returns the exit code.
int answerQuery(const Invocation& invocation);

}  // namespace dagcc::driver
