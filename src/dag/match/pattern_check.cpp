#include "dag/match/pattern_check.h"

#include <algorithm>

#include "dag/target.h"
#include "support/fault.h"

namespace dagcc::dag {
namespace {

using machine::Operand;
using machine::OperandSpec;

constexpr OperandSpec kAnyRegister = machine::specs::use();

class PatternChecker {
 public:
  PatternChecker(const Target& target, Pattern& pattern) : target_(target), pattern_(pattern) {}

  void run() {
    SmallVector<Step*, 8> inputs;
    for (Step& step : pattern_.output.steps) {
      if (step.kind == Step::Instruction) {
        bindInputs(step, std::span(inputs).last(step.inputCount));
        inputs.resize(inputs.size() - step.inputCount);
      }
      if (step.isNested) {
        inputs.push_back(&step);
      } else if (step.kind != Step::Instruction) {
        bind(step, kAnyRegister);
      }
    }
  }

 private:
  template <class... Args>
  [[noreturn]] void refuse(fmt::format_string<Args...> format, Args&&... args) const {
    fault("pattern '{}' {}", pattern_.name, fmt::format(format, std::forward<Args>(args)...));
  }

  void bindInputs(const Step& instruction, std::span<Step* const> inputs) const {
    const machine::InstrDesc& desc = target_.machine[instruction.opcode];
    const size_t wanted = desc.operands.size() - desc.defCount;
    if (inputs.size() < wanted || (inputs.size() > wanted && !desc.isVariadic()))
      refuse("gives '{}' {} inputs, not {}", desc.text, inputs.size(), wanted);
    for (size_t i = 0; i < inputs.size(); ++i) bind(*inputs[i], desc.operand(desc.defCount + i));
    const auto isAccess = [&](const Term& term) { return payloadOf(term) == Payload::Memory; };
    if (desc.has(machine::kMayLoad | machine::kMayStore) &&
        std::ranges::none_of(pattern_.tree.terms, isAccess))
      refuse("matches no load or store to give '{}' its memory operand", desc.text);
  }

  void bind(Step& step, const OperandSpec& spec) const {
    step.spec = &spec;
    const std::optional<Operand::Kind> kind = kindOf(step, spec);
    if (!kind || !fits(*kind, spec))
      refuse("gives something else where {} is needed", describe(spec.kind));
    step.operand.kind = *kind;
    if (step.kind == Step::Literal && *kind == Operand::Immediate &&
        !spec.canEncode(step.operand.value))
      refuse("gives {} to an operand that cannot encode it", step.operand.value);
    const bool isPack = step.kind == Step::Instruction && step.opcode == machine::kPack;
    const unsigned size =
        spec.cls == machine::kAnyClass ? 1 : target_.machine.classes[spec.cls].tupleSize;
    if ((isPack ? step.inputCount : 1U) != size) refuse("needs a tuple of {} registers", size);
  }

  Payload payloadOf(const Term& term) const {
    return term.kind == Term::Any ? Payload::Flags : target_.infoOf(term.op).payload;
  }

  const Term& termOf(uint8_t slot) const {
    const auto& terms = pattern_.tree.terms;
    const Term* term =
        slot == trees::root.slot ? terms.begin() : std::ranges::find(terms, slot, &Term::slot);
    if (term == terms.end()) refuse("uses a placeholder that its tree does not bind");
    return *term;
  }

  std::optional<Operand::Kind> kindOf(const Step& step, const OperandSpec& spec) const {
    if (step.kind == Step::Literal) return step.operand.kind;
    if (step.kind == Step::Routine) return Operand::ExternalSymbol;
    if (step.kind == Step::Taken) return Operand::Block;
    if (step.kind == Step::Instruction) return Operand::Register;
    const Payload payload = payloadOf(termOf(step.slot));
    if (step.transform) {
      const bool isNumber =
          payload == Payload::Constant || payload == Payload::Number || payload == Payload::Lane;
      return isNumber ? std::optional(Operand::Immediate) : std::nullopt;
    }
    if (spec.takesRegister()) return Operand::Register;
    switch (payload) {
      case Payload::Constant:
        if (spec.kind == OperandSpec::Symbol) return Operand::ConstantPool;
        return spec.kind == OperandSpec::Lane ? Operand::Lane : Operand::Immediate;
      case Payload::Number: return Operand::Immediate;
      case Payload::Lane: return Operand::Lane;
      case Payload::Element: return Operand::Element;
      case Payload::Condition: return Operand::Condition;
      case Payload::Shift: return Operand::Shift;
      case Payload::Global: return Operand::Global;
      case Payload::ConstantPool: return Operand::ConstantPool;
      case Payload::JumpTable: return Operand::JumpTable;
      default: return std::nullopt;
    }
  }

  const Target& target_;
  Pattern& pattern_;
};

}  // namespace

void bindOperands(const Target& target, Pattern& pattern) { PatternChecker(target, pattern).run(); }

}  // namespace dagcc::dag
