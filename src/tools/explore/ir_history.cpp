#include "tools/explore/ir_history.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "analysis/values/demanded_bits.h"
#include "ir/text/spelling.h"
#include "support/bits.h"
#include "tools/explore/flow_graph.h"

namespace dagcc::explore {
namespace {

class BitFacts {
 public:
  explicit BitFacts(const ir::Function& body)
      : dominators_(body), facts_(body, dominators_), demanded_(body, dominators_, facts_) {}

  Bits of(ir::ValueId id) const {
    if (!id || !demanded_.describes(id)) return {};
    const ir::KnownBits known = facts_[id].bits;
    const auto hex = [](uint64_t mask) { return fmt::format("{:x}", mask); };
    return {known.width, hex(demanded_[id]), hex(known.zeros), hex(known.ones)};
  }

 private:
  const ir::Dominators dominators_;
  const ir::ValueFacts facts_;
  const ir::DemandedBits demanded_;
};

std::vector<IrRow> rowsOf(const ir::Module& module, ir::GlobalId id, const ir::LocalNames& names,
                          Places& places) {
  const ir::Function& body = *module[id].body;
  const BitFacts bits(body);
  std::vector<IrRow> rows;
  const auto add = [&](std::string text, ir::ValueId value, ir::BlockId block) {
    const SourceLoc loc = value ? body[value].loc : block ? SourceLoc() : module[id].loc;
    rows.push_back({std::move(text), static_cast<Index>(value.index),
                    static_cast<Index>(block.index), places.of(loc), bits.of(value)});
  };
  for (const auto& [block, instruction, text] : ir::printStatements(module, id, names)) {
    // An alias tag is the number of a node that the page does not show.
    add(text.substr(0, text.rfind(", !tbaa !")), instruction, block);
    if (block) continue;
    for (const ir::ValueId argument : body.arguments()) {
      add(fmt::format("  %{} = argument {}", names.values[argument],
                      ir::printType(module, body[argument].type)),
          argument, {});
    }
  }
  return rows;
}

std::string spellLeaf(const ir::Module& module, const ir::Function& body, ir::ValueId id) {
  const ir::Value& leaf = body[id];
  const ir::Type& type = body.typeOf(id);
  if (leaf.op == ir::Op::Global) return fmt::format("@{}", module.nameOf(leaf.global()));
  if (leaf.op == ir::Op::Undef) return "undef";
  if (leaf.op != ir::Op::Constant || type.isVector()) return "a constant";
  if (leaf.type == ir::kI1) return leaf.payload != 0 ? "true" : "false";
  if (leaf.type == ir::kF64) return fmt::format("{}", std::bit_cast<double>(leaf.payload));
  if (leaf.type == ir::kF32)
    return fmt::format("{}", std::bit_cast<float>(static_cast<uint32_t>(leaf.payload)));
  if (type.isPointer() && leaf.payload == 0) return "null";
  return std::to_string(signExtend(leaf.payload, type.bits));
}

// A value that is in use again was replaced only for a moment. A replacement may itself have been
// replaced later in the pass, so the log is read from its end.
std::vector<Replacement> replacementsIn(const ir::Module& module, const ir::Function& body,
                                        const ir::LocalNames& names) {
  if (!body.replacementLog) return {};
  std::map<ir::ValueId, ir::ValueId> outcomes;
  for (size_t i = body.replacementLog->size(); i-- > 0;) {
    const auto [old, by] = (*body.replacementLog)[i];
    if (!by) continue;  // A store is replaced by nothing.
    if (body.isUnused(old)) outcomes.try_emplace(old, outcomes.contains(by) ? outcomes[by] : by);
  }
  std::vector<Replacement> replacements;
  for (const auto& [old, by] : outcomes) {
    const Index value = static_cast<Index>(old.index);
    if (body[by].block || body[by].op == ir::Op::Argument) {
      replacements.push_back({value, static_cast<Index>(by.index), "%" + names.values[by]});
    } else if (is(body[by].op, ir::kLeaf)) {
      replacements.push_back({value, kNone, spellLeaf(module, body, by)});
    }
  }
  return replacements;
}

}  // namespace

const std::string& IrHistory::spell(Spelling& spelling, Name hint, const Names& names) {
  if (!spelling.text.empty() && spelling.hint == hint) return spelling.text;
  spelling = {hint};
  std::string name(names[hint]);
  if (name.empty()) return spelling.text = std::to_string(nextNumber_++);
  while (!lastSuffix_.try_emplace(name).second)
    name = fmt::format("{}.{}", names[hint], ++lastSuffix_[std::string(names[hint])]);
  ir::text::appendName(spelling.text, name);
  return spelling.text;
}

ir::LocalNames IrHistory::lastingNames(const ir::Module& module, const ir::Function& body) {
  ir::LocalNames names(module, body);
  const auto nameValue = [&](ir::ValueId id) {
    if (body[id].type != ir::kVoid)
      names.values[id] = spell(values_[id], body[id].name, module.names);
  };
  for (const ir::ValueId argument : body.arguments()) nameValue(argument);
  for (const ir::BlockId block : body.blocks()) {
    names.blocks[block] = spell(blocks_[block], body[block].name, module.names);
    for (const ir::ValueId id : body.instructions(block)) nameValue(id);
  }
  return names;
}

bool IrHistory::record(std::string_view pass, const ir::Module& module, ir::GlobalId id,
                       Places& places, Function& function) {
  IrStage stage{std::string(pass)};
  if (!module[id].isErased && module[id].body) {
    ir::Function& body = *module[id].body;
    const ir::LocalNames names = lastingNames(module, body);
    for (IrRow& row : rowsOf(module, id, names, places)) {
      if (row.place != kNone) function.places.insert(row.place);
      stage.rows.push_back(intern(function.irRows, positions_, std::move(row)));
    }
    stage.replacements = replacementsIn(module, body, names);
    body.replacementLog.emplace();  // For the next pass.
    FlowGraph graph = flowGraphOf(body, names);
    if (function.flowGraphs.empty() || function.flowGraphs.back() != graph)
      function.flowGraphs.push_back(std::move(graph));
    stage.flowGraph = static_cast<Index>(function.flowGraphs.size() - 1);
  }
  if (!function.stages.empty() && function.stages.back().rows == stage.rows) return false;
  function.stages.push_back(std::move(stage));
  return true;
}

}  // namespace dagcc::explore
