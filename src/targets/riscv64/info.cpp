#include "targets/riscv64/info.h"

#include <algorithm>

#include "ir/loop_model.h"
#include "support/text.h"
#include "targets/riscv64/abi.h"
#include "targets/riscv64/instructions.h"

namespace dagcc::riscv64 {
namespace {

using enum ir::QuadRoutine::Operation;
using ir::Predicate;

// libgcc's. A comparison gives a number that compares with 0 as the operands do with each other.
constexpr ir::QuadRoutine kQuadRoutines[] = {
    {Add, "__addtf3"},
    {Subtract, "__subtf3"},
    {Multiply, "__multf3"},
    {Divide, "__divtf3"},
    {Equal, "__eqtf2", {}, Predicate::Eq},
    {NotEqual, "__netf2", {}, Predicate::Ne},
    {Less, "__lttf2", {}, Predicate::SLt},
    {Greater, "__gttf2", {}, Predicate::SGt},
    {LessEqual, "__letf2", {}, Predicate::SLe},
    {GreaterEqual, "__getf2", {}, Predicate::SGe},
    {FromSigned, "__floatditf"},
    {FromUnsigned, "__floatunditf"},
    {FromDouble, "__extenddftf2"},
    {ToSigned, "__fixtfdi"},
    {ToUnsigned, "__fixunstfdi"},
    {ToDouble, "__trunctfdf2"},
};

constexpr ir::ImmediateConstraint kImmediates[] = {
    {'I', isImm12},
    {'J', [](int64_t n) { return n == 0; }},
    {'K', [](int64_t n) { return fitsUnsigned(n, 5); }},
};

// The one addressing mode is a register plus 12 bits.
constexpr ir::LoopModel kLoopModel{
    .addressing = [](ir::Shape) { return ir::Addressing{.reach = 2040}; },
    .pointerRegisters = 16,
    .comparesAndBranches = true,
    .addsScaled = false,
    .unrollsWithRemainder = true,
};

// From the RISC-V C API. An extension's macro gives its version.
constexpr std::string_view kMacros =
    "__riscv=1 __riscv_xlen=64 __riscv_flen=64 __riscv_float_abi_double=1 __riscv_arch_test=1 "
    "__riscv_i=2001000 __riscv_m=2000000 __riscv_a=2001000 __riscv_f=2002000 __riscv_d=2002000 "
    "__riscv_zicsr=2000000 __riscv_zifencei=2000000 __riscv_atomic=1 __riscv_mul=1 __riscv_div=1 "
    "__riscv_muldiv=1 __riscv_fdiv=1 __riscv_fsqrt=1";

struct Extension {
  std::string_view name;
  Feature feature;
  std::string_view macro;
};
constexpr Extension kExtensions[] = {{"zba", kZba, "__riscv_zba=1000000"},
                                     {"zbb", kZbb, "__riscv_zbb=1000000"},
                                     {"zbs", kZbs, "__riscv_zbs=1000000"}};

std::vector<std::string_view> macrosFor(const ir::TargetOptions& options) {
  std::vector<std::string_view> macros = splitWords(kMacros);
  for (const Extension& extension : kExtensions) {
    if (options.features & extension.feature) macros.push_back(extension.macro);
  }
  if (!(options.features & kUncompressed))
    macros.insert(macros.end(), {"__riscv_c=2000000", "__riscv_compressed=1"});
  macros.emplace_back(options.positionIndependent || (options.features & kAnyAddress)
                          ? "__riscv_cmodel_medany=1"
                          : "__riscv_cmodel_medlow=1");
  return macros;
}

}  // namespace

ir::Architecture readArchitecture(std::string_view isa) {
  if (isa.starts_with("rv32")) return {.lacking = "RV32"};
  const std::vector<std::string_view> parts = splitWords(isa, '_');
  if (isa.starts_with("rv64") && parts[0].find('v', 2) != std::string_view::npos)
    return {.lacking = "the V extension"};
  if (parts.empty() || !listsWord("rv64g rv64gc rv64imafd rv64imafdc", parts[0]))
    return {.lacking = "a base other than rv64g or rv64gc"};
  unsigned features = parts[0].ends_with('c') ? 0 : kUncompressed;
  for (const std::string_view name : std::span(parts).subspan(1)) {
    const Extension* known = std::ranges::find(kExtensions, name, &Extension::name);
    if (known != std::end(kExtensions)) {
      features |= known->feature;
    } else if (!listsWord("zicsr zifencei", name)) {  // These are part of G.
      return {.lacking = name == "v" ? "the V extension" : fmt::format("the extension '{}'", name)};
    }
  }
  return {features};
}

ir::TargetInfo targetInfo(const ir::TargetOptions& options) {
  return {
      .name = "riscv64",
      .triple = "riscv64-unknown-linux-gnu",
      .dataLayout = "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128",
      .options = options,
      .wordBytes = 8,
      .maxVectorAlign = 1 << 28,  // A vector is aligned to its size, however large.
      .biggestAlign = 16,
      .signExtendsInts = true,
      .takesAnyAddress = options.unalignedAccess.value_or(false),
      .hasDivider = true,
      .hasConditionalMove = false,
      .wcharIsSigned = true,
      .longDouble = ir::FloatFormat::Binary128,
      .quadRoutines = kQuadRoutines,
      .leastAtomicBytes = 4,
      .mostAtomicBytes = 8,
      .hasLandingPads = true,
      .macros = macrosFor(options),
      .inlineAsm = {"f", kImmediates, "sp x2", "li ${},{}", "j {}"},
      .convention = callingConvention(),
      .vaList = ir::VaListStyle::Pointer,
      .loopModel = &kLoopModel,
  };
}

}  // namespace dagcc::riscv64
