#include "tools/explore/page.h"

#include <nlohmann/json.hpp>

#include "support/text.h"

// Lists the members of a record that the page reads.
#define DAGCC_AS_JSON(Type, ...)                                               \
  void to_json(nlohmann::json& nlohmann_json_j, const Type& nlohmann_json_t) { \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NLOHMANN_JSON_TO, __VA_ARGS__))   \
  }

namespace dagcc::explore {

DAGCC_AS_JSON(File, path, lines, counts)
DAGCC_AS_JSON(Place, file, line, column)
DAGCC_AS_JSON(Bits, width, demanded, zeros, ones)
DAGCC_AS_JSON(IrRow, text, value, block, place, bits)
DAGCC_AS_JSON(Replacement, value, by, text)
DAGCC_AS_JSON(IrStage, pass, rows, replacements, flowGraph)
DAGCC_AS_JSON(FlowEdge, from, label, isBack)
DAGCC_AS_JSON(FlowBlock, name, source, preds, idom, loop, frontier, isReachable)
DAGCC_AS_JSON(FlowLoop, header, parent, depth)
DAGCC_AS_JSON(FlowGraph, blocks, loops, layout, treeLayout)
DAGCC_AS_JSON(Edge, node, result, isChain)
DAGCC_AS_JSON(Box, node, operation, title, detail, subtitle, note, operands)
DAGCC_AS_JSON(Step, rule, tree, reason, node, before, after, replacements, made)
DAGCC_AS_JSON(Phase, name, boxes, steps, layout)
DAGCC_AS_JSON(NodeOrigin, place, value)
DAGCC_AS_JSON(Attempt, name, tree, mnemonics, failure)
DAGCC_AS_JSON(Choice, node, attempts, covered)
DAGCC_AS_JSON(Block, name, source, nodes, phases, choices)
DAGCC_AS_JSON(MachineRow, text, place, block, node, isInstruction)
DAGCC_AS_JSON(Listing, step, rows)
DAGCC_AS_JSON(Segment, value, location, begin, end)
DAGCC_AS_JSON(AllocationRow, row, position, isMove, reads, writes)
DAGCC_AS_JSON(Allocation, allocator, registers, rows, segments, liveRanges)
DAGCC_AS_JSON(FunctionHead, name, place, places, hasCode)
DAGCC_AS_JSON(Function, irRows, stages, flowGraphs, blocks, machineRows, listings, allocation)
DAGCC_AS_JSON(SourceLoop, keyword, places)
DAGCC_AS_JSON(Note, text, place)
DAGCC_AS_JSON(Remark, pass, text, isMissed, place, function, stageBefore, stage, notes)
DAGCC_AS_JSON(Member, name, declaration, firstBit, bitCount, isBitField, nested, use, fate)
DAGCC_AS_JSON(StructPart, size, members)
DAGCC_AS_JSON(Struct, name, place, isUnnamed, isSystem, declared, decision, obstacle, parts)
DAGCC_AS_JSON(Layout, width, height, boxes, edges)
DAGCC_AS_JSON(Record, title, command, files, places, attempts, loops, remarks, structs, summaries,
              hasGraphviz, assembly, instructionLines)

namespace {

// All that comes from the program is in such JSON, and the scripts show it only as text. Without a
// `<` in it, nothing can end the element that holds it.
void appendElement(std::string& page, std::string_view id, const nlohmann::json& value) {
  append(page, R"(<script id="{}" type="application/json">)", id);
  for (const char c : value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace)) {
    if (c == '<') {
      page += "\\u003c";
    } else {
      page += c;
    }
  }
  page += "</script>\n";
}

}  // namespace

// The body of each function, and each layout, has an element of its own. The page parses one when
// it first shows it, so a large file opens without reading most of its data.
std::string makePage(const Record& record) {
  constexpr std::string_view kMark = "@record\n";
  const std::string_view frame = pageTemplate();
  const size_t mark = frame.find(kMark);
  std::string page(frame.substr(0, mark));
  nlohmann::json heads = record;
  heads["functions"] = std::vector<FunctionHead>(record.functions.begin(), record.functions.end());
  appendElement(page, "record", heads);
  for (size_t i = 0; i < record.functions.size(); ++i)
    appendElement(page, fmt::format("function-{}", i), record.functions[i]);
  for (size_t i = 0; i < record.layouts.size(); ++i)
    appendElement(page, fmt::format("layout-{}", i), record.layouts[i]);
  page += frame.substr(mark + kMark.size());
  return page;
}

}  // namespace dagcc::explore
