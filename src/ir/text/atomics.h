// The text of atomic operations. It has LLVM's instructions where the IR has calls of intrinsics.
#pragma once

#include <functional>

#include "ir/builder.h"
#include "ir/text/parser.h"
#include "ir/text/writer.h"

namespace dagcc::ir::text {

void writeAtomic(Writer& writer, const Function& function, ValueId call,
                 const std::function<void(ValueId)>& writeTypedValue);

bool seesAtomic(const Parser& parser);
ValueId readAtomic(Parser& parser, Builder& build, const std::function<ValueId()>& readTypedValue);

}  // namespace dagcc::ir::text
