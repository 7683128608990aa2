// NEON's target operations: what its instructions do that the IR cannot say.
//
// Each row makes a function of the IR, a node of the DAG, a machine instruction and the pattern
// that joins the last two.
#pragma once

#include <algorithm>
#include <span>
#include <string_view>

#include "ir/builder.h"
#include "machine/ir/instr.h"
#include "targets/armv7/neon/names.h"

namespace dagcc::armv7::neon {

struct Operation {
  // LLVM's name, after `llvm.arm.neon.` or, if it has a dot, after `llvm.`. See names.h. An
  // instruction with no name is only selected for other nodes.
  std::string_view name;
  // The types of the result and the arguments, given a vector type `v`:
  //
  //     w, h  its lanes twice or half as wide     p  half as many lanes, twice as wide
  //     i, f  its lanes as integers or floats     #  a tuple of it
  //     <, >  a left or a right shift's count: a constant `v`, which is negative for the latter
  //     n     a constant i32                      m  a pointer           -  nothing
  std::string_view shape;
  // The width of `v`'s lanes is appended or, in place of a star, their type, such as `s16`.
  // Without a mnemonic, selection.cpp builds the operation from other nodes.
  std::string_view mnemonic;
  bool updatesFirst = false;  // The first argument is in the result's register.
  machine::ElementType::Kind kind = machine::ElementType::Integer;  // If the name does not say.

  constexpr bool takesCount() const { return shape.find_first_of("<>n") != shape.npos; }
  constexpr size_t registerCount() const { return shape.size() - 1 - (takesCount() ? 1 : 0); }
};

constexpr bool kUpdates = true;

// Of two rows with one name, the first that takes the arguments is used.
// clang-format off
inline constexpr Operation kOperations[] = {
    {"?add.sat", "vvv", "vqadd.*"},         {"?sub.sat", "vvv", "vqsub.*"},
    {"vhadd?", "vvv", "vhadd.*"},           {"vhsub?", "vvv", "vhsub.*"},
    {"vrhadd?", "vvv", "vrhadd.*"},         {"vabd?", "vvv", "vabd.*"},
    {"vraddhn", "hvv", "vraddhn.i"},        {"vrsubhn", "hvv", "vrsubhn.i"},
    {"vqdmulh", "vvv", "vqdmulh.s"},        {"vqrdmulh", "vvv", "vqrdmulh.s"},
    {"vqdmull", "wvv", "vqdmull.s"},
    {"vmulp", "vvv", "vmul.p"},             {"vmullp", "wvv", "vmull.p"},
    {"vmaxs", "vvv", "vmax.*", false, machine::ElementType::Signed},
    {"vmins", "vvv", "vmin.*", false, machine::ElementType::Signed},
    {"vqabs", "vv", "vqabs.s"},             {"vqneg", "vv", "vqneg.s"},
    {"vcls", "vv", "vcls.s"},
    {"vacge", "ivv", "vacge.f"},            {"vacgt", "ivv", "vacgt.f"},

    {"vpadd", "vvv", "vpadd.*"},            {"vpaddl?", "pv", "vpaddl.*"},
    {"vpmax?", "vvv", "vpmax.*"},           {"vpmin?", "vvv", "vpmin.*"},
    {"vpadal?", "ppv", "vpadal.*", kUpdates},

    {"vrecpe", "vv", "vrecpe.*", false, machine::ElementType::Unsigned},
    {"vrsqrte", "vv", "vrsqrte.*", false, machine::ElementType::Unsigned},
    {"vrecps", "vvv", "vrecps.f"},          {"vrsqrts", "vvv", "vrsqrts.f"},
    {"vcvtfp2fxs", "ivn", "vcvt.s32.f"},    {"vcvtfp2fxu", "ivn", "vcvt.u32.f"},
    {"vcvtfx?2fp", "fvn", "vcvt.f32.*"},

    {"vshift?", "vvv", "vshl.*"},
    {"vrshift?", "vv>", "vrshr.*"},         {"vrshift?", "vvv", "vrshl.*"},
    {"vqshift?", "vv<", "vqshl.*"},         {"vqshift?", "vvv", "vqshl.*"},
    {"vqrshift?", "vvv", "vqrshl.*"},       {"vqshiftsu", "vv<", "vqshlu.s"},
    {"vshiftins", "vvv<", "vsli.", kUpdates}, {"vshiftins", "vvv>", "vsri.", kUpdates},
    {"vrshiftn", "hv>", "vrshrn.i"},
    {"vqshiftn?", "hv>", "vqshrn.*"},       {"vqshiftnsu", "hv>", "vqshrun.s"},
    {"vqrshiftn?", "hv>", "vqrshrn.*"},     {"vqrshiftnsu", "hv>", "vqrshrun.s"},
    {"vqmovn?", "hv", "vqmovn.*"},          {"vqmovnsu", "hv", "vqmovun.s"},

    {"", "vvvv", "vaba.*", kUpdates},       {"", "wwvv", "vabal.*", kUpdates},
    {"", "wvv", "vabdl.*"},
    {"", "wwvv", "vqdmlal.s", kUpdates},    {"", "wwvv", "vqdmlsl.s", kUpdates},
    {"", "vvv>", "vsra.*", kUpdates},       {"", "vvv>", "vrsra.*", kUpdates},
    {"", "hvv", "vaddhn.i"},                {"", "hvv", "vsubhn.i"},
    {"", "vvv", "vtst."},                   {"", "vv", "vclz.i"},       {"", "vv", "vcnt."},
    {"", "vv", "vrev16."},                  {"", "vv", "vrev32."},      {"", "vv", "vrev64."},

    // NEON flushes subnormal floats to zero, which the IR's arithmetic may not do.
    {"dagcc.neon.fadd", "vvv"},   {"dagcc.neon.fsub", "vvv"},   {"dagcc.neon.fmul", "vvv"},
    {"dagcc.neon.fcmpeq", "ivv"},
    {"fptosi.sat", "iv"},         {"fptoui.sat", "iv"},
    {"vmull?", "wvv"},            {"vbsl", "vvvv"},
    {"vtbl#", "v#v"},             {"vtbx#", "vv#v"},
    // The last argument of an access is its alignment.
    {"vld#", "#mn"},              {"vld#dup", "#mn"},           {"vld#lane", "#m#nn"},
    {"vst#", "-m#n"},             {"vst#lane", "-m#nn"},
};
// clang-format on

// The rows that have a mnemonic.
inline constexpr std::span<const Operation> kInstructions{
    kOperations, std::ranges::find(kOperations, "", &Operation::mnemonic)};

consteval unsigned numberOf(std::string_view mnemonic) {
  return &*std::ranges::find(kInstructions, mnemonic, &Operation::mnemonic) - kOperations;
}

// The instructions that rearrange the lanes of two registers in place.
enum class Permutation : uint8_t { Transpose, Zip, Unzip };

// Which lane of the two inputs becomes lane `i` of the two results. A register has `count` lanes.
constexpr unsigned sourceLane(Permutation which, unsigned i, unsigned count) {
  const unsigned result = i / count, lane = i % count;
  if (which == Permutation::Transpose) return lane - lane % 2 + result + lane % 2 * count;
  return which == Permutation::Zip ? i / 2 + i % 2 * count : lane * 2 + result;
}

// If this is the operation's whole name, as the IR has it.
std::optional<NameParts> matchName(const Operation& operation, std::string_view name);

// Calls the operation whose row has this name. A shift's count may be given as an i32.
ir::ValueId callOperation(std::string_view name, NameParts parts, ir::TypeId vector,
                          ir::Module& module, ir::Builder& build,
                          std::span<const ir::ValueId> arguments);
// For TargetIntrinsics.
ir::ValueId callByWholeName(std::string_view name, ir::Module& module, ir::Builder& build,
                            ir::TypeId result, std::span<const ir::ValueId> arguments);

}  // namespace dagcc::armv7::neon
