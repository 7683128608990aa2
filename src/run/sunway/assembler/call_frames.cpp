// The `.cfi` directives, as far as a backtrace needs them: the rule for the canonical frame
// address, and where the return address and the frame pointer are saved.
#include "run/sunway/assembler/assembler.h"

namespace dagcc::sim {

void Assembler::callFrameDirective(std::string_view name) {
  FrameRule& rule = frame_;
  const auto number = [&] { return constant(INT32_MIN, UINT32_MAX, "offset"); };
  const auto namedRegister = [&] {
    scanner_.accept('$');
    return static_cast<Operand>(constant(0, UINT16_MAX, "register"));
  };
  const auto save = [&](Operand saved, int64_t offset) {
    if (saved == kReturnAddress) rule.returnAddress = static_cast<int32_t>(offset);
    if (saved == kFramePointer) rule.framePointer = static_cast<int32_t>(offset);
  };
  if (name == ".cfi_startproc") rule = {kStackPointer};
  if (name == ".cfi_endproc") rule = {};
  if (name == ".cfi_def_cfa" || name == ".cfi_def_cfa_register") rule.base = namedRegister();
  if (name == ".cfi_def_cfa") scanner_.expect(',');
  if (name == ".cfi_def_cfa" || name == ".cfi_def_cfa_offset") rule.offset = number();
  if (name == ".cfi_adjust_cfa_offset") rule.offset += number();
  if (name == ".cfi_restore") save(namedRegister(), 0);
  if (name == ".cfi_offset") {
    const Operand saved = namedRegister();
    scanner_.expect(',');
    save(saved, number());
  }
  if (name == ".cfi_remember_state") rememberedFrames_.push_back(rule);
  if (name == ".cfi_restore_state" && !rememberedFrames_.empty()) {
    rule = rememberedFrames_.back();
    rememberedFrames_.pop_back();
  }
  scanner_.skipStatement();
}

}  // namespace dagcc::sim
