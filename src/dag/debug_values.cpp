// Follows the values of variables through a block's DAG, to the virtual registers that hold them.
// See machine/debug/notes.h.
#include "dag/build/builder.h"
#include "dag/parts.h"
#include "dag/select/emitter.h"
#include "machine/debug/notes.h"

namespace dagcc::dag {
namespace {

// Type legalization leaves a narrow value as `trunc(word)`, and a wide one as `join(low, high)`.
void addParts(const Dag& dag, Value value, Values& parts) {
  value = dag.current(value);
  if (dag.op(value) == Op::Join) {
    for (const Value half : dag.operands(value)) addParts(dag, half, parts);
  } else if (dag.op(value) == Op::Trunc) {
    addParts(dag, dag.operand(value, 0), parts);
  } else {
    parts.push_back(value);
  }
}

}  // namespace

void Dag::updateTracked() {
  for (auto& [value, parts] : tracked) {
    for (const Value old : std::exchange(parts, {})) addParts(*this, old, parts);
  }
}

// What crosses blocks has its registers from the builder, and needs no following.
void Builder::describeValues() {
  for (auto& [value, holder] : function_.debug->holders) {
    const Known& known = known_[value];
    const ir::Type& type = source_.typeOf(value);
    if (known.slot) holder = {.slot = known.slot};
    if (!known.firstRegister || type.isAggregate() || type.isVector() || holder.slot) continue;
    holder = {};
    for (unsigned i = 0; i < partCount(typeOf(value), partTypeOf(target_, typeOf(value))); ++i)
      holder.names.push_back(known.firstRegister + i);
  }
}

void BlockEmitter::describeValues() {
  for (const auto& [value, parts] : dag_.tracked) {
    machine::Holder holder;
    for (const Value part : parts) {
      const size_t index =
          selection_.indexOf.contains(part.node()) ? selection_.indexOf[part.node()] : SIZE_MAX;
      const bool isEmitted = index < selection_.tiles.size() &&
                             selection_.tiles[index].node.node() == part.node() &&
                             !selection_.tiles[index].isOnDemand;
      const Reg name = dag_.op(part) == Op::Register ? payloadRegister(part)
                       : isEmitted                   ? registerOf(part)
                                                     : Reg();
      if (!name.isVirtual()) break;
      holder.names.push_back(name);
    }
    if (parts.size() == 1 && dag_.op(parts[0]) == Op::Slot)
      holder = {.slot = machine::SlotId(dag_[parts[0]].payload)};
    if (parts.size() == 1 && dag_.op(parts[0]) == Op::Constant)
      holder = {.constant = dag_[parts[0]].payload};
    fn_.debug->holders[value] = holder;
  }
}

// For each place in the schedule, whether a store that the source has earlier is still to come.
std::vector<bool> BlockEmitter::findEarlyTiles() const {
  std::vector<bool> isEarly(selection_.schedule.size());
  uint32_t firstStore = UINT32_MAX;
  for (size_t i = isEarly.size(); i-- > 0;) {
    const Node& node = dag_[selection_.tiles[selection_.schedule[i]].node];
    isEarly[i] = node.sequence > firstStore;
    if (node.givesChain() && node.op != Op::Export)
      firstStore = std::min(firstStore, node.sequence);
  }
  return isEarly;
}

}  // namespace dagcc::dag
