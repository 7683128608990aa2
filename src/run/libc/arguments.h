// Reads a call's arguments, from the call itself or from a va_list.
#pragma once

#include "run/libc/process.h"

namespace dagcc::sim {

class Arguments {
 public:
  Arguments(Process& process, unsigned firstSlot) : Arguments(process, {.first = firstSlot}) {}

  Scalar get(unsigned index, const Expectation& expected) const {
    return processor_.argument(list_, index, expected);
  }
  Pointer pointer(unsigned index, std::string_view conversion = {}, ScalarType target = {}) const {
    return get(index, {{ScalarType::Pointer}, conversion, target}).pointer();
  }

 protected:
  Arguments(Process& process, ArgumentList list) : processor_(process.processor), list_(list) {}

 private:
  Processor& processor_;
  ArgumentList list_;
};

// A va_list that is passed by value, as a routine's last parameter.
struct VaList : Arguments {
  VaList(Process& process, unsigned slot)
      : Arguments(process, process.processor.variadicArguments(slot)) {}
};

}  // namespace dagcc::sim
