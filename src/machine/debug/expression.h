// DWARF expressions: programs for a small stack machine, which say where a value is.
#pragma once

#include <string>

#include "ir/function.h"
#include "machine/debug/dwarf_codes.h"

namespace dagcc::machine::dwarf {

struct Expression {
  ir::GlobalId symbol;  // If there is one, its address is pushed first.
  std::string bytes;

  explicit operator bool() const { return symbol || !bytes.empty(); }
  bool operator==(const Expression&) const = default;

  Expression& add(uint8_t operation) {
    bytes += static_cast<char>(operation);
    return *this;
  }
  // Numbers are in LEB128: seven bits to a byte, whose top bit says that more follow.
  Expression& addUnsigned(uint64_t number) {
    for (; number >= 0x80; number >>= 7) add(number | 0x80);
    return add(number);
  }
  Expression& addSigned(int64_t number) {
    for (; number < -0x40 || number >= 0x40; number >>= 7) add(number | 0x80);
    return add(number & 0x7f);
  }

  Expression& addRegister(unsigned number) {
    return number < 32 ? add(kOpReg0 + number) : add(kOpRegx).addUnsigned(number);
  }
  Expression& addBasePlus(unsigned number, int64_t offset) {
    return add(kOpBreg0 + number).addSigned(offset);
  }
  Expression& addConstant(uint64_t bits, uint64_t size) {
    add(kOpImplicitValue).addUnsigned(size);
    for (uint64_t i = 0; i < size; ++i) add(bits >> 8 * i);
    return *this;
  }
};

}  // namespace dagcc::machine::dwarf
