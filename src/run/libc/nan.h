// Hosts disagree on the sign of the NaN that an invalid operation makes. For the program it is
// always positive, as it is on ARM.
#pragma once

#include <cmath>
#include <limits>

namespace dagcc::sim {

template <class Real, class... Inputs>
Real withPositiveNan(Real result, Inputs... inputs) {
  const bool isNewNan = std::isnan(result) && !(std::isnan(inputs) || ...);
  return isNewNan ? std::numeric_limits<Real>::quiet_NaN() : result;
}

}  // namespace dagcc::sim
