// Object size analysis, for `__builtin_object_size`: how many bytes lie between a pointer and the
// end of its object. The C library's fortified functions check their accesses against that.
#pragma once

#include "analysis/unit.h"

namespace dagcc::ir {

// The answer to a call of ObjectSize or SubobjectSize. Unless `isLastChance`, it is given only if
// no later pass could improve on it.
ValueId answerObjectSize(Unit& unit, ValueId query, bool isLastChance);

}  // namespace dagcc::ir
