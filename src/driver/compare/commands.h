// `dagcc diff` and `dagcc golden`. Both exit as diff(1) does: 0 if the listings are the same, 1 if
// they differ, and 2 if they could not be compared.
#pragma once

#include "driver/invocation.h"

namespace dagcc::driver {

// `dagcc diff`: compares two files, or two directories.
int compareListings(const Invocation& invocation);
// `dagcc golden`: compiles C files, and compares the results with their stored listings.
int checkGoldens(const Invocation& invocation);

}  // namespace dagcc::driver
