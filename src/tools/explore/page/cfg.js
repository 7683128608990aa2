// @ts-check
// The CFG pane: the control-flow graph of the IR pane's stage, or its dominator tree. Dominators,
// frontiers and loops are the compiler's own. This only follows the links that they have.

/** @type {Record<string, string>} */
const EDGE_LABELS = { true: "T", false: "F" };

/**
 * From a block up the dominator tree to the entry.
 * @param {FlowGraph} graph
 * @param {number} position
 */
function dominatorsOf({ blocks }, position) {
  const chain = [];
  for (let at = position; at !== NONE; at = blocks[at].idom) chain.push(at);
  return chain;
}

/**
 * The loops around a block, from the inside out.
 * @param {FlowGraph} graph
 * @param {number} position
 */
function loopsAround({ blocks, loops }, position) {
  const around = [];
  for (let at = blocks[position].loop; at !== NONE; at = loops[at].parent) around.push(loops[at]);
  return around;
}

/**
 * The positions of the blocks that pass a test.
 * @param {FlowGraph} graph
 * @param {(block: FlowBlock, position: number) => boolean} test
 */
const blocksWhere = ({ blocks }, test) => [...blocks.keys()].filter((i) => test(blocks[i], i));

/**
 * The subtree below a block.
 * @param {FlowGraph} graph
 * @param {number} position
 * @returns {Set<number>}
 */
function dominatedBy({ blocks }, position) {
  const children = groupBy(blocks.keys(), (/** @type {number} */ i) => [blocks[i].idom]);
  return grow(new Set([position]), (/** @type {number} */ i) => children.get(i) ?? []);
}

/**
 * @param {FlowGraph} graph
 * @param {number} position
 */
function noteOnBlock(graph, position) {
  const { loop, isReachable } = graph.blocks[position];
  if (loop === NONE) return isReachable ? "" : "unreachable";
  const { header, depth } = graph.loops[loop];
  return `${header === position ? "header, " : "loop "}depth ${depth}`;
}

/**
 * @param {FlowGraph} graph
 * @param {object} layout
 * @param {boolean} isTree
 */
function drawFlowGraph(graph, layout, isTree) {
  const boxes = graph.blocks.map(({ name, preds, idom }, node) => {
    const edges = preds.map(({ from, label, isBack }) => ({
      node: from,
      label: EDGE_LABELS[label] ?? label,
      isChain: isBack,
    }));
    const parents = idom === NONE ? [] : [{ node: idom }];
    return {
      node,
      title: `%${name}`,
      subtitle: noteOnBlock(graph, node),
      operands: isTree ? parents : edges,
    };
  });
  const svg = drawGraph({ name: "cfg", boxes, layout });
  svg.querySelectorAll(".node").forEach((/** @type {Element} */ node, /** @type {number} */ i) => {
    if (graph.blocks[i].loop === NONE) return;
    node.classList.add("tiled");
    paint(node, graph.blocks[i].loop);
  });
  return svg;
}

/**
 * @param {FlowGraph} graph
 * @param {number} position
 */
function textOfBlock({ blocks }, position) {
  const { name, preds, idom } = blocks[position];
  const from = preds.map((edge) => `%${blocks[edge.from].name}${edge.isBack ? " (back)" : ""}`);
  const parts = [
    from.length > 0 && `from ${from.join(", ")}`,
    idom !== NONE && `idom %${blocks[idom].name}`,
  ];
  return `%${name}: ${parts.filter(Boolean).join("; ")}`;
}

class CfgPane {
  constructor() {
    this.section = /** @type {HTMLElement} */ (byId("cfg"));
    this.body = /** @type {HTMLElement} */ (this.section.querySelector(".body"));
    this.isTree = false;
    /** @type {FlowGraph | undefined} The one that is drawn. */
    this.drawn = undefined;
    /** @type {string[]} By block. */
    this.marks = [];
    this.stepper = new Stepper(this.section, "CFG pass", (/** @type {number} */ stage) =>
      irPane.goTo(stage),
    );
    this.graph = new GraphView(this.section, (position) => this.subjectOf(position));
    /** @typedef {{text: string, position: number, note: string}} Item */
    this.listing = new Listing(this.body, {
      decorate: (/** @type {Item} */ { note }, /** @type {Element} */ row) =>
        note && row.append(make("span.tag", note)),
      subjectOf: (/** @type {Item} */ item) => this.subjectOf(item.position),
      markOf: (/** @type {Item} */ item) => this.marks[item.position],
    });
  }

  // Undefined once a pass has removed the function.
  get flowGraph() {
    return view.fn.flowGraphs[view.fn.stages[irPane.stage].flowGraph];
  }

  start() {
    byId("as-tree")?.addEventListener("click", () => this.setTree(!this.isTree));
  }

  /** @param {boolean} isTree */
  setTree(isTree) {
    this.isTree = isTree;
    this.show();
    this.mark();
    this.reveal();
  }

  /**
   * @param {number} position
   * @returns {Subject}
   */
  subjectOf(position) {
    return { kind: "block", block: this.flowGraph.blocks[position].source };
  }

  show() {
    const graph = (this.drawn = this.flowGraph);
    byId("as-tree")?.setAttribute("aria-pressed", `${this.isTree}`);
    const caption = this.isTree
      ? "Each block hangs from its immediate dominator. A loop has one colour."
      : "A loop has one colour, and back edges are dashed. Click a block for its dominators.";
    this.section.querySelector(".caption")?.replaceChildren(caption);
    this.graph.clear();
    this.listing.show([]);
    if (!graph) return this.body.append(make("p.hint", "This pass removed the function."));
    const layout = layoutAt(this.isTree ? graph.treeLayout : graph.layout);
    if (layout) return this.graph.show(drawFlowGraph(graph, layout, this.isTree));
    this.listing.show(
      graph.blocks.map((_, i) => ({
        text: textOfBlock(graph, i),
        position: i,
        note: noteOnBlock(graph, i),
      })),
    );
    this.body.prepend(whyNotDrawn());
  }

  /**
   * For a block: its dominators, those that it dominates, and its frontier. For any other subject:
   * the blocks that hold its relatives.
   * @param {FlowGraph} graph
   */
  marksOf(graph) {
    const { subject, kin, fn } = view;
    if (subject?.kind !== "block") {
      /** @type {IrRow[]} */
      const rows = rowsOfStage(fn, irPane.stage);
      const holders = new Set(
        rows.filter((row) => kin.values.has(row.value)).map((row) => row.block),
      );
      return graph.blocks.map(({ source }) => (holders.has(source) ? "kin" : ""));
    }
    const marks = graph.blocks.map(() => "");
    const chosen = graph.blocks.findIndex(({ source }) => source === subject.block);
    if (chosen === NONE) return marks;
    for (const below of dominatedBy(graph, chosen)) marks[below] = "near";
    for (const above of dominatorsOf(graph, chosen)) marks[above] = "kin";
    marks[chosen] = "kin chosen";
    for (const join of graph.blocks[chosen].frontier) marks[join] += " frontier";
    return marks;
  }

  mark() {
    if (this.drawn !== this.flowGraph) this.show();
    this.stepper.show(stageLabelsOf(view.fn), irPane.stage);
    this.marks = this.drawn ? this.marksOf(this.drawn) : [];
    this.listing.mark();
    this.graph.mark((position) => this.marks[position]);
  }

  reveal() {
    this.listing.reveal();
    this.graph.reveal([".chosen", ".kin", ""]);
  }
}

/** @param {{block: number}} subject */
function explainBlock({ block: source }) {
  const graph = cfgPane.flowGraph;
  const position = graph?.blocks.findIndex((block) => block.source === source) ?? NONE;
  if (position === NONE) return make("p.faint", "The selected block is not there after this pass.");
  const block = graph.blocks[position];
  /** @param {number} i */
  const linkTo = (i) => [
    link(code(`%${graph.blocks[i].name}`), () => choose(cfgPane.subjectOf(i))),
    " ",
  ];
  /**
   * @param {string} label
   * @param {number[]} blocks
   */
  const line = (label, blocks) =>
    make("p", make("b", `${label}: `), blocks.length > 0 ? blocks.map(linkTo) : "none");
  /** @param {FlowLoop} loop */
  const explainLoop = (loop) => [
    make("h3", `In a loop of depth ${loop.depth}`),
    line("Header", [loop.header]),
    line(
      "Latches",
      graph.blocks[loop.header].preds.filter((e) => e.isBack).map((e) => e.from),
    ),
    line(
      "Blocks",
      blocksWhere(graph, (_, i) => loopsAround(graph, i).includes(loop)),
    ),
  ];
  const explainDominance = () => [
    make("h3", "Dominance"),
    line("Dominated by", dominatorsOf(graph, position).slice(1)),
    line("Dominates", [...dominatedBy(graph, position)].slice(1)),
    line("Frontier", block.frontier),
    make(
      "p.faint",
      "In the CFG its dominators are yellow, the nearest being the immediate one. What it " +
        "dominates is pale. Its frontier, where a definition here needs a phi, has a dotted border.",
    ),
  ];
  return [
    make("code.subject", `%${block.name}`),
    line(
      "Predecessors",
      block.preds.map((edge) => edge.from),
    ),
    line(
      "Successors",
      blocksWhere(graph, ({ preds }) => preds.some((e) => e.from === position)),
    ),
    block.isReachable ? explainDominance() : make("p.faint", "No path from the entry leads here."),
    loopsAround(graph, position).map(explainLoop),
  ];
}

const cfgPane = new CfgPane();
