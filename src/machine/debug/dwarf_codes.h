// The numbers that dagcc uses from the DWARF 5 standard, chapter 7.
#pragma once

#include <cstdint>

namespace dagcc::machine::dwarf {

// clang-format off
enum class Tag : uint8_t {
  ArrayType = 0x01, EnumerationType = 0x04, FormalParameter = 0x05, LexicalBlock = 0x0b,
  Member = 0x0d, PointerType = 0x0f, CompileUnit = 0x11, StructureType = 0x13,
  SubroutineType = 0x15, Typedef = 0x16, UnionType = 0x17, UnspecifiedParameters = 0x18,
  InlinedSubroutine = 0x1d, SubrangeType = 0x21, BaseType = 0x24, ConstType = 0x26,
  Enumerator = 0x28, Subprogram = 0x2e, Variable = 0x34, VolatileType = 0x35, RestrictType = 0x37,
  AtomicType = 0x47,
};

enum class Attribute : uint16_t {
  Location = 0x02, Name = 0x03, ByteSize = 0x0b, BitSize = 0x0d, StmtList = 0x10, LowPc = 0x11,
  HighPc = 0x12, Language = 0x13, CompDir = 0x1b, ConstValue = 0x1c, Inline = 0x20, Producer = 0x25,
  Prototyped = 0x27, AbstractOrigin = 0x31, Artificial = 0x34, Count = 0x37,
  DataMemberLocation = 0x38, DeclFile = 0x3a, DeclLine = 0x3b, Declaration = 0x3c, Encoding = 0x3e,
  External = 0x3f, FrameBase = 0x40, Type = 0x49, Ranges = 0x55, CallFile = 0x58, CallLine = 0x59,
  DataBitOffset = 0x6b, GnuVector = 0x2107,
};

enum class Form : uint8_t {
  Addr = 0x01, Data4 = 0x06, String = 0x08, Sdata = 0x0d, Udata = 0x0f, Ref4 = 0x13,
  SecOffset = 0x17, Exprloc = 0x18, FlagPresent = 0x19,
};

constexpr uint8_t kOpAddr = 0x03, kOpDeref = 0x06, kOpConst4u = 0x0c, kOpConst8u = 0x0e,
                  kOpReg0 = 0x50, kOpBreg0 = 0x70, kOpRegx = 0x90, kOpFbreg = 0x91, kOpPiece = 0x93,
                  kOpFormTlsAddress = 0x9b, kOpCallFrameCfa = 0x9c, kOpImplicitValue = 0x9e,
                  kOpStackValue = 0x9f;

// The kinds of entry in a list of ranges and in a list of locations.
constexpr uint8_t kEndOfList = 0, kOffsetPair = 4, kRangeBase = 5, kRangeStartEnd = 6, kLocationBase = 6;
constexpr uint8_t kLocationStartEnd = 7;
constexpr uint8_t kCompileUnit = 1, kLanguageC11 = 0x1d, kDeclaredInlined = 3;
// clang-format on

}  // namespace dagcc::machine::dwarf
