// All that the page shows of one compilation. page.cpp writes these records as JSON, with the same
// names, so this file also describes the data that the page's scripts read.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace dagcc::explore {

// A position in a list, or the number of an IR value, a block or a DAG node.
using Index = int32_t;
constexpr Index kNone = -1;

struct File {
  std::string path;
  std::vector<std::string> lines;                  // Valid UTF-8.
  std::vector<std::pair<Index, uint64_t>> counts;  // From a profile: how often each line ran.
};

// All count from 0, and a column is in characters.
struct Place {
  Index file = 0, line = 0, column = 0;
};

// Masks in hexadecimal, since JavaScript's numbers have only 53 bits.
struct Bits {
  unsigned width = 0;  // 0 if there is nothing to tell.
  std::string demanded, zeros, ones;

  auto operator<=>(const Bits&) const = default;
};

// A header, an argument, a label or an instruction.
struct IrRow {
  std::string text;
  Index value = kNone, block = kNone, place = kNone;
  Bits bits;

  auto operator<=>(const IrRow&) const = default;
};

// A pass has given all the uses of one value to another.
struct Replacement {
  Index value = kNone, by = kNone;
  std::string text;  // How `by` is written. A constant has only this.
};

struct IrStage {
  std::string pass;
  std::vector<Index> rows;  // Empty if the pass removed the function.
  std::vector<Replacement> replacements;
  Index flowGraph = kNone;
};

// In a flow graph, blocks and loops are known by their positions in it.
struct FlowEdge {
  Index from = kNone;
  std::string label;
  bool isBack = false;  // Its target dominates its source.

  bool operator==(const FlowEdge&) const = default;
};

struct FlowBlock {
  std::string name;
  Index source = kNone;  // The IR block.
  std::vector<FlowEdge> preds;
  Index idom = kNone, loop = kNone;
  std::vector<Index> frontier;
  bool isReachable = true;

  bool operator==(const FlowBlock&) const = default;
};

struct FlowLoop {
  Index header = kNone, parent = kNone;
  unsigned depth = 1;

  bool operator==(const FlowLoop&) const = default;
};

struct FlowGraph {
  std::vector<FlowBlock> blocks;
  std::vector<FlowLoop> loops;
  Index layout = kNone, treeLayout = kNone;  // Of the graph, and of its dominator tree.

  bool operator==(const FlowGraph&) const = default;
};

struct Edge {
  Index node = kNone, result = 0;
  bool isChain = false;

  bool operator==(const Edge&) const = default;
};

// A node as one phase draws it.
struct Box {
  Index node = kNone;
  std::string operation;                      // In full, as in `load<i8, align 1>`.
  std::string title, detail, subtitle, note;  // Its lines, of which some may be empty.
  std::vector<Edge> operands;
};

// The replacement of one node.
struct Step {
  std::string rule, tree, reason;
  Index node = kNone, result = kNone;  // The first of those that stand in for it.
  std::string before, after;
  std::vector<Index> replacements;  // The nodes that stand in for it, and those made for that.
  std::vector<std::string> made;    // The latter, as text.
};

struct Phase {
  std::string name;
  std::vector<Box> boxes;  // Empty if the phase changed nothing.
  std::vector<Step> steps;
  Index layout = kNone;
};

struct NodeOrigin {
  Index place = kNone, value = kNone;
};

struct Attempt {
  std::string name, tree, mnemonics, failure;

  auto operator<=>(const Attempt&) const = default;
};

struct Choice {
  Index node = kNone;
  std::vector<Index> attempts;  // The last is the one that fits. None for a built-in node.
  std::vector<Index> covered;
};

struct Block {
  std::string name;
  Index source = kNone;           // The IR block.
  std::vector<NodeOrigin> nodes;  // By their numbers.
  std::vector<Phase> phases;
  std::vector<Choice> choices;
};

struct MachineRow {
  std::string text;
  Index place = kNone, block = kNone, node = kNone;  // `block` is among the function's DAGs.
  bool isInstruction = false;                        // And not a label or a directive.

  auto operator<=>(const MachineRow&) const = default;
};

struct Listing {
  std::string step;
  std::vector<Index> rows;
};

// A stretch over which a virtual register is kept in one location. Row i of the allocation reads at
// 2i and writes at 2i + 1.
struct Segment {
  Index value = kNone;
  std::string location;  // A register's name, "stack" or "remat".
  Index begin = 0, end = 0;
};

// A label, an instruction, or a move that the allocator adds.
struct AllocationRow {
  Index row = kNone;       // Among the function's machine rows.
  Index position = kNone;  // Of an instruction, as `--dump=liveness` numbers them.
  bool isMove = false;
  std::vector<Index> reads, writes;  // Virtual registers.
};

struct Allocation {
  std::string allocator;
  std::vector<std::string> registers;  // Those that it gave out, in the target's order.
  std::vector<AllocationRow> rows;
  std::vector<Segment> segments;                                 // By value, then from the top.
  std::vector<std::vector<std::pair<Index, Index>>> liveRanges;  // In positions, by value.
};

// What the page needs to know of every function, whichever it shows.
struct FunctionHead {
  std::string name;
  Index place = kNone;
  std::set<Index> places;  // All from which it has, or once had, code.
  bool hasCode = false;
};

// Most rows live through many stages, so each is kept once and stages list them by position.
struct Function : FunctionHead {
  std::vector<IrRow> irRows;
  std::vector<IrStage> stages;
  std::vector<FlowGraph> flowGraphs;
  std::vector<Block> blocks;
  std::vector<MachineRow> machineRows;
  std::vector<Listing> listings;
  Allocation allocation;
};

// A loop as it is written.
struct SourceLoop {
  Index keyword = kNone;
  std::set<Index> places;  // Of its code, without that of the loops inside it.
};

struct Note {
  std::string text;
  Index place = kNone;
};

struct Remark {
  std::string pass, text;
  bool isMissed = false;
  Index place = kNone;
  Index function = kNone;     // None for a pass on the whole module.
  Index stageBefore = kNone;  // The IR that the pass was given,
  Index stage = kNone;        // and that which it left, if it changed any.
  std::vector<Note> notes;
};

struct Member {
  std::string name, declaration;
  uint64_t firstBit = 0, bitCount = 0;
  bool isBitField = false;
  Index nested = kNone;  // The struct that is its type.
  std::string use;       // What the layout pass found. Empty if it could not see every use.
  std::string fate;      // If the pass removed or narrowed it.
};

struct StructPart {
  uint64_t size = 0;
  std::vector<Member> members;
};

struct Struct {
  std::string name;
  Index place = kNone;
  bool isUnnamed = false, isSystem = false;
  StructPart declared;
  std::string decision;           // Empty if the layout pass did not look at it.
  Note obstacle;                  // What kept the pass from a change, if anything did.
  std::vector<StructPart> parts;  // Empty if it did not change.
};

// Where Graphviz put a graph, in pixels from its top left corner.
struct Layout {
  int width = 0, height = 0;
  std::vector<std::vector<int>> boxes;               // The middle of each, and its size.
  std::vector<std::vector<std::vector<int>>> edges;  // By box and operand: a Bezier path's points.
};

struct Record {
  std::string title, command;
  std::vector<File> files;
  std::vector<Place> places;
  std::vector<Function> functions;
  std::vector<Attempt> attempts;
  std::vector<SourceLoop> loops;
  std::vector<Remark> remarks;
  std::vector<Struct> structs;
  std::vector<Layout> layouts;
  std::map<std::string, std::string> summaries;  // Of the passes, by name.
  bool hasGraphviz = false;
  std::string assembly;
  // For each instruction there: its line, its function, and its machine row.
  std::vector<std::array<Index, 3>> instructionLines;
};

// Gives the position of an item in a list, adding it if it is new there.
template <class Item, class Map>
Index intern(std::vector<Item>& list, Map& positions, Item item) {
  const auto [entry, isNew] = positions.try_emplace(item, list.size());
  if (isNew) list.push_back(std::move(item));
  return entry->second;
}

}  // namespace dagcc::explore
