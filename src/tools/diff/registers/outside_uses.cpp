#include "tools/diff/registers/outside_uses.h"

#include <algorithm>
#include <unordered_map>

#include "tools/diff/words.h"

namespace dagcc::diff {
namespace {

// Stopping early leaves too few registers live, which only makes more of them look global.
constexpr unsigned kMostIterations = 12;

Units unitsOf(const Effect& effect, bool areDefs) {
  Units units;
  for (const Operand& operand : effect.operands) {
    for (uint8_t n = 0; n < operand.reg.count && operand.isDef == areDefs; ++n)
      units.set(operand.reg.first + n);
  }
  return units;
}

// Backward dataflow analysis over the lines of one function.
class Liveness {
 public:
  Liveness(const Part& function, const Isa& isa)
      : effects(function.lines.size()),
        liveOut(function.lines.size()),
        lines_(function.lines),
        isa_(isa) {
    for (size_t i = 0; i < lines_.size(); ++i) {
      if (lines_[i].role == Role::Instruction) effects[i] = isa.effectOf(lines_[i].tokens);
      if (lines_[i].defines) atLabel_[lines_[i].defines];
    }
    for (unsigned iteration = 0; iteration < kMostIterations && walk();) ++iteration;
  }

  Units deadAt(size_t line) const {
    const Units defined = unitsOf(effects[line], true) & ~isa_.reserved;
    return (defined & liveOut[line]).none() ? defined : Units();
  }

  std::vector<Effect> effects;
  std::vector<Units> liveOut;
  Units liveIn;

 private:
  // What is live where the instruction goes, other than to the next one.
  Units liveAtTarget(const Line& line, Flow flow) const {
    const Units passed = isa_.arguments | isa_.returnAddress | isa_.calleeSaved;
    const auto label = atLabel_.find(firstLabelIn(line.tokens));
    switch (flow) {
      case Flow::Jump: return label != atLabel_.end() ? label->second : passed;
      case Flow::Table: return atAnyLabel_;
      case Flow::Indirect: return atAnyLabel_ | passed;
      case Flow::Call: return isa_.arguments;
      case Flow::Return: return isa_.results | isa_.calleeSaved;
      default: return {};
    }
  }

  // Returns whether anything changed.
  bool walk() {
    bool hasChanged = false;
    Units live;
    for (size_t i = lines_.size(); i-- > 0;) {
      if (lines_[i].defines) {
        hasChanged |= std::exchange(atLabel_[lines_[i].defines], live) != live;
        atAnyLabel_ |= live;
      }
      if (lines_[i].role != Role::Instruction) continue;
      const Effect& effect = effects[i];
      if (!effect.fallsThrough()) live.reset();
      liveOut[i] = live |= liveAtTarget(lines_[i], effect.flow);
      live = (live & ~unitsOf(effect, true)) | unitsOf(effect, false) | effect.implicit;
    }
    liveIn = live;
    return hasChanged;
  }

  const std::vector<Line>& lines_;
  const Isa& isa_;
  std::unordered_map<LabelId, Units> atLabel_;
  Units atAnyLabel_;
};

// The units that the instruction certainly reads. Its destination may count as a use only because
// it is written in part, as by `sete`, or on a condition.
Units sourcesOf(const Line& line, const Effect& effect, const Isa& isa) {
  if (effect.flow != Flow::Next || effect.mayBeSave) return {};
  Units sources = unitsOf(effect, false);
  if (isAmong(line.tokens[0].text, "add* sub* inc* dec*")) return sources;
  for (const Operand& operand : effect.operands) {
    if (operand.token == (isa.writesLastOperand ? line.tokens.size() - 1 : 1) && !operand.isDef)
      sources.reset(operand.reg.first);
  }
  return sources;
}

Units globalsShownBy(const Part& function, const Isa& isa) {
  // These have no other effect, such as on the flags or the stack, for which they may be there.
  constexpr std::string_view kAssigning =
      "mov* mv li lea* la lla lda ldi add addi addl addq sub subl subq xor* ld lw ldr ldl ldq";
  const Liveness liveness(function, isa);
  Units globals, mentioned;
  for (size_t i = 0; i < function.lines.size(); ++i) {
    const Line& line = function.lines[i];
    if (line.role != Role::Instruction) continue;
    const Effect& effect = liveness.effects[i];
    if (isAmong(line.tokens[0].text, kAssigning)) globals |= liveness.deadAt(i);
    globals |= sourcesOf(line, effect, isa) & liveness.liveIn & ~mentioned;
    mentioned |= unitsOf(effect, true) | unitsOf(effect, false) | effect.implicit;
  }
  return globals & isa.temporaries;
}

}  // namespace

std::vector<Units> deadDefinitions(const Part& function, const Isa& isa) {
  const Liveness liveness(function, isa);
  std::vector<Units> dead(function.lines.size());
  for (size_t i = 0; i < dead.size(); ++i) dead[i] = liveness.deadAt(i);
  return dead;
}

Units globalRegisters(const Listing& listing) {
  Units globals;
  for (const Part& part : listing.parts) {
    if (part.kind == PartKind::Function && part.isWholeFunction())
      globals |= globalsShownBy(part, *listing.isa);
  }
  return globals;
}

LabelId firstLabelIn(Tokens tokens) {
  const auto found =
      std::ranges::find_if(tokens, [](const Token& token) { return bool(token.label); });
  // A relocation's sequence number is not a branch target.
  return found == tokens.end() || (found != tokens.begin() && found[-1] == "!") ? LabelId()
                                                                                : found->label;
}

}  // namespace dagcc::diff
