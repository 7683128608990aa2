#include "tools/diff/registers/renaming.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <unordered_map>

#include "tools/diff/registers/outside_uses.h"
#include "tools/diff/registers/unwind_rules.h"
#include "tools/diff/words.h"

namespace dagcc::diff {
namespace {

constexpr uint8_t kUnmapped = UINT8_MAX;
constexpr unsigned kMostIterations = 12;  // More deeply nested loops are reported as harmful.
constexpr std::string_view kHandlerDirectives = ".cfi_lsda .personality .handlerdata";

// For each old register unit, the new one with its value.
using RegisterMap = std::array<uint8_t, kUnitCount>;

struct State {
  RegisterMap map;
  Units unreadBefore, unreadAfter;  // Defined and not used yet, so presumably live.

  void pair(uint8_t before, uint8_t after) {
    std::ranges::replace(map, after, kUnmapped);
    map[before] = after;
  }
  bool operator==(const State&) const = default;
};

// The meet operator. Returns whether `known` changed.
bool meet(std::optional<State>& known, const State& more) {
  State met = known.value_or(more);
  for (unsigned unit = 0; unit < kUnitCount; ++unit) {
    if (met.map[unit] != more.map[unit]) met.map[unit] = kUnmapped;
  }
  met.unreadBefore &= more.unreadBefore;
  met.unreadAfter &= more.unreadAfter;
  return std::exchange(known, met) != met;
}

struct UnitPair {
  uint8_t before, after;
  bool isDef;
};

// One instruction of both functions.
struct Step {
  Effect effect;
  SmallVector<UnitPair, 8> pairs;
};

std::optional<Step> stepOf(const Line& before, const Line& after, const Isa& isa) {
  Step step{isa.effectOf(before.tokens)};
  const Effect other = before.key == after.key ? step.effect : isa.effectOf(after.tokens);
  if (other.flow != step.effect.flow || other.implicit != step.effect.implicit ||
      other.operands.size() != step.effect.operands.size())
    return std::nullopt;
  size_t renamed = 0;
  for (size_t i = 0; i < other.operands.size(); ++i) {
    const Operand &a = step.effect.operands[i], &b = other.operands[i];
    if (a.token != b.token || a.reg.count != b.reg.count || a.reg.view != b.reg.view)
      return std::nullopt;
    renamed += before.tokens[a.token].text != after.tokens[a.token].text ? 1 : 0;
    for (uint8_t n = 0; n < a.reg.count; ++n) {
      const uint8_t from = a.reg.first + n, to = b.reg.first + n;
      if (!isa.reserved[from] && !isa.reserved[to]) {
        step.pairs.push_back({from, to, a.isDef && b.isDef});
      } else if (from != to) {
        return std::nullopt;
      }
    }
  }
  // Any other token that differs is a symbol that happens to be spelled like a register.
  for (size_t i = 0; i < before.tokens.size(); ++i)
    renamed -= !before.tokens[i].label && before.tokens[i].text != after.tokens[i].text ? 1 : 0;
  return renamed == 0 ? std::optional(step) : std::nullopt;
}

bool sayTheSame(const UnwindRule& a, const UnwindRule& b) {
  return a.saved.size() == b.saved.size() &&
         std::ranges::equal(a.rest, b.rest, {}, &Token::text, &Token::text);
}

class RenamingAnalysis {
 public:
  RenamingAnalysis(const Part& before, const Part& after, const Listing& listing)
      : function_(after),
        before_(before.lines),
        after_(after.lines),
        isa_(*listing.isa),
        isDisassembly_(listing.isDisassembly) {}

  Renaming run(const Units& globals) {
    if (!decode()) return result_;
    if (function_.isKnownToCallers) checkNewClobbers();
    checkOutsideUses(globals);
    pairSavedRegisters();
    checkUnwindTable();
    for (unsigned iteration = 0; iteration < kMostIterations; ++iteration) {
      hasChanged_ = false;
      unreached_ = 0;
      walk();
      if (result_.verdict == Renaming::Harmful) return result_;
      if (!hasChanged_) return unreached_ == 0 ? result_ : Renaming{Renaming::Harmful, unreached_};
    }
    return {Renaming::Harmful, line_};
  }

 private:
  struct LabelState {
    std::optional<State> state;
    bool isAddressTaken = false, isJumpTarget = false;
  };

  void worsenVerdict(Renaming::Verdict verdict) {
    if (verdict > result_.verdict) result_ = {verdict, line_};
  }

  bool decode() {
    for (const Line& line : before_) {
      if (line.defines) labels_[line.defines];
    }
    steps_.resize(before_.size());
    for (size_t i = 0; i < before_.size(); ++i) {
      const Line& line = before_[i];
      line_ = after_[i].number;
      if (line.role == Role::Instruction) {
        std::optional<Step> step = stepOf(line, after_[i], isa_);
        // With `.`, a jump may land where no label is.
        if (!step || std::ranges::count(line.tokens, ".", &Token::text) != 0) {
          worsenVerdict(Renaming::Harmful);
          return false;
        }
        steps_[i] = std::move(*step);
      }
      hasLandingPads_ |= !line.tokens.empty() && isAmong(line.tokens[0].text, kHandlerDirectives);
      if (line.role == Role::Label) continue;
      // A label that is subtracted is only the base of an offset, so its address is not taken.
      const auto minus = std::ranges::find(line.tokens, "-", &Token::text);
      const auto entry = labels_.find(firstLabelIn({line.tokens.begin(), minus}));
      if (entry == labels_.end()) continue;
      const bool isJump = steps_[i].effect.flow == Flow::Jump;
      (isJump ? entry->second.isJumpTarget : entry->second.isAddressTaken) = true;
    }
    return true;
  }

  void checkNewClobbers() {
    Units written = isa_.calleeSaved;
    for (const Step& step : steps_) {
      for (const UnitPair& pair : step.pairs)
        written[pair.before] = written[pair.before] || pair.isDef;
    }
    for (size_t i = 0; i < steps_.size(); ++i) {
      line_ = after_[i].number;
      for (const UnitPair& pair : steps_[i].pairs) {
        if (pair.before != pair.after && !written[pair.after]) worsenVerdict(Renaming::Exposed);
      }
    }
  }

  // The new function may save callee-saved r5 where the old one saved r4. Neither uses the caller's
  // value, so the two count as a pair at entry, provided that they are a pair again at every exit.
  void pairSavedRegisters() {
    std::iota(entry_.begin(), entry_.end(), 0);
    Units seenBefore, seenAfter;
    for (const Step& step : steps_) {
      for (const auto [before, after, isDef] : step.pairs) {
        if (step.effect.mayBeSave && isa_.calleeSaved[before] && isa_.calleeSaved[after] &&
            !seenBefore[before] && !seenAfter[after])
          std::swap(entry_[before], *std::ranges::find(entry_, after));
        seenBefore.set(before);
        seenAfter.set(after);
      }
    }
  }

  // A value that the function does not use itself is meant for something else.
  void checkOutsideUses(const Units& globals) {
    const std::vector<Units> dead = deadDefinitions(function_, isa_);
    for (size_t i = 0; i < steps_.size(); ++i) {
      line_ = after_[i].number;
      for (const auto [before, after, isDef] : steps_[i].pairs) {
        if (before == after) continue;
        renamed_.set(before).set(after);
        if (globals[before] || globals[after] || (isDef && dead[i][after]))
          worsenVerdict(Renaming::Global);
      }
    }
  }

  void checkUnwindTable() {
    for (size_t i = 0; i < before_.size(); ++i) {
      if (before_[i].role != Role::Unwind) continue;
      line_ = after_[i].number;
      const UnwindRule old = unwindRuleOf(before_[i].tokens, isa_);
      const auto paired = [&](uint8_t unit) { return entry_[unit]; };
      if ((old.fixed & renamed_).any() ||
          !std::ranges::equal(old.saved, unwindRuleOf(after_[i].tokens, isa_).saved, {}, paired))
        worsenVerdict(Renaming::Harmful);
    }
  }

  void walk() {
    std::optional<State> state = State{entry_};
    bool fallsThrough = true;
    // Whether what comes next is certainly executed. After a call it may be a literal pool, since
    // the callee may be `abort`.
    bool runsOn = true;
    for (size_t i = 0; i < before_.size(); ++i) {
      const Line& line = before_[i];
      line_ = after_[i].number;
      if (line.defines) {
        LabelState& entry = labels_[line.defines];
        if (state && fallsThrough) meet(entry.state, *state);
        if (entry.isAddressTaken && atTables_) meet(entry.state, *atTables_);
        state = entry.state;
        fallsThrough = true;
        runsOn |= entry.isJumpTarget;
      } else if (line.role == Role::Instruction && !state) {
        if (line.key != after_[i].key) unreached_ = line_;
      } else if (line.role == Role::Instruction) {
        // Unlabelled code after a jump is a table of branches, and starts as the jump did.
        const Effect& effect = steps_[i].effect;
        if (isDisassembly_ && (!fallsThrough || effect.isIndirect()))
          worsenVerdict(Renaming::Harmful);
        if (line.isInlineAssembly) checkInlineAssembly(*state);
        transfer(steps_[i], line, *state);
        fallsThrough = effect.fallsThrough() || effect.flow == Flow::Table;
        runsOn = effect.fallsThrough() && effect.flow != Flow::Call;
      } else if (line.role == Role::Label && state) {
        if (state->map != entry_) worsenVerdict(Renaming::Harmful);  // An entry from outside.
      } else if (state && mayBeInstruction(line, runsOn)) {
        requireSame(*state, Units().set());
      }
    }
    if (state && runsOn) requireSame(*state, Units().set());  // It left in a way that we missed.
  }

  static bool mayBeInstruction(const Line& line, bool runsOn) {
    if (line.role != Role::Data || line.tokens.empty()) return false;
    return isAmong(line.tokens[0].text, ".inst* .insn .rept .endr") ||
           ((runsOn || line.isInlineAssembly) && isAmong(line.tokens[0].text, kDataDirectives));
  }

  // Even its usual instructions may be a signal to a debugger or a tracer, which reads registers.
  void checkInlineAssembly(const State& state) {
    for (uint8_t unit = 0; unit < kUnitCount; ++unit) {
      if (state.map[unit] != unit) worsenVerdict(Renaming::Global);
    }
  }

  void require(const State& state, const Units& units, bool isAsAtEntry = false) {
    for (uint8_t unit = 0; unit < kUnitCount; ++unit) {
      const uint8_t mapped = isAsAtEntry ? entry_[unit] : unit;
      if (!units[unit] || state.map[unit] == mapped) continue;
      const bool isLive = state.unreadBefore[unit] || state.unreadAfter[mapped];
      worsenVerdict(isLive || isAsAtEntry ? Renaming::Harmful : Renaming::Doubtful);
    }
  }

  void requireSame(const State& state, const Units& units) {
    for (uint8_t unit = 0; units.any() && unit < kUnitCount; ++unit) {
      if (units[unit] && state.map[unit] != unit) worsenVerdict(Renaming::Harmful);
    }
  }

  void requireAtExit(const State& state, const Units& passed) {
    require(state, passed);
    require(state, isa_.calleeSaved, true);
  }

  void call(State& state, bool isConditional) {
    require(state, isa_.arguments);
    const Units written = isa_.arguments | isa_.results | isa_.returnAddress;
    for (uint8_t unit = 0; unit < kUnitCount; ++unit) {
      uint8_t& mapped = state.map[unit];
      if (mapped == unit) continue;
      if (mapped != kUnmapped && !(isa_.calleeSaved[unit] && isa_.calleeSaved[mapped]))
        mapped = kUnmapped;
      if (!written[unit]) continue;
      if (isa_.results[unit] && (state.unreadBefore[unit] || state.unreadAfter[unit]))
        worsenVerdict(Renaming::Harmful);
      state.pair(unit, unit);
      if (isConditional) mapped = kUnmapped;
    }
    state.unreadBefore &= isa_.calleeSaved;
    state.unreadAfter &= isa_.calleeSaved;
  }

  void jump(const Line& line, const State& state) {
    const LabelId target = firstLabelIn(line.tokens);
    const auto entry = labels_.find(target);
    if (!target) {
      requireAtExit(state, isa_.arguments | isa_.returnAddress);
    } else if (entry == labels_.end() || !line.tokens.back().label) {
      requireSame(state, Units().set());  // Into another part, or to an offset from a label.
    } else {
      hasChanged_ |= meet(entry->second.state, state);
    }
  }

  void transfer(const Step& step, const Line& line, State& state) {
    const Effect& effect = step.effect;
    for (const auto [before, after, isDef] : step.pairs) {
      if (isDef) continue;
      if (state.map[before] != after) worsenVerdict(Renaming::Harmful);
      state.unreadBefore.reset(before);
      state.unreadAfter.reset(after);
    }
    requireSame(state, effect.flow == Flow::Unknown ? Units().set() : effect.implicit);
    for (const auto [before, after, isDef] : step.pairs) {
      if (!isDef) continue;
      state.pair(before, after);
      state.unreadBefore[before] = state.unreadAfter[after] = !isa_.calleeSaved[before];
    }
    if (effect.flow == Flow::Jump) jump(line, state);
    if (effect.flow == Flow::Call) call(state, effect.isConditional);
    if (effect.flow == Flow::Trap) require(state, isa_.arguments);  // A handler may read them.
    if (effect.flow == Flow::Return) requireAtExit(state, isa_.results);
    if (effect.flow == Flow::Indirect) requireAtExit(state, isa_.arguments | isa_.returnAddress);
    if (effect.isIndirect() || (effect.flow == Flow::Call && hasLandingPads_))
      hasChanged_ |= meet(atTables_, state);
  }

  const Part& function_;
  const std::vector<Line>&before_, &after_;
  const Isa& isa_;
  const bool isDisassembly_;
  std::vector<Step> steps_;
  std::unordered_map<LabelId, LabelState> labels_;
  std::optional<State> atTables_;  // The meet of the states at all indirect jumps.
  Units renamed_;
  RegisterMap entry_{};
  Renaming result_;
  uint32_t line_ = 0, unreached_ = 0;
  bool hasChanged_ = false, hasLandingPads_ = false;
};

}  // namespace

bool differOnlyInRegisters(const Part& before, const Part& after, const Isa& isa) {
  const auto tokensAgree = [&](const Token& a, const Token& b) {
    if (a.label || b.label) return a.label && b.label;
    return a.text == b.text || (isa.registerNamed(a.text) && isa.registerNamed(b.text));
  };
  return std::ranges::equal(before.lines, after.lines, [&](const Line& a, const Line& b) {
    if (a.key == b.key || a.role != b.role) return a.key == b.key;
    if (a.role == Role::Unwind && a.tokens[0].text == b.tokens[0].text)
      return sayTheSame(unwindRuleOf(a.tokens, isa), unwindRuleOf(b.tokens, isa));
    return a.role == Role::Instruction && std::ranges::equal(a.tokens, b.tokens, tokensAgree);
  });
}

Renaming judgeRenaming(const Part& before, const Part& after, const Listing& listing,
                       const Units& globals) {
  if (!before.isWholeFunction()) return {Renaming::Harmful};
  return RenamingAnalysis(before, after, listing).run(globals);
}

}  // namespace dagcc::diff
