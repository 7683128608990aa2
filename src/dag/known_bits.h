// What is known of the bits of a scalar integer in the DAG, from a few levels of its operands.
#pragma once

#include "dag/dag.h"
#include "ir/analysis/bit_transfer.h"

namespace dagcc::dag {

ir::KnownBits knownBits(const Dag& dag, Value value);
// Whether the bits above the low `bits` already are what `extension` would make them.
bool isExtended(const Dag& dag, Value value, unsigned bits, Extension extension);

}  // namespace dagcc::dag
