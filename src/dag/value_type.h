// The type of a DAG value, in one byte: a scalar kind and a power-of-two number of lanes.
//
// Pointers are integers here, and a vector of one lane is its scalar.
#pragma once

#include <cstdint>
#include <string>

#include "support/bits.h"

namespace dagcc::dag {

class VT {
 public:
  enum Kind : uint8_t { None, Chain, Flags, I1, I8, I16, I32, I64, F32, F64 };

  constexpr VT() = default;
  constexpr explicit VT(Kind kind, unsigned lanes = 1) : code_(kind | floorLog2(lanes) << 4) {}
  static constexpr VT integer(unsigned bits) {
    return VT(bits == 1 ? I1 : static_cast<Kind>(I8 + floorLog2(bits / 8)));
  }

  constexpr Kind kind() const { return static_cast<Kind>(code_ % 16); }
  constexpr unsigned lanes() const { return 1U << (code_ / 16); }
  constexpr unsigned laneBits() const {
    constexpr uint8_t kBits[] = {0, 0, 0, 1, 8, 16, 32, 64, 32, 64};
    return kBits[kind()];
  }
  constexpr unsigned bits() const { return laneBits() * lanes(); }
  constexpr unsigned bytes() const { return (bits() + 7) / 8; }

  constexpr bool isData() const { return kind() >= I1; }
  constexpr bool isVector() const { return code_ >= 16; }
  constexpr bool isFloat() const { return kind() >= F32; }
  constexpr bool isScalarInteger() const { return code_ >= I1 && code_ <= I64; }

  constexpr VT lane() const { return VT(kind()); }
  constexpr VT times(unsigned lanes) const { return VT(kind(), lanes); }
  constexpr VT asInteger() const { return integer(laneBits()).times(lanes()); }
  // Half the lanes of a vector, or half the bits of an integer.
  constexpr VT half() const { return isVector() ? times(lanes() / 2) : integer(bits() / 2); }

  constexpr uint8_t code() const { return code_; }
  constexpr explicit operator bool() const { return code_ != None; }
  constexpr bool operator==(const VT&) const = default;

  std::string name() const {
    constexpr const char* kNames[] = {"none", "chain", "flags", "i1",  "i8",
                                      "i16",  "i32",   "i64",   "f32", "f64"};
    return (isVector() ? "v" + std::to_string(lanes()) : "") + kNames[kind()];
  }

 private:
  uint8_t code_ = None;
};

constexpr VT kAnyType;  // For a pattern.
constexpr VT kChain(VT::Chain), kFlags(VT::Flags);
constexpr VT i1(VT::I1), i8(VT::I8), i16(VT::I16), i32(VT::I32), i64(VT::I64);
constexpr VT f32(VT::F32), f64(VT::F64);

}  // namespace dagcc::dag
