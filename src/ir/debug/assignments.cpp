// Finds the reaching assignment of each variable at each instruction, before `mem2reg` erases the
// stores. This is SSA construction again, but for two things. It must also know where a variable is
// dead, and so gets no phi. And it may not add a phi, so where paths meet it takes the value from
// the next load, which `mem2reg` will replace by the right one.
#include <unordered_map>

#include "ir/debug/tracking.h"

namespace dagcc::ir::debug {
namespace {

class AssignmentBinder {
 public:
  AssignmentBinder(Function& function, const Dominators& dominators)
      : function_(function),
        dominators_(dominators),
        info_(*function.debug->info),
        joins_(function.blockCount()),
        atEnd_(function.blockCount()) {}

  void run(std::span<const ValueId> slots) {
    for (const ValueId slot : slots) variables_[slot];
    std::erase_if(function_.debug->homes, [&](const Home& home) {
      const auto variable = variables_.find(home.address);
      if (variable != variables_.end() && !home.isIndirect)
        variable->second.instance = home.instance;
      return variable != variables_.end();
    });
    findJoins(slots);
    for (const BlockId block : dominators_.preorder()) walk(block);
  }

 private:
  struct Promoted {
    Instance instance;
    BindingId current;
  };
  struct Undo {
    BlockId block;
    Promoted* variable;
    BindingId earlier;
  };

  Promoted* variableAt(ValueId address) {
    const auto found = variables_.find(address);
    return found != variables_.end() && found->second.instance.variable ? &found->second : nullptr;
  }

  // The iterated dominance frontier of each variable's stores.
  void findJoins(std::span<const ValueId> slots) {
    const IdVector<BlockId, SmallVector<BlockId, 2>> frontiers =
        dominanceFrontiers(function_, dominators_);
    for (const ValueId slot : slots) {
      Promoted* variable = variableAt(slot);
      std::vector<BlockId> pending;
      for (const Use use : function_.uses(slot)) {
        if (variable && function_[use.user].op == Op::Store)
          pending.push_back(function_[use.user].block);
      }
      while (!pending.empty()) {
        const BlockId block = pending.back();
        pending.pop_back();
        for (const BlockId join : frontiers[block]) {
          if (!joins_[join].empty() && joins_[join].back() == variable) continue;
          joins_[join].push_back(variable);
          pending.push_back(join);
        }
      }
    }
  }

  void walk(BlockId block) {
    for (; !undo_.empty() && !dominators_.dominates(undo_.back().block, block); undo_.pop_back())
      undo_.back().variable->current = undo_.back().earlier;
    BindingId& last = atEnd_[block];
    if (const BlockId above = dominators_.idom(block)) last = atEnd_[above];
    const auto assign = [&](Promoted& variable, Source source) {
      last = info_.bind(last, variable.instance, source);
      undo_.push_back({block, &variable, std::exchange(variable.current, last)});
    };
    for (Promoted* variable : joins_[block]) assign(*variable, {});
    for (const ValueId id : function_.instructions(block)) {
      const Value& value = function_[id];
      const Point* old = info_.pointOf(value.loc);
      Point point = old ? *old : Point();
      point.bindings = last;
      Promoted* variable = value.op == Op::Load || value.op == Op::Store
                               ? variableAt(function_.operands(id).back())
                               : nullptr;
      if (variable && value.op == Op::Store) {
        assign(*variable, {Source::Value, function_.operand(id, 0).index});
      } else if (variable && variable->current &&
                 info_.bindings[variable->current].source.kind == Source::Unknown) {
        info_.bindings[variable->current].source = {Source::Value, id.index};
      }
      if (point.isPrologue && !point.call) function_.debug->entry = last;
      if (old) function_[id].loc = info_.tag(value.loc, point);
    }
  }

  Function& function_;
  const Dominators& dominators_;
  Info& info_;
  std::unordered_map<ValueId, Promoted> variables_;  // By slot.
  IdVector<BlockId, std::vector<Promoted*>> joins_;
  IdVector<BlockId, BindingId> atEnd_;
  std::vector<Undo> undo_;
};

}  // namespace

void bindAssignments(Function& function, const Dominators& dominators,
                     std::span<const ValueId> slots) {
  AssignmentBinder(function, dominators).run(slots);
}

}  // namespace dagcc::ir::debug
