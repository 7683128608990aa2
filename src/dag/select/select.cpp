// Instruction selection by maximal munch (Cattell, 1978; Appel, Modern Compiler Implementation,
// chapter 9), from the roots down: a node that is needed takes the first of its patterns that fits,
// and the values that this pattern reads become needed in their turn.
//
//     t3 = shl t1, 2;  t4 = add t0, t3       =>      t4 = add t0, t1 by add(x, shl(y, n))
#include "dag/select/select.h"

#include "dag/select/explain.h"
#include "dag/target.h"

namespace dagcc::dag {
namespace {

using machine::OperandSpec;

void choose(const Dag& dag, Tile& tile) {
  const Value node = tile.node;
  if (dag.is(node, kBuiltIn)) {
    tile.inputs.append(dag.dataOperands(node));
    if (dag.is(node, kChained)) tile.match.chain = dag.operand(node, 0);
    tile.isOnDemand = dag[node].operandCount == 0 || dag.op(node) == Op::AssertSExt ||
                      dag.op(node) == Op::AssertZExt;
    return;
  }
  for (const Pattern* pattern : dag.target.patternsFor(dag.op(node), keyOf(dag, node).type)) {
    if (!matches(dag, pattern->tree, node, tile.match) ||
        refusedConstant(dag, *pattern, tile.match) || !dag.options.allowsPattern(pattern->name))
      continue;
    tile.pattern = pattern;
    collectInputs(dag, tile);
    tile.isOnDemand = dag.type(node) == kFlags ||
                      (tile.inputs.empty() && !tile.match.chain && !dag[node].types[1]);
    return;
  }
  reportCannotSelect(dag, node);
}

}  // namespace

void collectInputs(const Dag& dag, Tile& tile) {
  for (const Step& step : tile.pattern->output.steps) {
    if (step.kind != Step::Bound) continue;
    const Value value = tile.match.bound[step.slot];
    if (step.operand.kind == machine::Operand::Register && !foldedOperand(dag, *step.spec, value))
      tile.inputs.push_back(value);
  }
  for (const Value value : tile.match.bound) {
    if (value && value != tile.node && dag.type(value) == kFlags) tile.inputs.push_back(value);
  }
}

const Step* refusedConstant(const Dag& dag, const Pattern& pattern, const Match& match) {
  for (const Step& step : pattern.output.steps) {
    if (step.kind == Step::Bound && step.operand.kind == machine::Operand::Immediate &&
        !step.spec->canEncode(immediateOf(dag, step, match)))
      return &step;
  }
  return nullptr;
}

std::optional<machine::Operand> foldedOperand(const Dag& dag, const OperandSpec& spec,
                                              Value value) {
  if (spec.kind == OperandSpec::Base && dag.op(value) == Op::Slot)
    return machine::SlotId(dag[value].payload);
  const std::optional<int64_t> constant = dag.constantValue(value);
  if (constant && spec.kind == OperandSpec::UseOrImmediate && spec.accepts(*constant))
    return *constant;
  if (constant != 0 || spec.kind == OperandSpec::Tied) return std::nullopt;
  const machine::Reg zero = dag.target.machine.classes[dag.target.classOf(dag.type(value))].zero;
  return zero ? std::optional<machine::Operand>(zero) : std::nullopt;
}

int64_t immediateOf(const Dag& dag, const Step& step, const Match& match) {
  const Value value = match.bound[step.slot];
  const int64_t number = dag.constantValue(value).value_or(dag[value].payload);
  return step.transform ? step.transform(number) : number;
}

// `flatten` inlines the helpers that this hot loop shares with explain.cpp.
[[gnu::flatten]] void selectPatterns(const Dag& dag, Selection& selection) {
  selection.tiles.clear();
  // Until a node has its tile, its entry says which of its results are read.
  selection.indexOf.assign(dag.nodeCount(), 0);
  const auto need = [&](Value value) { selection.indexOf[value.node()] |= 1U << value.result(); };
  for (size_t i = dag.order().size(); i-- > 0;) {
    const Value node = dag.order()[i];
    const uint32_t resultsRead = selection.indexOf[node.node()];
    if (resultsRead == 0 && dag.op(node) != Op::Export && !dag.is(node, kEndsBlock)) continue;
    selection.indexOf[node.node()] = selection.tiles.size();
    Tile& tile = selection.tiles.emplace_back();
    tile.node = node;
    tile.resultsRead = resultsRead;
    if (dag.options.tracesSelection) dag.options.print(traceTile(dag, node));
    choose(dag, tile);
    for (const Value input : tile.inputs) need(input);
    if (tile.match.chain) need(tile.match.chain);
  }
}

}  // namespace dagcc::dag
