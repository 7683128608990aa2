#include "codegen/call_graph.h"

#include <set>

#include "machine/ir/function.h"
#include "support/text.h"

namespace dagcc::codegen {
namespace {

using machine::Operand;

std::string titleOf(const ir::Module& module, ir::GlobalId id) {
  if (module[id].linkage != ir::Linkage::Internal) return std::string(module.nameOf(id));
  return fmt::format("{}:{}", module.sourceName, module.nameOf(id));
}

// A tail call leaves like a return, but has its callee as its first operand.
bool isCall(const machine::Function& function, const machine::Instr& instr) {
  const machine::InstrDesc& desc = function.desc(instr);
  return desc.has(machine::kIsCall) ||
         (desc.has(machine::kIsReturn) && desc.text.find("{0}") != std::string_view::npos);
}

std::string calleeOf(const machine::Function& function, const machine::Instr& call) {
  for (const Operand& operand : function.operands(call)) {
    if (operand.relocation == machine::Relocation::ThreadLocal) return "__tls_get_addr";
    if (operand.kind == Operand::Global)
      return titleOf(function.module, ir::GlobalId(operand.index));
    if (operand.kind == Operand::ExternalSymbol)
      return std::string(function.externalSymbols[operand.index]);
  }
  return "__indirect_call";
}

std::string placeOf(SourceLoc loc, const SourceFiles& files) {
  const SourcePosition at = files.position(loc);
  return fmt::format("{}:{}:{}", at.path, at.line, at.column);
}

std::string_view stackKind(const CallGraphNode& node) {
  return node.hasDynamicStack ? "dynamic" : "static";
}

// For the inside of a VCG string.
std::string escape(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (c == '"' || c == '\\' || c == '\n') escaped += '\\';
    escaped += c == '\n' ? 'n' : c;
  }
  return escaped;
}

}  // namespace

CallGraphNode describeCalls(const machine::Function& function) {
  CallGraphNode node{.title = titleOf(function.module, function.global),
                     .name = std::string(function.name()),
                     .loc = function.module[function.global].loc,
                     .stackBytes = function.frame.fixedBytes,
                     .hasDynamicStack = function.frame.isDynamic};
  for (const machine::BlockId block : function.order) {
    for (const machine::Instr& instr : function.blocks[block].instrs) {
      if (isCall(function, instr)) node.calls.push_back({calleeOf(function, instr), instr.loc});
    }
  }
  return node;
}

std::string printCallGraph(const CallGraph& graph, std::string_view sourceName, bool withStackUsage,
                           const SourceFiles& files) {
  std::set<std::string_view> known;
  for (const CallGraphNode& node : graph) known.insert(node.title);
  std::string out = fmt::format("graph: {{ title: \"{}\"\n", escape(sourceName));
  for (const CallGraphNode& node : graph) {
    std::string label = fmt::format("{}\n{}", node.name, placeOf(node.loc, files));
    if (withStackUsage) append(label, "\n{} bytes ({})", node.stackBytes, stackKind(node));
    append(out, "node: {{ title: \"{}\" label: \"{}\" }}\n", escape(node.title), escape(label));
    for (const auto& [callee, loc] : node.calls) {
      if (known.insert(callee).second)
        append(out, "node: {{ title: \"{0}\" label: \"{0}\" shape : ellipse }}\n", escape(callee));
      append(out, "edge: {{ sourcename: \"{}\" targetname: \"{}\" label: \"{}\" }}\n",
             escape(node.title), escape(callee), escape(placeOf(loc, files)));
    }
  }
  return out + "}\n";
}

std::string printStackUsage(const CallGraph& graph, const SourceFiles& files) {
  std::string out;
  for (const CallGraphNode& node : graph)
    append(out, "{}:{}\t{}\t{}\n", placeOf(node.loc, files), node.name, node.stackBytes,
           stackKind(node));
  return out;
}

}  // namespace dagcc::codegen
