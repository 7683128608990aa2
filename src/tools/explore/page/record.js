// @ts-check
// Reads the record that dagcc has put in the page. record.h says what each member means; the types
// here cover the parts that the checked scripts read.

/**
 * @typedef {{file: number, line: number, column: number}} Place
 * @typedef {{text: string, value: number, block: number, place: number}} IrRow
 * @typedef {{value: number, by: number, text: string}} Replacement
 * @typedef {{pass: string, rows: number[], replacements: Replacement[], flowGraph: number}} IrStage
 * @typedef {{from: number, label: string, isBack: boolean}} FlowEdge
 * @typedef {{name: string, source: number, preds: FlowEdge[], idom: number, loop: number,
 *   frontier: number[], isReachable: boolean}} FlowBlock
 * @typedef {{header: number, parent: number, depth: number}} FlowLoop
 * @typedef {{blocks: FlowBlock[], loops: FlowLoop[], layout: number, treeLayout: number}} FlowGraph
 * @typedef {{name: string, source: number, nodes: {place: number, value: number}[],
 *   phases: {name: string}[]}} DagBlock
 * @typedef {{text: string, place: number, block: number, node: number,
 *   isInstruction: boolean}} MachineRow
 * @typedef {{value: number, location: string, begin: number, end: number}} Segment
 * @typedef {{row: number, position: number, isMove: boolean, reads: number[],
 *   writes: number[]}} AllocationRow
 * @typedef {{allocator: string, registers: string[], rows: AllocationRow[], segments: Segment[],
 *   liveRanges: number[][][]}} Allocation
 * @typedef {{name: string, place: number, places: number[], hasCode: boolean}} FunctionHead
 * @typedef {FunctionHead & {irRows: IrRow[], stages: IrStage[], flowGraphs: FlowGraph[],
 *   blocks: DagBlock[], machineRows: MachineRow[], listings: {step: string}[],
 *   allocation: Allocation}} Fn
 * @typedef {{keyword: number, places: number[]}} SourceLoop
 * @typedef {{text: string, place: number}} Note
 * @typedef {{pass: string, text: string, isMissed: boolean, place: number, function: number,
 *   stage: number, stageBefore: number, notes: Note[]}} Remark
 * @typedef {{name: string, declaration: string, firstBit: number, bitCount: number,
 *   isBitField: boolean, nested: number, use: string, fate: string}} Member
 * @typedef {{size: number, members: Member[]}} StructPart
 * @typedef {{name: string, place: number, isUnnamed: boolean, isSystem: boolean,
 *   declared: StructPart, decision: string, obstacle: Note, parts: StructPart[]}} Struct
 * @typedef {{files: {path: string, lines: string[]}[], places: Place[], functions: FunctionHead[],
 *   loops: SourceLoop[], remarks: Remark[], structs: Struct[], summaries: Record<string, string>,
 *   hasGraphviz: boolean}} Compilation
 */

const NONE = -1;

/** @param {string} id */
const readJson = (id) => JSON.parse(document.getElementById(id)?.textContent ?? "null");

/** @type {Compilation} */
const record = readJson("record");

/**
 * Gives a function its body, which is parsed only now.
 * @param {FunctionHead} head
 * @returns {Fn}
 */
function withBody(head) {
  const body = "stages" in head ? {} : readJson(`function-${record.functions.indexOf(head)}`);
  return Object.assign(head, body);
}

/**
 * Null for a graph that Graphviz has not laid out.
 * @param {number} position
 */
const layoutAt = (position) => readJson(`layout-${position}`);
