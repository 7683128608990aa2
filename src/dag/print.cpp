#include "dag/print.h"

#include "dag/target.h"
#include "ir/fold.h"
#include "support/text.h"

namespace dagcc::dag {
namespace {

// One line of the text, or one box of the graph.
struct Row {
  Value node;
  std::string label;
  Values operands;
};

std::string describeAccess(Memory memory) {
  constexpr std::string_view kExtensions[] = {"", "sext ", "zext "};
  return fmt::format("{}{}{}", memory.isVolatile ? "volatile " : "",
                     kExtensions[static_cast<int>(memory.extension)], memory.type.name());
}

std::string describeMemory(Memory memory) {
  std::string text = fmt::format("{}, align {}", describeAccess(memory), memory.modulus);
  if (memory.residue != 0) append(text, "+{}", memory.residue);
  return text;
}

std::string describeCallee(const Dag& dag, const CallSite& site) {
  if (!site.callee) return "";
  if (site.callee->kind == machine::Operand::ExternalSymbol)
    return std::string(dag.function().externalSymbols[site.callee->index]);
  return std::string(dag.function().module.nameOf(ir::GlobalId(site.callee->index)));
}

// For the kinds that mean the same in a pattern as in a node.
std::string describePayload(const Dag& dag, Payload kind, uint64_t payload) {
  const machine::AsmSyntax& syntax = dag.target.machine.syntax;
  switch (kind) {
    case Payload::Predicate: return std::string(name(static_cast<Predicate>(payload)));
    case Payload::Condition: return std::string(syntax.conditions[payload]);
    case Payload::Element:
      return fmt::format("{}{}", "isuf"[elementIn(payload).kind], elementIn(payload).bits);
    case Payload::Shift: return std::string(syntax.shifts[payload]);
    default: return std::to_string(static_cast<int64_t>(payload));
  }
}

std::string describePayload(const Dag& dag, Value value) {
  const Node& node = dag[value];
  switch (dag.payloadOf(value)) {
    case Payload::Flags: return node.payload != 0 ? std::to_string(node.payload) : "";
    case Payload::Constant:
      if (node.types[0].isFloat())
        return fmt::format("{}", ir::floatValue(node.types[0].bits(), node.payload));
      return fmt::format("{}", *dag.constantValue(value));
    case Payload::Memory: return describeMemory(node.memory());
    case Payload::Global:
      return std::string(dag.function().module.nameOf(ir::GlobalId(node.payload)));
    case Payload::Register:
      return node.payload < machine::Reg::kFirstVirtual
                 ? dag.target.machine.registers[node.payload].name
                 : fmt::format("%{}", node.payload - machine::Reg::kFirstVirtual);
    case Payload::CallSite: return describeCallee(dag, dag.calls[node.payload]);
    default: return describePayload(dag, dag.payloadOf(value), node.payload);
  }
}

// Moves `next` past the subtree.
std::string describeSubtree(const Dag& dag, const Term*& next) {
  const Term& term = *next++;
  std::string text;
  if (term.kind == Term::Literal) {
    text = std::to_string(static_cast<int64_t>(term.payload));
  } else if (term.kind == Term::Any || (term.op == Op::Constant && term.slot >= 0)) {
    text = placeholderName(term.slot);
  } else {
    text = describeTerm(dag, term);
    for (unsigned i = 0; i < term.arity; ++i)
      text += (i == 0 ? "(" : ", ") + describeSubtree(dag, next);
    if (term.arity != 0) text += ')';
  }
  if (term.type) text += ":" + term.type.name();
  if (term.needsOneUse) text = "oneUse(" + text + ")";
  return term.test ? text + ".when(...)" : text;
}

Row plainRow(const Dag& dag, Value node) {
  return {node, describeOperation(dag, node), Values(dag.operands(node))};
}

Row chosenRow(const Dag& dag, const Tile& tile) {
  Row row = plainRow(dag, tile.node);
  if (!tile.pattern) return row;
  append(row.label, " by {} [{}]", tile.pattern->name, mnemonicsOf(dag, *tile.pattern));
  row.operands.clear();
  if (tile.match.chain) row.operands.push_back(tile.match.chain);
  row.operands.append(tile.inputs);
  return row;
}

std::vector<Row> rowsOf(const Dag& dag, const Selection* selection) {
  std::vector<Row> rows;
  if (!selection) {
    for (const Value node : dag.order()) rows.push_back(plainRow(dag, node));
    return rows;
  }
  for (size_t i = selection->tiles.size(); i-- > 0;) {
    const Tile& tile = selection->tiles[i];
    if (selection->schedule.empty() || tile.isOnDemand) rows.push_back(chosenRow(dag, tile));
  }
  for (const uint32_t i : selection->schedule) rows.push_back(chosenRow(dag, selection->tiles[i]));
  return rows;
}

std::string textOf(const Dag& dag, const Row& row) {
  std::string text =
      fmt::format("{}: {} = {}", nameOf(row.node), describeTypes(dag, row.node), row.label);
  for (size_t i = 0; i < row.operands.size(); ++i)
    text += (i == 0 ? " " : ", ") + nameOf(row.operands[i]);
  return text;
}

std::string escaped(std::string_view text) {
  std::string out;
  for (const char c : text) {
    if (c == '"' || c == '\\') out += '\\';
    out += static_cast<unsigned char>(c) < ' ' ? '?' : c;
  }
  return out;
}

void drawRow(std::string& out, const Dag& dag, const Row& row) {
  append(out, "  {0} [label=\"{0}: {1}\\n{2}\"];\n", nameOf(row.node), describeTypes(dag, row.node),
         escaped(row.label));
  for (size_t i = 0; i < row.operands.size(); ++i) {
    const Value operand = row.operands[i];
    append(out, "  {} -> {} [headlabel=\"{}\"{}];\n", nameOf(operand.sibling(0)), nameOf(row.node),
           i, dag.type(operand) == kChain ? ", style=dashed, color=blue" : "");
  }
}

}  // namespace

std::string nameOf(Value value) {
  return value.result() == 0 ? fmt::format("t{}", value.node().index)
                             : fmt::format("t{}.{}", value.node().index, value.result());
}

std::string describeOperation(const Dag& dag, Value node) {
  std::string label(dag.info(dag.op(node)).name);
  if (const std::string payload = describePayload(dag, node); !payload.empty())
    append(label, "<{}>", payload);
  return label;
}

std::string describeTypes(const Dag& dag, Value node) {
  std::string text;
  for (unsigned i = 0; i < dag[node].resultCount(); ++i)
    text += (i == 0 ? "" : ",") + dag[node].types[i].name();
  return text;
}

std::string_view placeholderName(unsigned slot) {
  constexpr std::string_view kNames[kPlaceholderCount] = {"x",     "y", "z", "w",
                                                          "inner", "n", "m", "root"};
  return kNames[slot];
}

std::string describeTerm(const Dag& dag, const Term& term) {
  const OpInfo& info = dag.info(term.op);
  if (term.kind != Term::Literal && term.payloadMask == 0) return std::string(info.name);
  return fmt::format("{}<{}>", info.name,
                     info.payload == Payload::Memory
                         ? describeAccess(Memory::from(term.payload))
                         : describePayload(dag, info.payload, term.payload));
}

std::string describeTree(const Dag& dag, const Tree& tree) {
  const Term* next = tree.terms.data();
  return describeSubtree(dag, next);
}

std::string mnemonicsOf(const Dag& dag, const Pattern& pattern) {
  std::string list;
  for (const Step& step : pattern.output.steps) {
    if (step.kind != Step::Instruction) continue;
    const std::string_view text = dag.target.machine[step.opcode].text;
    // A mnemonic that an operand chooses is that of a shift.
    append(list, "{}{}", list.empty() ? "" : " ",
           text.starts_with('{') ? "shift" : text.substr(0, text.find_first_of(" {.")));
  }
  return list;
}

std::string describeNode(const Dag& dag, Value node) { return textOf(dag, plainRow(dag, node)); }

std::string printDag(const Dag& dag, const Selection* selection, std::string_view title,
                     Notation notation) {
  std::string out;
  if (notation == Notation::Text) {
    append(out, "*** {} ***\n", title);
    for (const Row& row : rowsOf(dag, selection)) append(out, "  {}\n", textOf(dag, row));
    return out;
  }
  append(out, "digraph \"{0}\" {{\n  label=\"{0}\";\n  node [shape=box];\n", escaped(title));
  for (const Row& row : rowsOf(dag, selection)) drawRow(out, dag, row);
  return out + "}\n";
}

}  // namespace dagcc::dag
