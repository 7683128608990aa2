// Latencies are those of the compilers' own models of core3; none has been measured.
#include "targets/sunway/instructions.h"

namespace dagcc::sunway {
namespace {

using namespace machine::specs;
using machine::InstrDesc, machine::OperandSpec;
using enum machine::Relocation;

constexpr bool isBranchDistance(int64_t bytes) { return fitsSigned(bytes - 4, 23); }

constexpr OperandSpec kOrLiteral = useOrImm(GPR, isLiteral), kTarget = block(isBranchDistance);
// The low half of a symbol's distance from gp can go in an access itself.
constexpr OperandSpec kOffset = immOrSymbol(isDisplacement, GpRelative);
constexpr OperandSpecs kAlu{def(GPR), use(GPR), kOrLiteral};
constexpr OperandSpecs kUnary{def(GPR), use(GPR)};
constexpr OperandSpecs kByteField{def(GPR), use(GPR), kOrLiteral, imm()};  // Of so many bytes.
constexpr OperandSpecs kLoad{def(), base(), kOffset};
constexpr OperandSpecs kStore{use(), base(), kOffset};
constexpr OperandSpecs kFromGp{def(GPR), symbol(GpRelative)};
constexpr OperandSpecs kFloatFromGp{def(FPR), symbol(GpRelative)};
constexpr OperandSpecs kPartialStore{use(VEC), base(), imm(isShortDisplacement), kElement};
// On core3 the result of floating-point arithmetic must not be in the register of an input.
constexpr OperandSpecs kFloat1{earlyClobber(), use(), kElement};
constexpr OperandSpecs kFloat2{earlyClobber(), use(), use(), kElement};
constexpr OperandSpecs kFloat3{earlyClobber(), use(), use(), use(), kElement};
constexpr OperandSpecs kComparesFloats{earlyClobber(FPR), use(FPR), use(FPR)};
constexpr OperandSpecs kConvert{earlyClobber(FPR), use(FPR)};
constexpr OperandSpecs kVector2{def(VEC), use(VEC), use(VEC)};
constexpr OperandSpecs kVector3{def(VEC), use(VEC), use(VEC), use(VEC)};
constexpr OperandSpecs kVectorCompare{earlyClobber(VEC), use(VEC), use(VEC)};
// The count may be read again for each lane, so the result must not be in its register.
constexpr OperandSpecs kVectorShift{earlyClobber(VEC), use(VEC), use(FPR)};
constexpr OperandSpecs kVectorShiftByLiteral{def(VEC), use(VEC), imm(isLiteral)};

constexpr UnitSet kGp = unitOf(kGlobalPointer);
constexpr ImplicitOperands kReadsGp{kGp}, kSetsGp{unitOf(kCallee), kGp};
constexpr ImplicitOperands kThroughScratch{kGp, unitOf(kScratch)};
constexpr ImplicitOperands kCall{{}, kCallerSaved}, kCallWithGp{kGp, kCallerSaved};
constexpr ImplicitOperands kLosesAll{kGp, kCallerSaved | kCalleeSaved};
constexpr OperandSpec kEarly = earlyClobber(GPR);
constexpr OperandSpecs kThreadLocal{def(GPR), symbol(ThreadLocal)};
// libc's division routines have a convention of their own, which clobbers few registers. They
// compute in $f0-$f6 and restore only the low lanes; vectors use the first two of those.
constexpr ImplicitOperands kDivision{
    kGp, unitOf(gpr(23)) | unitOf(kScratch) | unitOf(vec(0)) | unitOf(vec(1))};

// clang-format off
constexpr InstrDesc kInstrs[] = {
    {ADDL,   "addl {1},{2},{0}",   kAlu},
    {SUBL,   "subl {1},{2},{0}",   kAlu},
    {MULL,   "mull {1},{2},{0}",   kAlu, 0, 4},
    {S4ADDL, "s4addl {1},{2},{0}", kAlu},
    {S8ADDL, "s8addl {1},{2},{0}", kAlu},
    {S4SUBL, "s4subl {1},{2},{0}", kAlu},
    {S8SUBL, "s8subl {1},{2},{0}", kAlu},
    {ADDW,   "addw {1},{2},{0}",   kAlu},
    {SUBW,   "subw {1},{2},{0}",   kAlu},
    {MULW,   "mulw {1},{2},{0}",   kAlu, 0, 4},
    {S4ADDW, "s4addw {1},{2},{0}", kAlu},
    {S8ADDW, "s8addw {1},{2},{0}", kAlu},
    {S4SUBW, "s4subw {1},{2},{0}", kAlu},
    {S8SUBW, "s8subw {1},{2},{0}", kAlu},
    {UMULH,  "umulh {1},{2},{0}",  kAlu, 0, 4},
    {AND,    "and {1},{2},{0}",    kAlu},
    {BIS,    "bis {1},{2},{0}",    kAlu},
    {XOR,    "xor {1},{2},{0}",    kAlu},
    {BIC,    "bic {1},{2},{0}",    kAlu},
    {ORNOT,  "ornot {1},{2},{0}",  kAlu},
    {EQV,    "eqv {1},{2},{0}",    kAlu},
    {SLL,    "sll {1},{2},{0}",    kAlu},
    {SRL,    "srl {1},{2},{0}",    kAlu},
    {SRA,    "sra {1},{2},{0}",    kAlu},
    {ZAPNOT, "zapnot {1},{2},{0}", {def(GPR), use(GPR), imm(isLiteral)}},
    {CMPEQ,  "cmpeq {1},{2},{0}",  kAlu},
    {CMPLT,  "cmplt {1},{2},{0}",  kAlu},
    {CMPLE,  "cmple {1},{2},{0}",  kAlu},
    {CMPULT, "cmpult {1},{2},{0}", kAlu},
    {CMPULE, "cmpule {1},{2},{0}", kAlu},
    {SEL,    "sel{4} {1},{2},{3},{0}", {def(GPR), use(GPR), kOrLiteral, use(GPR), kCondition}},
    {MOV,    "mov {1},{0}",        kUnary},
    {SEXTB,  "sextb {1},{0}",      kUnary},
    {SEXTH,  "sexth {1},{0}",      kUnary},
    {CTPOP,  "ctpop {1},{0}",      kUnary},
    {CTLZ,   "ctlz {1},{0}",       kUnary},
    {CTTZ,   "cttz {1},{0}",       kUnary},
    {EXTL,   "extl{3:size} {1},{2},{0}",  kByteField},
    {EXTH,   "exth{3:size} {1},{2},{0}",  kByteField},
    {INSL,   "insl{3:size} {1},{2},{0}",  kByteField},
    {INSH,   "insh{3:size} {1},{2},{0}",  kByteField},
    {MASKL,  "maskl{3:size} {1},{2},{0}", kByteField},
    {MASKH,  "maskh{3:size} {1},{2},{0}", kByteField},

    {LDI,        "ldi {0},{2}({1})",       {def(GPR), base(), imm(isDisplacement)}},
    {LDIH,       "ldih {0},{2:high}({1})", {def(GPR), use(GPR), imm(isHighOnly)}},
    {LDIconst,   "ldi {0},{1}($31)",       {def(GPR), imm(isDisplacement)}, kRematerializable},
    {LDIHconst,  "ldih {0},{1:high}($31)", {def(GPR), imm(isHighOnly)}, kRematerializable},
    {LDIHLconst, "ldih {0},{1:high}($31)\n"
                 "ldi {0},{1:low}({0})",   {def(GPR), imm(isHighAndLow)}, kRematerializable, 2},
    {LDIpooled,  "ldih {0},{1}($29){1:hi}\n"
                 "ldl {0},{1}({0}){1:lo}", kFromGp, kRematerializable, 5, &kReadsGp},
    {LDIslot,    "ldi {0},{2}({1})",
                 {def(GPR), base(), imm(isDisplacement)}, kRematerializable},
    {LDIHgp,     "ldih {0},{1}($29){1:hi}", kFromGp, kRematerializable, 1, &kReadsGp},
    {LDIgp,      "ldih {0},{1}($29){1:hi}\n"
                 "ldi {0},{1}({0}){1:lo}", kFromGp, kRematerializable, 2, &kReadsGp},
    {LDLgot,     "ldl {0},{1}($29) !literal",
                 {def(GPR), symbol(Got)}, kRematerializable, 4, &kReadsGp},

    {LDBU, "ldbu {0},{2}({1}){2:lo}", kLoad, kMayLoad, 4},
    {LDHU, "ldhu {0},{2}({1}){2:lo}", kLoad, kMayLoad, 4},
    {LDW,  "ldw {0},{2}({1}){2:lo}",  kLoad, kMayLoad, 4},
    {LDL,  "ldl {0},{2}({1}){2:lo}",  kLoad, kMayLoad, 4},
    {FLDS, "flds {0},{2}({1}){2:lo}", kLoad, kMayLoad, 4},
    {FLDD, "fldd {0},{2}({1}){2:lo}", kLoad, kMayLoad, 4},
    {VLDS, "vlds {0},{2}({1}){2:lo}", kLoad, kMayLoad, 4},
    {VLDD, "vldd {0},{2}({1}){2:lo}", kLoad, kMayLoad, 4},
    {STB,  "stb {0},{2}({1}){2:lo}",  kStore, kMayStore},
    {STH,  "sth {0},{2}({1}){2:lo}",  kStore, kMayStore},
    {STW,  "stw {0},{2}({1}){2:lo}",  kStore, kMayStore},
    {STL,  "stl {0},{2}({1}){2:lo}",  kStore, kMayStore},
    {FSTS, "fsts {0},{2}({1}){2:lo}", kStore, kMayStore},
    {FSTD, "fstd {0},{2}({1}){2:lo}", kStore, kMayStore},
    {VSTS, "vsts {0},{2}({1}){2:lo}", kStore, kMayStore},
    {VSTD, "vstd {0},{2}({1}){2:lo}", kStore, kMayStore},
    {LDWtable, "ldw {0},0({1})", kUnary, 0, 4},
    {LDL_U,  "ldl_u {0},{2}({1})", {def(), base(), imm(isDisplacement)}, kMayLoad, 4},
    {STL_U,  "stl_u {0},{2}({1})", {use(), base(), imm(isDisplacement)}, kMayStore},
    {VLD_U,  "vld{3:lane}_u {0},{2}({1})",
             {def(VEC), base(), imm(isShortDisplacement), kElement}, kMayLoad, 4},
    {VST_UL, "vst{3:lane}_ul {0},{2}({1})", kPartialStore, kMayStore},
    {VST_UH, "vst{3:lane}_uh {0},{2}({1})", kPartialStore, kMayStore},

    {FADD,   "fadd{3:float} {1},{2},{0}",     kFloat2, 0, 6},
    {FSUB,   "fsub{3:float} {1},{2},{0}",     kFloat2, 0, 6},
    {FMUL,   "fmul{3:float} {1},{2},{0}",     kFloat2, 0, 6},
    {FDIV,   "fdiv{3:float} {1},{2},{0}",     kFloat2, 0, 34},
    {FSQRT,  "fsqrt{2:float} {1},{0}",        kFloat1, 0, 33},
    {FMA,    "fma{4:float} {1},{2},{3},{0}",  kFloat3, 0, 6},
    {FMS,    "fms{4:float} {1},{2},{3},{0}",  kFloat3, 0, 6},
    {FNMA,   "fnma{4:float} {1},{2},{3},{0}", kFloat3, 0, 6},
    {FCMPEQ, "fcmpeq {1},{2},{0}", kComparesFloats, 0, 6},
    {FCMPLT, "fcmplt {1},{2},{0}", kComparesFloats, 0, 6},
    {FCMPLE, "fcmple {1},{2},{0}", kComparesFloats, 0, 6},
    {FCMPUN, "fcmpun {1},{2},{0}", kComparesFloats, 0, 6},
    {FSEL,   "fsel{4} {1},{2},{3},{0}", {def(FPR), use(FPR), use(FPR), use(FPR), kCondition}, 0, 2},
    {FMOV,   "fcpys {1},{1},{0}",     {def(FPR), use(FPR)}, 0, 6},
    {FNEG,   "fcpysn {1},{1},{0}",    {def(FPR), use(FPR)}, 0, 6},
    {FABS,   "fcpys $f31,{1},{0}",    {def(FPR), use(FPR)}, 0, 6},
    {FCVTSD, "fcvtsd {1},{0}",        kConvert, 0, 4},
    {FCVTDS, "fcvtds {1},{0}",        kConvert, 0, 4},
    {FCVTL,  "fcvtl{2:float} {1},{0}", kFloat1, 0, 4},
    {FCVTDL, "fcvtdl_z {1},{0}",      kConvert, 0, 4},
    {IFMOVS, "ifmovs {1},{0}",        {def(FPR), use(GPR)}, 0, 4},
    {IFMOVD, "ifmovd {1},{0}",        {def(FPR), use(GPR)}, 0, 4},
    {FIMOVS, "fimovs {1},{0}",        {def(GPR), use(FPR)}, 0, 4},
    {FIMOVD, "fimovd {1},{0}",        {def(GPR), use(FPR)}, 0, 4},
    {FLDSpooled, "ldih $28,{1}($29){1:hi}\n"
                 "flds {0},{1}($28){1:lo}", kFloatFromGp, kRematerializable, 5, &kThroughScratch},
    {FLDDpooled, "ldih $28,{1}($29){1:hi}\n"
                 "fldd {0},{1}($28){1:lo}", kFloatFromGp, kRematerializable, 5, &kThroughScratch},

    {VADDI,    "vadd{3:size} {1},{2},{0}", {def(VEC), use(VEC), use(VEC), kElement}, 0, 2},
    {VSUBI,    "vsub{3:size} {1},{2},{0}", {def(VEC), use(VEC), use(VEC), kElement}, 0, 2},
    {VADDIlit, "vadd{3:size} {1},{2},{0}", {def(VEC), use(VEC), imm(isLiteral), kElement}, 0, 2},
    {VSUBIlit, "vsub{3:size} {1},{2},{0}", {def(VEC), use(VEC), imm(isLiteral), kElement}, 0, 2},
    {VCMPEQW,  "vcmpeqw {1},{2},{0}",  kVector2, 0, 2},
    {VCMPLTW,  "vcmpltw {1},{2},{0}",  kVector2, 0, 2},
    {VCMPLEW,  "vcmplew {1},{2},{0}",  kVector2, 0, 2},
    {VCMPULTW, "vcmpultw {1},{2},{0}", kVector2, 0, 2},
    {VCMPULEW, "vcmpulew {1},{2},{0}", kVector2, 0, 2},
    {VSLLW,    "vsllw {1},{2},{0}",    kVectorShift, 0, 2},
    {VSRLW,    "vsrlw {1},{2},{0}",    kVectorShift, 0, 2},
    {VSRAW,    "vsraw {1},{2},{0}",    kVectorShift, 0, 2},
    {VSLLWlit, "vsllw {1},{2},{0}",    kVectorShiftByLiteral, 0, 2},
    {VSRLWlit, "vsrlw {1},{2},{0}",    kVectorShiftByLiteral, 0, 2},
    {VSRAWlit, "vsraw {1},{2},{0}",    kVectorShiftByLiteral, 0, 2},
    {SLLOW,    "sllow {1},{2},{0}",    kVectorShift, 0, 2},
    {SRLOW,    "srlow {1},{2},{0}",    kVectorShift, 0, 2},
    {VANDW,    "vandw {1},{2},{0}",    kVector2, 0, 2},
    {VBISW,    "vbisw {1},{2},{0}",    kVector2, 0, 2},
    {VXORW,    "vxorw {1},{2},{0}",    kVector2, 0, 2},
    {VBICW,    "vbicw {1},{2},{0}",    kVector2, 0, 2},
    {VEQVW,    "veqvw {1},{2},{0}",    kVector2, 0, 2},
    {VSELECT,  "vlogca {1},{2},{3},{0}", kVector3, 0, 2},
    {VADD,     "vadd{3:float} {1},{2},{0}",     kFloat2, 0, 6},
    {VSUB,     "vsub{3:float} {1},{2},{0}",     kFloat2, 0, 6},
    {VMUL,     "vmul{3:float} {1},{2},{0}",     kFloat2, 0, 6},
    {VDIV,     "vdiv{3:float} {1},{2},{0}",     kFloat2, 0, 34},
    {VSQRT,    "vsqrt{2:float} {1},{0}",        kFloat1, 0, 33},
    {VMA,      "vma{4:float} {1},{2},{3},{0}",  kFloat3, 0, 6},
    {VMS,      "vms{4:float} {1},{2},{3},{0}",  kFloat3, 0, 6},
    {VNMA,     "vnma{4:float} {1},{2},{3},{0}", kFloat3, 0, 6},
    {VFCMPEQ,  "vfcmpeq {1},{2},{0}",     kVectorCompare, 0, 6},
    {VFCMPLT,  "vfcmplt {1},{2},{0}",     kVectorCompare, 0, 6},
    {VFCMPLE,  "vfcmple {1},{2},{0}",     kVectorCompare, 0, 6},
    {VFCMPUN,  "vfcmpun {1},{2},{0}",     kVectorCompare, 0, 6},
    {VFSELEQ,  "vfseleq {1},{2},{3},{0}", kVector3, 0, 2},
    {VMOV,     "vcpys {1},{1},{0}",       {def(VEC), use(VEC)}, 0, 2},
    {VNEG,     "vcpysn {1},{1},{0}",      {def(VEC), use(VEC)}, 0, 2},
    {VABS,     "vcpys $f31,{1},{0}",      {def(VEC), use(VEC)}, 0, 2},
    {VZERO,    "vcpys $f31,$f31,{0}",     {def(VEC)}, kRematerializable, 2},
    {VINSW,    "vinsw {2},{1},{3},{0}",   {def(VEC), use(VEC), use(FPR), kLane}},
    {VINSF,    "vinsf {2},{1},{3},{0}",   {def(VEC), use(VEC), use(FPR), kLane}},
    {VEXTW,    "vextw {1},{2},{0}",       {def(FPR), use(VEC), kLane}},
    {VEXTF,    "vextf {1},{2},{0}",       {def(FPR), use(VEC), kLane}},
    {VCPYW,    "vcpyw {1},{0}",           {def(VEC), use(FPR)}},
    {VCPYF,    "vcpyf {1},{0}",           {def(VEC), use(FPR)}},
    {VCON,     "vcon{4:lane} {1},{2},{3},{0}", {def(VEC), use(VEC), use(VEC), use(FPR), kElement}},
    {VSHFW,    "vshfw {1},{2},{3},{0}",   {def(VEC), use(VEC), use(VEC), use(FPR)}, 0, 2},
    {VSELEQW,  "vseleqw {1},{2},{3},{0}", kVector3, 0, 2},

    {BR,   "br $31,{0}",       {kTarget}, kIsBarrier},
    {BCC,  "b{0} {1},{2}",     {kCondition, use(GPR), kTarget}, kIsBranch},
    {FBCC, "fb{0} {1},{2}",    {kCondition, use(FPR), kTarget}, kIsBranch},
    {JMP,  "jmp $31,({0}),0",  {use(GPR)}, kIsBarrier},
    {RET,  "ret $31,($26),1",  {}, kIsBarrier | kIsReturn},
    // A direct callee shares our gp and leaves it as it was. After any other, gp is set again.
    {BSR,  "bsr $26,{0} !samegp", {symbol(PcRelative)}, kIsCall, 1, &kCallWithGp},
    {CALL, "ldl $27,{0}($29) !literal!{:new}\n"
           "call $26,($27),{0} !lituse_jsr!{:same}\n"
           "ldih $29,0($26) !gpdisp!{:new}\n"
           "ldi $29,0($29) !gpdisp!{:same}", {symbol(Got)}, kIsCall, 1, &kCallWithGp},
    {CALLreg, "call $26,({0}),0\n"
              "ldih $29,0($26) !gpdisp!{:new}\n"
              "ldi $29,0($29) !gpdisp!{:same}", {useIn(kCallee)}, kIsCall, 1, &kCall},
    {CALLdivide, "ldl {0},{1}($29) !literal!{:new}\n"
                 "call $23,({0}),{1} !lituse_jsrdirect!{:same}",
                 {defIn(kCallee), symbol(Got), useIn(gpr(24)), useIn(gpr(25))},
                 kHasSideEffects, 1, &kDivision},
    {BRtail,   "br $31,{0} !samegp", {symbol(PcRelative)}, kIsBarrier | kIsReturn, 1, &kReadsGp},
    {TRAP,     "sys_call 0x80", {}, kHasSideEffects},
    {TRAPend,  "sys_call 0x80", {}, kHasSideEffects | kIsBarrier},
    {SETGP,    "ldih $29,0($27) !gpdisp!{:new}\n"
               "ldi $29,0($29) !gpdisp!{:same}", {}, 0, 1, &kSetsGp},
    {PROLOGUE, ".prologue {0}", {imm()}, kHasSideEffects | kIsMeta},
    // Moves the stack pointer down to its second operand, a page at a time.
    {PROBE,    "ldi $30,-4096($30)\nstl $31,0($30)\ncmpeq $30,{1},{0}\nbeq {0},.-12",
               {def(GPR), use(GPR)}, kHasSideEffects},
    {PREFETCH, "ldw $31,0({0})", {use(GPR)}, kHasSideEffects},
    // A jump brings back only gp and the registers that find the frame; all others count as lost.
    {SETJMP,   "stl $14,8({1})\nstl $15,16({1})\nstl $29,24({1})\nstl $30,32({1})\n"
               "br $1,.+12\nldi {0},1($31)\nbr $31,.+12\nstl $1,0({1})\nldi {0},0($31)",
               {defIn(gpr(0)), useIn(gpr(16))}, kIsCall, 1, &kLosesAll},
    {LONGJMP,  "ldl $1,0({0})\nldl $14,8({0})\nldl $15,16({0})\nldl $29,24({0})\nldl $30,32({0})\n"
               "jmp $31,($1),0", {useIn(gpr(16))}, kHasSideEffects},

    // The store happens only if `wr_f` has set the flag, and `rd_f` tells whether it did.
    {MEMB,         "memb", {}, kHasSideEffects},
    {ATOMICupdate, "lld{4:size} {0},0({2})\nldi {1},1($31)\nwr_f {1}\n{5:update} {0},{3},{1}\n"
                   "lst{4:size} {1},0({2})\nrd_f {1}\nbeq {1},.-24",
                   {kEarly, kEarly, use(GPR), use(GPR), imm(), imm()}, kHasSideEffects},
    {ATOMICswap,   "lld{4:size} {0},0({2})\nldi {1},1($31)\nwr_f {1}\nmov {3},{1}\n"
                   "lst{4:size} {1},0({2})\nrd_f {1}\nbeq {1},.-24",
                   {kEarly, kEarly, use(GPR), use(GPR), imm()}, kHasSideEffects},
    {ATOMICcas,    "lld{6:size} {0},0({3})\ncmpeq {0},{4},{1}\nwr_f {1}\nmov {5},{2}\n"
                   "lst{6:size} {2},0({3})\nrd_f {2}\nbeq {1},.+8\nbeq {2},.-28",
                   {kEarly, kEarly, kEarly, use(GPR), use(GPR), use(GPR), imm()}, kHasSideEffects},

    {TLSpointer, "sys_call 0x9e", {defIn(gpr(0))}},
    {TLSle,  "ldih {0},{1}($31) !tprelhi\nldi {0},{1}({0}) !tprello", kThreadLocal, kRematerializable, 2},
    {TLSie,  "ldl {0},{1}($29) !gottprel", kThreadLocal, kRematerializable, 4, &kReadsGp},
    {TLSgd,  "ldi $16,{1}($29) !tlsgd!{:new}\n"
             "ldl $27,__tls_get_addr($29) !literal!{:same}\n"
             "call $26,($27),__tls_get_addr !lituse_tlsgd!{:same}\n"
             "ldih $29,0($26) !gpdisp!{:new}\n"
             "ldi $29,0($29) !gpdisp!{:same}", {defIn(gpr(0)), symbol(ThreadLocal)}, kIsCall, 1, &kCallWithGp},
    {TLSldm, "ldi $16,{1}($29) !tlsldm!{:new}\n"
             "ldl $27,__tls_get_addr($29) !literal!{:same}\n"
             "call $26,($27),__tls_get_addr !lituse_tlsldm!{:same}\n"
             "ldih $29,0($26) !gpdisp!{:new}\n"
             "ldi $29,0($29) !gpdisp!{:same}", {defIn(gpr(0)), symbol(ThreadLocal)}, kIsCall, 1, &kCallWithGp},
    {TLSldo, "ldih {0},{1}($31) !dtprelhi\nldi {0},{1}({0}) !dtprello", kThreadLocal, kRematerializable, 2},
};
// clang-format on
static_assert(machine::isWellFormed(kInstrs));

}  // namespace

std::span<const InstrDesc> instructions() { return kInstrs; }

}  // namespace dagcc::sunway
