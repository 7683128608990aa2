// Reads the IR from text: all that the printer writes, and ordinary output of `clang -emit-llvm`.
#pragma once

#include <optional>
#include <string>

#include "ir/module.h"
#include "support/diagnostics.h"
#include "support/source.h"
#include "support/treatment.h"

namespace dagcc::ir {

// Fills `module`, which is empty, with IR that passes the verifier. Text that is malformed,
// ill-typed or outside the subset gets one located error, and InputRejected is thrown.
void readModule(const SourceFile& file, Module& module, Diagnostics& diagnostics);

// What a file's `target` lines say, if it has them. `readModule` refuses a file whose pointers are
// not those of the module's target, so this serves to choose a target for a file.
struct DeclaredTarget {
  std::string triple;
  std::optional<unsigned> pointerBytes;
};
DeclaredTarget declaredTarget(const SourceFile& file);

// The attributes that the reader takes. It refuses all others.
Treatments attributeTreatments();

}  // namespace dagcc::ir
