// Lines are first aligned with all local labels normalized to one spelling. Labels whose
// definitions align are partners, and a line that refers to labels is unchanged only if it refers
// to partners. So a new label changes no other line, and a branch whose target has moved is
// reported even though its text is the same.
#include "tools/diff/compare.h"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <unordered_map>

#include "tools/diff/lcs.h"
#include "tools/diff/registers/outside_uses.h"
#include "tools/diff/registers/renaming.h"

namespace dagcc::diff {
namespace {

// A bijection between old labels and new ones.
class Partners {
 public:
  Partners(const Listing& before, const Listing& after)
      : ofOld_(before.isMergeable.size()), ofNew_(after.isMergeable.size()) {}

  // Pairs the two if neither has a partner. Returns whether they are now partners. If only one side
  // has a label, the lines' keys have compared the names.
  bool join(LabelId before, LabelId after) {
    if (!before || !after) return true;
    if (!ofOld_[before] && !ofNew_[after]) {
      ofOld_[before] = after;
      ofNew_[after] = before;
    }
    return ofOld_[before] == after;
  }

  void freeLabelsOf(const Part& before, const Part& after) {
    for (const Line& line : before.lines) release(line.defines, ofOld_, ofNew_);
    for (const Line& line : after.lines) release(line.defines, ofNew_, ofOld_);
  }

 private:
  using Table = IdVector<LabelId, LabelId>;
  static void release(LabelId label, Table& own, Table& other) {
    if (label && own[label]) other[std::exchange(own[label], {})] = {};
  }

  Table ofOld_, ofNew_;
};

struct PartPair {
  const Part *before, *after;
  std::vector<Match> matches;
  bool isLineForLine = false;  // All lines match, ignoring registers and labels.
};

// A hash of which instructions follow each label and which labels they refer to, but not of their
// order there or of the order of the labels. It only chooses between two kinds of change, so a
// collision cannot hide one.
uint64_t orderlessHash(const Part& part) {
  std::unordered_map<LabelId, uint64_t> contents;
  uint64_t total = 0;
  for (const bool knowsLabels : {false, true}) {
    const auto known = contents;
    LabelId label;
    uint64_t sum = 0, data = 0;
    const auto endStretch = [&] {
      contents[label] = hashMix(sum, data);
      total += knowsLabels ? hashMix(contents[label], label ? 1 : 2) : 0;
      sum = data = 0;
    };
    for (const Line& line : part.lines) {
      if (line.defines) endStretch();
      if (line.defines) label = line.defines;
      uint64_t hash = hashMix(1, line.key.index);
      for (const Token& token : line.tokens) {
        if (token.label && known.contains(token.label)) hash = hashMix(hash, known.at(token.label));
      }
      if (line.role == Role::Instruction) sum += hashMix(hash, 1);
      if (line.role != Role::Instruction) data = hashMix(data, hash);
    }
    endStretch();
  }
  return total;
}

// It only explains a change, so it need not check labels.
bool differOnlyInUnwinding(const Part& before, const Part& after) {
  const auto keysOf = [](const Part& part, bool ofUnwinding) {
    std::vector<Name> keys;
    for (const Line& line : part.lines) {
      if ((line.role == Role::Unwind) == ofUnwinding) keys.push_back(line.key);
    }
    return keys;
  };
  return keysOf(before, true) != keysOf(after, true) &&
         keysOf(before, false) == keysOf(after, false);
}

class Comparer {
 public:
  Comparer(const Listing& before, const Listing& after, const CompareOptions& options)
      : before_(before),
        after_(after),
        options_(options),
        isa_(before.isa == after.isa ? after.isa : nullptr),
        partners_(before, after),
        identities_(before, after) {}

  Comparison run() {
    std::vector<PartPair> pairs = pairByName();
    // All definitions first, since one part may name a label in another.
    for (PartPair& pair : pairs) {
      alignLines(pair);
      joinDefinitions(pair);
    }
    for (PartPair& pair : pairs) {
      const Part& part = pair.after == &absent_ ? *pair.before : *pair.after;
      if (!isSelected(part)) continue;
      result_.oldInstructions += pair.before->instructions;
      result_.newInstructions += pair.after->instructions;
      std::optional<Change> change = judge(pair);
      if (!change) {
        if (part.kind != PartKind::Settings) result_.unchanged.emplace_back(part.name);
        continue;
      }
      change->name = part.name;
      change->part = pair.before->kind == PartKind::Function ? PartKind::Function : part.kind;
      change->oldInstructions = pair.before->instructions;
      change->newInstructions = pair.after->instructions;
      change->hunks =
          hunksOf(pair.before->lines, pair.after->lines, pair.matches, options_.context);
      result_.changes.push_back(std::move(*change));
    }
    return std::move(result_);
  }

 private:
  // Any function may depend on the settings, or be in a file that could not be split.
  bool isSelected(const Part& part) const {
    return options_.functions.empty() || part.name == kSettings || part.name == kWholeFile ||
           std::ranges::any_of(options_.functions, [&](const std::string& pattern) {
             return namesPart(pattern, part.name);
           });
  }

  // In the order of the new listing, and then what was removed.
  std::vector<PartPair> pairByName() const {
    std::unordered_map<std::string_view, const Part*> unpaired;
    for (const Part& part : before_.parts) unpaired.emplace(part.name, &part);
    std::vector<PartPair> pairs;
    std::vector<bool> isPaired(before_.parts.size());
    for (const Part& part : after_.parts) {
      const auto found = unpaired.extract(part.name);
      if (found) isPaired[found.mapped() - before_.parts.data()] = true;
      pairs.push_back({found ? found.mapped() : &absent_, &part});
    }
    for (size_t i = 0; i < isPaired.size(); ++i) {
      if (!isPaired[i]) pairs.push_back({&before_.parts[i], &absent_});
    }
    return pairs;
  }

  void alignLines(PartPair& pair) const {
    const std::vector<Line>&before = pair.before->lines, &after = pair.after->lines;
    pair.isLineForLine =
        std::ranges::equal(before, after, {}, &Line::key, &Line::key) ||
        (isa_ != nullptr && differOnlyInRegisters(*pair.before, *pair.after, *isa_));
    for (uint32_t i = 0; pair.isLineForLine && i < before.size(); ++i)
      pair.matches.push_back({i, i});
    if (!pair.isLineForLine) pair.matches = alignByKeys(before, after);
  }

  // A shared constant is in several parts, and may correspond to a different new constant in each.
  void joinDefinitions(const PartPair& pair) {
    partners_.freeLabelsOf(*pair.before, *pair.after);
    for (const Match match : pair.matches) {
      partners_.join(pair.before->lines[match.before].defines,
                     pair.after->lines[match.after].defines);
    }
  }

  // Drops the matches that `holds` rejects, and returns whether all were kept.
  template <class Holds>
  static bool keepMatches(PartPair& pair, Holds holds) {
    return std::erase_if(pair.matches, [&](Match match) {
             return !holds(pair.before->lines[match.before], pair.after->lines[match.after]);
           }) == 0;
  }

  // A label that has no partner yet is a relocation's sequence number, or else its definition is
  // reported as a change.
  bool namePartners(const Line& before, const Line& after) {
    return std::ranges::equal(
               before.tokens, after.tokens,
               [&](const Token& a, const Token& b) { return partners_.join(a.label, b.label); }) ||
           before.tokens.empty() || after.tokens.empty();
  }

  // Two parts that shared an object must still do so, unless the linker would merge the copies.
  bool keepIdentity(const Line& before, const Line& after) {
    return !before.defines || before_.isMergeable[before.defines] ||
           identities_.join(before.defines, after.defines);
  }

  std::optional<Change> judge(PartPair& pair) {
    if (pair.before->lines.empty() && pair.after->lines.empty()) return std::nullopt;
    if (pair.before == &absent_) return Change{.kind = ChangeKind::Added};
    if (pair.after == &absent_) return Change{.kind = ChangeKind::Removed};
    joinDefinitions(pair);
    const bool labelsAgree =
        keepMatches(pair, [&](const Line& a, const Line& b) { return namePartners(a, b); });
    if (!pair.isLineForLine) return reorderedOrReal(pair);
    const bool isIntact = labelsAgree && keepMatches(pair, [&](const Line& a, const Line& b) {
                            return keepIdentity(a, b);
                          });
    const bool isRenamed =
        !keepMatches(pair, [](const Line& a, const Line& b) { return a.key == b.key; });
    if (!isRenamed)
      return isIntact ? std::nullopt : std::optional(Change{.kind = ChangeKind::Real});
    return isIntact ? judgeRegisters(pair) : reorderedOrReal(pair);
  }

  static Change reorderedOrReal(const PartPair& pair) {
    if (differOnlyInUnwinding(*pair.before, *pair.after))
      return {.note = "the instructions are the same, but not the unwind table"};
    const bool isReordered = pair.before->lines.size() == pair.after->lines.size() &&
                             pair.after->kind == PartKind::Function &&
                             orderlessHash(*pair.before) == orderlessHash(*pair.after);
    return {.kind = isReordered ? ChangeKind::Reordered : ChangeKind::Real};
  }

  std::optional<Change> judgeRegisters(const PartPair& pair) {
    if (!globals_) globals_ = globalRegisters(before_) | globalRegisters(after_);
    const Renaming renaming = judgeRenaming(*pair.before, *pair.after, after_, *globals_);
    if (renaming.verdict == Renaming::Harmless) {
      if (!options_.ignoresRegisters) return Change{.kind = ChangeKind::Registers};
      result_.hasIgnoredRenamings = true;
      return std::nullopt;
    }
    Change change = reorderedOrReal(pair);  // Two swapped `mov`s also look renamed.
    if (change.kind == ChangeKind::Reordered || !change.note.empty() || renaming.line == 0)
      return change;
    if (renaming.verdict != Renaming::Harmful) change.kind = ChangeKind::Registers;
    constexpr std::string_view kNotes[] = {
        "", "one may be an argument or result at line {}",
        "a caller may keep a value in the one at line {}",
        "something outside the function may read the one at line {}",
        "only registers differ, but line {} may get another value"};
    change.note = fmt::format(fmt::runtime(kNotes[renaming.verdict]), renaming.line);
    return change;
  }

  const Listing &before_, &after_;
  const CompareOptions& options_;
  const Isa* const isa_;
  const Part absent_{};
  Comparison result_;
  std::optional<Units> globals_;  // Found only if a renaming needs them.
  Partners partners_;
  Partners identities_;  // Over all the parts that are otherwise unchanged.
};

}  // namespace

bool Change::exceeds(Budget budget) const {
  const int64_t growth = int64_t{newInstructions} - oldInstructions;
  return budget.isPercent ? 100 * growth > int64_t{budget.amount} * oldInstructions
                          : growth > budget.amount;
}

Comparison compare(const Listing& before, const Listing& after, const CompareOptions& options) {
  return Comparer(before, after, options).run();
}

bool namesPart(const std::string& pattern, std::string_view name) {
  if (name.size() > 2 && name.starts_with('"')) name = name.substr(1, name.size() - 2);
  const auto matches = [&](std::string_view text) {
    return text == pattern || fnmatch(pattern.c_str(), std::string(text).c_str(), 0) == 0;
  };
  const std::string_view stem = name.substr(0, name.find('.', 1));
  return matches(name) || matches(stem) || (stem.starts_with('_') && matches(stem.substr(1)));
}

}  // namespace dagcc::diff
