#include "tools/explore/graphviz.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <sstream>
#include <unordered_map>
#include <utility>

#include "support/text.h"

namespace dagcc::explore {
namespace {

// Graphviz's time grows fastest with long edges, of which a flow graph has more than a DAG.
constexpr size_t kMostBoxes = 250, kMostFlowBlocks = 100;
constexpr double kPixelsPerInch = 72;

// These go with the fonts in page/graph.js, which squeezes any line that is still too long.
constexpr double kTitleCharacter = 9.7, kSmallCharacter = 7.3;
constexpr double kWidestText = 280, kPadding = 12, kPortWidth = 18;
constexpr double kPlainHeight = 42, kLineHeight = 15;
constexpr size_t kLoopNoteLength = std::string_view("header, depth 1").size();

// All that Graphviz is told of a box.
struct Outline {
  size_t titleLength = 0, smallLength = 0;  // Of its title, and of the longest other line.
  size_t extraLines = 0;                    // Beyond two.
  std::vector<size_t> sources;              // The boxes from which its edges come, left to right.
};
using Shape = std::vector<Outline>;

Shape shapeOf(const std::vector<Box>& boxes) {
  std::map<Index, size_t> positions;
  for (const Box& box : boxes) positions.emplace(box.node, positions.size());
  Shape shape;
  for (const Box& box : boxes) {
    Outline& outline = shape.emplace_back(Outline{
        box.title.size(), std::max({box.detail.size(), box.subtitle.size(), box.note.size()}),
        size_t{!box.detail.empty()} + size_t{!box.note.empty()}});
    for (const Edge& edge : box.operands) outline.sources.push_back(positions.at(edge.node));
  }
  return shape;
}

Outline outlineOf(const FlowBlock& block) {
  const bool hasNote = block.loop != kNone || !block.isReachable;
  return {block.name.size() + 1, hasNote ? kLoopNoteLength : 0};
}

Shape flowShapeOf(const FlowGraph& graph) {
  Shape shape;
  for (const FlowBlock& block : graph.blocks) {
    Outline& outline = shape.emplace_back(outlineOf(block));
    for (const FlowEdge& edge : block.preds) outline.sources.push_back(edge.from);
  }
  return shape;
}

Shape treeShapeOf(const FlowGraph& graph) {
  Shape shape;
  for (const FlowBlock& block : graph.blocks) {
    Outline& outline = shape.emplace_back(outlineOf(block));
    if (block.idom != kNone) outline.sources.push_back(block.idom);
  }
  return shape;
}

// In steps of 12 pixels, so that more graphs have the same shape.
double widthOf(const Outline& box) {
  const double text =
      std::max(kTitleCharacter * box.titleLength, kSmallCharacter * box.smallLength);
  const double width =
      std::max(std::min(text, kWidestText) + kPadding, kPortWidth * box.sources.size());
  return std::ceil(width / 12) * 12;
}

std::string dotOf(const Shape& shape) {
  std::string out =
      "digraph {\n  nodesep=0.18; ranksep=0.48; nslimit=4;\n  node [shape=record, "
      "fixedsize=true];\n";
  for (size_t position = 0; position < shape.size(); ++position) {
    const Outline& box = shape[position];
    std::string ports;
    for (size_t i = 0; i < box.sources.size(); ++i) append(ports, "{}<{}>", i == 0 ? "" : "|", i);
    append(out, "  {} [width={:.3f}, height={:.3f}, label=\"{{{{{}}}}}\"];\n", position,
           widthOf(box) / kPixelsPerInch,
           (kPlainHeight + kLineHeight * box.extraLines) / kPixelsPerInch, ports);
  }
  for (size_t position = 0; position < shape.size(); ++position) {
    const std::vector<size_t>& sources = shape[position].sources;
    for (size_t i = 0; i < sources.size(); ++i)
      append(out, "  {}:s -> {}:{}:n;\n", sources[i], position, i);
  }
  return out + "}\n";
}

int readLength(std::istream& line) {
  double inches = 0;
  line >> inches;
  return static_cast<int>(std::lround(inches * kPixelsPerInch));
}

// Graphviz counts upwards from the bottom.
void readPoint(std::istream& line, const Layout& layout, std::vector<int>& points) {
  points.push_back(readLength(line));
  points.push_back(layout.height - readLength(line));
}

// The rest of a line such as `edge 3 5 1 n 4 X Y ...`: operand 1 of box 5, by four points.
void readEdge(std::istream& line, Layout& layout) {
  std::string skipped;
  size_t head = 0, operand = 0, count = 0;
  line >> skipped >> skipped >> head >> operand >> skipped >> count;
  if (!line || head >= layout.edges.size()) return;
  std::vector<std::vector<int>>& edges = layout.edges[head];
  edges.resize(std::max(edges.size(), operand + 1));
  for (; count > 0 && line; --count) readPoint(line, layout, edges[operand]);
}

std::vector<Layout> readLayouts(std::string plain) {
  std::ranges::replace_if(plain, [](char c) { return c == ':' || c == '"'; }, ' ');
  std::vector<Layout> layouts;
  Layout layout;
  std::istringstream lines(plain);
  for (std::string text, kind, skipped; std::getline(lines, text);) {
    std::istringstream line(text);
    if (!(line >> kind)) continue;
    if (kind == "graph") {
      line >> skipped;
      layout = {.width = readLength(line), .height = readLength(line)};
    } else if (kind == "node") {
      line >> skipped;
      std::vector<int>& box = layout.boxes.emplace_back();
      readPoint(line, layout, box);
      box.insert(box.end(), {readLength(line), readLength(line)});
      layout.edges.emplace_back();
    } else if (kind == "edge") {
      readEdge(line, layout);
    } else if (kind == "stop") {
      layouts.push_back(std::exchange(layout, {}));
    }
  }
  return layouts;
}

}  // namespace

void layOutGraphs(Record& record, const RunDot& runDot) {
  std::unordered_map<std::string, Index> shapes;
  std::string graphs;
  const auto layoutOf = [&](const Shape& shape) {
    const auto [entry, isNew] = shapes.try_emplace(dotOf(shape), shapes.size());
    if (isNew) graphs += entry->first;
    return entry->second;
  };
  for (Function& function : record.functions) {
    for (FlowGraph& graph : function.flowGraphs) {
      if (graph.blocks.size() > kMostFlowBlocks) continue;
      graph.layout = layoutOf(flowShapeOf(graph));
      graph.treeLayout = layoutOf(treeShapeOf(graph));
    }
    for (Block& block : function.blocks) {
      for (Phase& phase : block.phases) {
        if (!phase.boxes.empty() && phase.boxes.size() <= kMostBoxes)
          phase.layout = layoutOf(shapeOf(phase.boxes));
      }
    }
  }
  const std::optional<std::string> plain = graphs.empty() ? "" : runDot(graphs);
  if (plain) record.layouts = readLayouts(*plain);
  record.hasGraphviz = plain && record.layouts.size() == shapes.size();
  if (!record.hasGraphviz) record.layouts.clear();
}

}  // namespace dagcc::explore
