// Stack protection (Cowan et al., "StackGuard", 1998). A function stores a random word, the canary,
// between its buffers and its return address, and checks it before it returns. An overrun that
// reaches the return address has changed the canary on its way.
//
//     ...; ret    =>    slot = guard; ...; if (slot != guard) __stack_chk_fail(); ret

#include "ir/branch_weights.h"
#include "ir/builder.h"
#include "opt/passes.h"
#include "opt/utils/find_instructions.h"
#include "opt/utils/split_before.h"

namespace dagcc::ir {
namespace {

constexpr uint64_t kLeastBufferBytes = 8;

// With `onlyBuffers`, only an array of characters that is large enough counts.
bool holdsArray(const Types& types, TypeId id, bool onlyBuffers) {
  const Type& type = types[id];
  if (type.kind == TypeKind::Array)
    return !onlyBuffers || (type.element == kI8 ? type.size >= kLeastBufferBytes
                                                : holdsArray(types, type.element, true));
  return std::ranges::any_of(type.fields,
                             [&](TypeId field) { return holdsArray(types, field, onlyBuffers); });
}

bool needsProtector(const Unit& unit) {
  const Global& global = unit.module[unit.id];
  if (!global.has(kStackProtection) || global.has(kNeverProtects)) return false;
  const bool isStrong = global.has(kProtectsAddressed);
  return global.has(kProtectsAlways) ||
         std::ranges::any_of(instructionsOf(unit.function, Op::Alloca), [&](ValueId id) {
           const Value& object = unit.function[id];
           return !isFixedAlloca(object) ||
                  holdsArray(unit.module.types, object.typeArgument(), !isStrong) ||
                  (isStrong && findAddressUses(unit.function, unit.effects, id).escapes);
         });
}

GlobalId declare(Module& module, std::string_view name, Global global) {
  global.name = module.names.intern(name);
  const GlobalId known = module.find(global.name);
  return known ? known : module.add(std::move(global));
}

}  // namespace

bool protectStack(Unit& unit) {
  if (!needsProtector(unit)) return false;
  Module& module = unit.module;
  Function& function = unit.function;
  const Access word{module.target.wordBytes, true};
  const ValueId guard =
      function.global(declare(module, "__stack_chk_guard", {.align = word.align, .type = kPtr}));
  Builder build(function, function[function.entry()].first);
  const ValueId slot = build.allocate(kPtr, word.align);
  unit.remark(slot, "gave '{}' a stack protector", module.nameOf(unit.id));
  callIntrinsic(module, build, Intrinsic::StackProtector, kVoid,
                {build.load(kPtr, guard, word), slot});

  BlockId failure;
  for (const BlockId block : std::vector(function.blocks())) {
    if (function[function.terminator(block)].op != Op::Return) continue;
    const BlockId exit = splitBefore(build, function.terminator(block));
    if (!failure) failure = function.addBlock(module.names.intern("stack.smashed"));
    const ValueId stored = build.load(kPtr, slot, word);
    build.branch(build.compare(Predicate::Eq, stored, build.load(kPtr, guard, word)), exit,
                 failure);
    setEdgeProbability(function, block, 0, 1);
  }
  if (!failure) return true;
  const SignatureId plain = module.signature({});
  const GlobalId fail =
      declare(module, "__stack_chk_fail", {.attributes = kNoReturn | kCold, .signature = plain});
  build.moveToEnd(failure);
  build.call(module, plain, function.global(fail), {});
  build.unreachable();
  return true;
}

}  // namespace dagcc::ir
