// Inline assembly. The statement becomes one machine instruction, whose text is its template and
// whose operands are what the constraints ask for. Where any register of a class will do, the
// allocator chooses. A named register, or one of a pair, is chosen here.

#include <charconv>

#include "analysis/memory/aliasing.h"
#include "dag/build/builder.h"
#include "dag/parts.h"
#include "support/text.h"

namespace dagcc::dag {

using ir::AsmConstraint;
using machine::Operand;
using machine::Reg;

class Builder::AsmLowering {
 public:
  AsmLowering(Builder& builder, ir::ValueId call, const ir::InlineAsm& statement)
      : builder_(builder),
        dag_(builder.dag_),
        source_(builder.source_),
        machine_(builder.target_.machine),
        special_(builder.target_.special),
        call_(call),
        statement_(statement),
        constraints_(ir::parseConstraints(statement.constraints)) {}

  Values run() {
    std::vector<std::string>& texts = builder_.function_.asmTexts;
    site_.slots.push_back({static_cast<int64_t>(texts.size())});
    reserveNamedRegisters();
    const Leaves results = builder_.leavesOf(source_[call_].type);
    unsigned nextResult = 0, nextArgument = 1;
    for (const AsmConstraint& constraint : constraints_) {
      if (constraint.isResult()) {
        places_.push_back(output(constraint, results[nextResult++].type));
      } else if (constraint.isArgument()) {
        places_.push_back(input(constraint, source_.operand(call_, nextArgument++)));
      }
    }
    for (InstructionSite::Slot& slot : std::span(site_.slots).subspan(1))
      slot.operand.isImplicit = true;
    std::erase_if(site_.earlyClobbers,
                  [&](Reg reg) { return machine_.unitsOf(reg).intersects(holdingInputs_); });
    texts.push_back(translate(statement_.text));

    const Values parts = builder_.runSite(site_, inputs_, builder_.chain_, results_);
    Values joined;
    std::span<const Value> rest = parts;
    for (size_t i = 0; i < places_.size(); ++i) {
      if (!constraints_[i].isResult()) continue;
      joined.push_back(fromParts(rest.first(places_[i].parts), results[joined.size()].type));
      rest = rest.subspan(places_[i].parts);
    }
    return joined;
  }

 private:
  static bool isNamed(const AsmConstraint& constraint) { return constraint.code.starts_with('{'); }

  Reg namedBy(const AsmConstraint& constraint) const {
    const std::string_view name = constraint.code.substr(1, constraint.code.size() - 2);
    const Reg reg = builder_.registerNamed(name);
    if (!reg) builder_.refuse(fmt::format("an operand in '{}'", name));
    return reg;
  }

  void reserveNamedRegisters() {
    for (const AsmConstraint& constraint : constraints_) {
      if (isNamed(constraint)) taken_ |= machine_.unitsOf(namedBy(constraint));
    }
    const machine::UnitSet operands = taken_;
    for (const AsmConstraint& constraint : constraints_) {
      const Reg reg = constraint.kind == AsmConstraint::Clobber
                          ? builder_.registerClobberedBy(constraint.code)
                          : Reg();
      if (!reg) continue;
      if (operands.intersects(machine_.unitsOf(reg)))
        builder_.refuse(
            fmt::format("an 'asm' that clobbers '{}', where an operand is", constraint.code));
      taken_ |= machine_.unitsOf(reg);
      site_.earlyClobbers.push_back(reg);
    }
  }

  // The constraints that ask for a register: the target's own, and `r`.
  std::string registerLetters() const {
    return fmt::format("r{}", builder_.target_.info.inlineAsm.registerLetters);
  }

  // Those of the first letter that has any for the type.
  AsmRegisters registersFor(const AsmConstraint& constraint, VT type) const {
    const Reg named = isNamed(constraint) ? namedBy(constraint) : Reg();
    const std::string anyLetter = registerLetters();
    for (const char letter : named ? std::string_view(anyLetter) : constraint.code) {
      std::optional<AsmRegisters> allowed = special_.asmRegisters(letter, type);
      if (!allowed || !builder_.target_.isLegal(allowed->partType)) continue;
      if (!named) return *allowed;
      for (const Reg reg : machine_.classes[allowed->cls].order) {
        if (machine_.registers[reg.id].name == machine_.registers[named.id].name)
          return {allowed->partType, allowed->cls, {reg}};
      }
    }
    builder_.refuse(fmt::format("an operand of {} bits with the constraint '{}'", type.bits(),
                                constraint.code));
  }

  // The first of the registers that the operand must be in; none if the allocator may choose.
  Reg choose(const AsmConstraint& constraint, const AsmRegisters& allowed, unsigned parts) {
    for (const Reg first : allowed.choices) {
      machine::UnitSet units;
      for (unsigned i = 0; i < parts; ++i) units |= machine_.unitsOf(first + i);
      if (units.intersects(machine_.unitsOf(machine_.stackPointer))) continue;
      if (!isNamed(constraint) && units.intersects(taken_)) continue;
      taken_ |= units;
      return first;
    }
    if (!allowed.choices.empty())
      builder_.refuse("an 'asm' that needs more registers than there are");
    return {};
  }

  static unsigned partsOf(VT type, VT partType) {
    return std::max(1U, type.bits() / partType.bits());
  }

  AsmPlace nextPlace(AsmPlace::Kind kind, unsigned parts, machine::ClassId cls) const {
    return {kind, static_cast<unsigned>(site_.slots.size()), parts, cls};
  }

  bool isTied(size_t output) const {
    return std::ranges::any_of(constraints_, [&](auto& other) { return other.tiedTo == output; });
  }

  AsmPlace output(const AsmConstraint& constraint, VT type) {
    const AsmRegisters allowed = registersFor(constraint, type);
    const AsmPlace place =
        nextPlace(AsmPlace::Register, partsOf(type, allowed.partType), allowed.cls);
    const Reg first = choose(constraint, allowed, place.parts);
    for (unsigned i = 0; i < place.parts; ++i) {
      const Reg result = builder_.function_.newRegister(allowed.cls);
      Operand def = Operand::implicitDef(first ? first + i : result);
      // A tied output has its register from before the instruction anyway.
      def.isEarlyClobber = constraint.isEarlyClobber && !first && !isTied(places_.size());
      if (constraint.isEarlyClobber && first) site_.earlyClobbers.push_back(first + i);
      site_.slots.push_back({def, allowed.cls, first ? result : Reg()});
      results_.push_back({result, allowed.partType});
    }
    return place;
  }

  // A number, or a symbol plus a number, if the constraint takes it as that.
  std::optional<AsmPlace> immediate(std::string_view letters, ir::ValueId argument) {
    const ir::Value& value = source_[argument];
    const auto takes = [&](std::string_view any) {
      return letters.find_first_of(any) != std::string_view::npos;
    };
    if (value.op == ir::Op::Constant && !source_.typeOf(argument).isVector()) {
      const int64_t number = signExtend(value.payload, source_.typeOf(argument).bits);
      const auto accepts = [&](const ir::ImmediateConstraint& range) {
        return takes({&range.letter, 1}) && range.accepts(number);
      };
      if (!source_.typeOf(argument).isFloat() &&
          (takes("in") || std::ranges::any_of(builder_.target_.info.inlineAsm.immediates, accepts)))
        return AsmPlace{.kind = AsmPlace::Number, .number = number};
    }
    const ir::Location address =
        locate(source_, value.op == ir::Op::PtrToInt ? source_.operand(argument, 0) : argument);
    if (!takes("is") || source_[address.base].op != ir::Op::Global) return std::nullopt;
    const AsmPlace place = nextPlace(AsmPlace::Symbol, 1, machine::kAnyClass);
    site_.slots.push_back(
        {Operand(Operand::Global, source_[address.base].global().index, address.offset)});
    return place;
  }

  AsmPlace input(const AsmConstraint& constraint, ir::ValueId argument) {
    if (constraint.isIndirect) {
      AsmPlace place = input({.code = "r"}, argument);
      place.kind = AsmPlace::Memory;
      return place;
    }
    const AsmConstraint& own = constraint.tiedTo ? constraints_[*constraint.tiedTo] : constraint;
    if (!constraint.tiedTo && !isNamed(own)) {
      if (const std::optional<AsmPlace> place = immediate(own.code, argument)) return *place;
      if (own.code.find_first_of(registerLetters()) == std::string_view::npos)
        builder_.refuse(
            fmt::format("an operand that is not a constant that '{}' accepts", own.code));
    }
    const Value value = builder_.get(argument);
    const AsmRegisters allowed = registersFor(own, dag_.type(value));
    const AsmPlace place =
        nextPlace(AsmPlace::Register, partsOf(dag_.type(value), allowed.partType), allowed.cls);
    const unsigned tied = constraint.tiedTo ? places_[*constraint.tiedTo].position : 0;
    const Reg first = tied == 0                  ? choose(own, allowed, place.parts)
                      : site_.slots[tied].result ? site_.slots[tied].operand.reg()
                                                 : Reg();
    for (unsigned i = 0; i < place.parts; ++i) {
      Operand use(first ? first + i : Reg());
      if (first) holdingInputs_ |= machine_.unitsOf(first + i);
      if (tied != 0 && !first) use.tiedTo = static_cast<int8_t>(tied + i);
      site_.slots.push_back({use, allowed.cls});
    }
    if (site_.slots.size() > INT8_MAX) builder_.refuse("an 'asm' with so many operands");
    addParts(value, allowed.partType);
    return place;
  }

  // A value keeps its bits, whichever kind of register it goes in.
  void addParts(Value value, VT partType) {
    const VT type = dag_.type(value);
    if (type == partType) return inputs_.push_back(value);
    const Value bits = dag_.cast(Op::Bitcast, value, VT::integer(type.bits()));
    if (!partType.isFloat())
      return splitIntoParts(dag_, bits, partType, builder_.target_.extensionOf(dag_.type(bits)),
                            inputs_);
    inputs_.push_back(
        dag_.cast(Op::Bitcast, dag_.resize(bits, partType.asInteger(), Extension::Zero), partType));
  }

  Value fromParts(std::span<const Value> parts, VT type) {
    const VT partType = dag_.type(parts[0]);
    if (type == partType) return parts[0];
    const VT integer = VT::integer(type.bits());
    const Value bits = partType.isFloat()
                           ? dag_.resize(dag_.cast(Op::Bitcast, parts[0], partType.asInteger()),
                                         integer, Extension::None)
                           : joinParts(dag_, integer, parts, Extension::None);
    return dag_.cast(Op::Bitcast, bits, type);
  }

  // `reference` is what follows a `$`, without braces: `1`, `1:H` or `:uid`.
  std::string operandText(std::string_view reference) const {
    if (reference == ":uid") return "{:unique}";
    if (reference == ":private") return std::string(machine_.syntax.privatePrefix);
    size_t number = SIZE_MAX;
    const char* end = std::from_chars(reference.begin(), reference.end(), number).ptr;
    const std::string_view modifier(end, reference.end());
    if (number >= places_.size() || (!modifier.empty() && modifier.size() != 2))
      builder_.refuse(fmt::format("an 'asm' that names the operand '{}'", reference));
    std::string text =
        special_.asmOperandText(modifier.empty() ? ' ' : modifier[1], places_[number]);
    if (text.empty())
      builder_.refuse(
          fmt::format("the modifier '{}' on operand {} of an 'asm'", modifier.substr(1), number));
    return text;
  }

  std::string translate(std::string_view text) const {
    std::string out;
    for (size_t i = 0; i < text.size(); ++i) {
      const char next = i + 1 < text.size() ? text[i + 1] : ' ';
      if (text[i] != '$' || next == '$') {
        // An operand may put a digit after a brace, which would then start a placeholder.
        out += text[i] == '{' ? "{:brace}" : text.substr(i, 1);
        i += text[i] == '$' ? 1 : 0;
        continue;
      }
      const size_t first = next == '{' ? i + 2 : i + 1;
      const size_t end =
          std::min(text.size(),
                   next == '{' ? text.find('}', i) : text.find_first_not_of("0123456789", first));
      out += operandText(text.substr(first, end - first));
      i = next == '{' ? end : end - 1;
    }
    return out;
  }

  Builder& builder_;
  Dag& dag_;
  const ir::Function& source_;
  const machine::Machine& machine_;
  const SpecialInstrs& special_;
  const ir::ValueId call_;
  const ir::InlineAsm& statement_;
  const std::vector<AsmConstraint> constraints_;

  InstructionSite site_{.opcode = machine::kInlineAsm};
  std::vector<AsmPlace> places_;  // For each constraint but the clobbers.
  Values inputs_;
  std::vector<std::pair<Reg, VT>> results_;
  machine::UnitSet taken_, holdingInputs_;
};

Reg Builder::registerNamed(std::string_view name) const {
  const machine::Machine& machine = target_.machine;
  for (const auto& [alias, reg] : machine.registerAliases) {
    if (alias == name) return reg;
  }
  const auto named = std::ranges::find(machine.registers, name, &machine::PhysicalRegister::name);
  if (name.empty() || named == machine.registers.end()) return {};
  return {static_cast<uint32_t>(named - machine.registers.begin())};
}

// None for a name that is no register.
Reg Builder::registerClobberedBy(std::string_view name) const {
  // Clang adds the last three to every `asm` for x86.
  if (listsWord("memory cc dirflag fpsr flags", name)) return {};
  const machine::Machine& machine = target_.machine;
  const Reg reg = registerNamed(name);
  if (!reg || machine.unitsOf(reg) == machine.unitsOf(machine.stackPointer))
    refuse(fmt::format("an 'asm' that clobbers '{}'", name));
  return reg;
}

Values Builder::inlineAsm(ir::ValueId call) {
  const ir::InlineAsm& statement = module_[source_[source_.operand(call, 0)].inlineAsm()];
  const auto namesRegister = [](const AsmConstraint& each) { return each.code.starts_with('{'); };
  if (statement.isEmpty() &&
      std::ranges::none_of(ir::parseConstraints(statement.constraints), namesRegister))
    return emptyAsm(call);
  if (!target_.special.asmRegisters) refuse("inline assembly");
  return AsmLowering(*this, call, statement).run();
}

}  // namespace dagcc::dag
