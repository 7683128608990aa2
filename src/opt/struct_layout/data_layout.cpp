#include "opt/struct_layout/data_layout.h"

#include <fmt/format.h>

#include <algorithm>

#include "ir/debug/info.h"
#include "ir/pipeline/observer.h"
#include "opt/struct_layout/advice.h"
#include "opt/struct_layout/decision.h"
#include "opt/struct_layout/rewrite.h"
#include "opt/struct_layout/wrappers.h"
#include "support/text.h"

namespace dagcc::ir {
namespace {

using namespace layout;

// Each may turn up allocators that only the last one called.
constexpr unsigned kMostRounds = 3;

// The remarks and the printed report for one struct.
class Report {
 public:
  Report(const Program& program, TypeId type, const StructUsage& usage, const Survey& survey,
         const Plans& plans)
      : program_(program),
        types_(program.module.types),
        type_(type),
        usage_(usage),
        frozen_(survey.whyFrozen(program, type)),
        plan_(frozen_ ? nullptr : &plans.byStruct.at(type)),
        changes_(plan_ != nullptr &&
                 (plans.find(type) != nullptr || plan_->scheme != Scheme::Whole)) {}

  bool changes() const { return changes_; }

  void remark() const {
    const std::string name = sourceNameOf(program_.module, type_);
    if (changes_) program_.remark(usage_.loc, "'{}': {}; {}", name, decision(), sizes());
    if (const std::optional<Obstacle> found = obstacle()) {
      program_.missed(found->loc, "'{}' {}", name, found->text);
    } else if (!changes_) {
      program_.missed(usage_.loc, "'{}' is {}", name, decision());
    }
  }

  void tell(Observer& observer) const {
    observer.layoutDecided(program_.module,
                           {type_, usage_, plan_, changes_, decision(), obstacle()});
  }

  void print(std::string& out) const {
    append(out, "{} {{\n", program_.module.names[types_[type_].name]);
    for (unsigned i = 0; i < usage_.fields.size(); ++i) {
      const FieldUsage& field = usage_.fields[i];
      append(out, "  {} : {}", i, field.className());
      if (field.name) append(out, " ({})", program_.module.names[field.name]);
      if (plan_) append(out, " -> {}", newPlace(i));
      out += '\n';
    }
    const std::vector<unsigned> dead = deadFields();
    append(out, "}}\nDead indices : {}\nNumber of uses : {}\nSize : {}\nDecision : {}\n\n",
           dead.empty() ? "none" : fmt::to_string(fmt::join(dead, " ")), usage_.useCount, sizes(),
           decision());
  }

 private:
  std::optional<Obstacle> obstacle() const {
    const auto at = [&](const Cause& cause) { return cause.loc ? cause.loc : usage_.loc; };
    if (!plan_) return Obstacle{"is " + decision(), at(frozen_)};
    if (const Cause& cause = plan_->whyUndivided)
      return Obstacle{fmt::format("stays in one piece: {}", cause.what), at(cause)};
    if (const Cause& cause = plan_->whyUnpooled)
      return Obstacle{fmt::format("gets no pool: {}", cause.what), at(cause)};
    return std::nullopt;
  }

  std::string newPlace(unsigned field) const {
    const std::optional<FieldPlace> place = plan_->places[field];
    if (!place) return "removed";
    std::string text = std::to_string(place->index);
    if (plan_->parts.size() > 1) append(text, " of part {}", place->part);
    if (place->narrowing != Extension::None)
      append(text, ", in {} bits",
             types_[types_[plan_->parts[place->part]].fields[place->index]].bits);
    return text;
  }

  std::vector<unsigned> deadFields() const {
    std::vector<unsigned> dead;
    for (unsigned i = 0; plan_ && i < plan_->places.size(); ++i) {
      if (!plan_->places[i] && !plan_->constants.contains(i)) dead.push_back(i);
    }
    return dead;
  }

  std::string sizes() const {
    if (!changes_) return fmt::format("{} bytes", types_[type_].size);
    std::vector<uint64_t> parts;
    parts.reserve(plan_->parts.size());
    for (const TypeId part : plan_->parts) parts.push_back(types_[part].size);
    return fmt::format("{} -> {} bytes", types_[type_].size, fmt::join(parts, " + "));
  }

  std::string decision() const {
    if (!plan_) return "frozen by " + describe(frozen_, program_.module.names);
    if (!changes_) return "unchanged, as no possible change is profitable";
    std::vector<std::string> steps;
    const size_t dead = deadFields().size();
    const size_t parts = plan_->parts.size();
    if (dead != 0)
      steps.push_back(fmt::format("removed {} dead field{}", dead, dead == 1 ? "" : "s"));
    if (const size_t count = plan_->constants.size())
      steps.push_back(fmt::format("removed {} constant field{}", count, count == 1 ? "" : "s"));
    const auto narrowed = std::ranges::count_if(plan_->places, [](const auto& place) {
      return place && place->narrowing != Extension::None;
    });
    if (narrowed != 0)
      steps.push_back(fmt::format("narrowed {} field{}", narrowed, narrowed == 1 ? "" : "s"));
    if (plan_->scheme == Scheme::Pooled) steps.emplace_back("packed into a pool");
    if (plan_->scheme == Scheme::Split) steps.emplace_back("split into a hot and a cold part");
    if (plan_->scheme == Scheme::Tiled)
      steps.push_back(parts == 1   ? "packed into a pool"
                      : parts == 2 ? "split into a hot and a cold part, in tiles"
                                   : fmt::format("split into {} parts, in tiles", parts));
    if (plan_->scheme == Scheme::Peeled) {
      const bool isOneEach = parts + dead + plan_->constants.size() == plan_->places.size();
      steps.push_back(
          fmt::format("{} into {} arrays", isOneEach ? "interleaved" : "peeled", parts));
    }
    if (plan_->isReordered) steps.emplace_back("reordered the fields");
    if (steps.empty()) steps.emplace_back("holds a struct that changed");
    return fmt::to_string(fmt::join(steps, ", "));
  }

  const Program& program_;
  const Types& types_;
  TypeId type_;
  const StructUsage& usage_;
  Cause frozen_;
  const Plan* plan_;  // None if frozen.
  bool changes_;
};

}  // namespace

bool optimizeDataLayout(Program& program) {
  const bool isWhole = program.options.wholeProgram;
  bool opened = isWhole && inlineAllocationWrappers(program);
  std::optional<Survey> latest(program);
  for (unsigned round = 0; isWhole && round < kMostRounds && openAllocators(program, *latest);
       ++round) {
    inlineAllocationWrappers(program);
    latest.emplace(program);
    opened = true;
  }
  const Survey& survey = *latest;
  const Usage usage = measureUsage(program.module, survey);
  if (program.options.wantsDump(kStructAdvice))
    program.options.print(adviseOnLayout(program, survey, usage));
  if (!isWhole) return false;
  const Plans plans = makePlans(program, survey, usage);
  const bool prints = program.options.wantsDump(kStructLayout) && program.options.print;
  std::string text;
  bool changes = false;
  for (const auto& [type, used] : usage) {
    const Report report(program, type, used, survey, plans);
    report.remark();
    if (program.options.observer) report.tell(*program.options.observer);
    changes |= report.changes();
    if (debug::Info* info = program.module.debug; info && report.changes())
      info->changedLayouts.emplace(
          debug::layoutNameOf(program.module.names[program.module.types[type].name]));
    if (prints) report.print(text);
  }
  if (prints) program.options.print(text);
  if (!changes) return opened;
  rewriteProgram(program, survey, plans);
  return true;
}

}  // namespace dagcc::ir
