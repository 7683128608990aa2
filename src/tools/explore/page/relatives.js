// @ts-check
// A *subject* is what the reader has selected. Its *relatives* are what it came from and what it
// became, in every stage. Nothing here touches the page.

/**
 * The `block` of a node counts among the function's DAGs, and that of a block is the IR's.
 * @typedef {{kind: "line", file: number, line: number}
 *   | {kind: "place", place: number}
 *   | {kind: "remark", remark: number}
 *   | {kind: "value", value: number}
 *   | {kind: "block", block: number}
 *   | {kind: "node", block: number, node: number}
 *   | {kind: "instruction", row: number}
 *   | {kind: "register", register: number}} Subject
 * @typedef {ReturnType<typeof noRelatives>} Kin
 */

function noRelatives() {
  return {
    lines: /** @type {Set<string>} */ (new Set()),
    places: /** @type {Set<number>} */ (new Set()),
    // The places that a remark gives as its reason.
    blamed: /** @type {Set<number>} */ (new Set()),
    values: /** @type {Set<number>} */ (new Set()),
    nodes: /** @type {Set<string>} */ (new Set()),
    machineRows: /** @type {Set<number>} */ (new Set()),
  };
}

/**
 * @param {Subject} subject
 * @returns {number[]}
 */
function placesOf(subject) {
  if (subject.kind === "line") return placesByLine.get(lineKey(subject)) ?? [];
  return subject.kind === "place" ? [subject.place] : [];
}

/**
 * The loops whose keywords are among these places.
 * @param {number[]} places
 * @returns {SourceLoop[]}
 */
const loopsAt = (places) => places.flatMap((place) => loopsByKeyword.get(place) ?? []);

/**
 * The functions in which something of the source can be shown.
 * @param {Subject} subject
 * @returns {FunctionHead[]}
 */
function functionsWith(subject) {
  if (subject.kind === "line") return functionsByLine.get(lineKey(subject)) ?? [];
  if (subject.kind === "remark") {
    const { function: position, place } = record.remarks[subject.remark];
    return position === NONE
      ? functionsWith({ kind: "place", place })
      : [record.functions[position]];
  }
  // An inlined loop may have lost the jumps that had its keyword's place.
  const own = placesOf(subject);
  const places = [...own, ...loopsAt(own).flatMap((loop) => loop.places)];
  const found = new Set(places.flatMap((place) => functionsByPlace.get(place) ?? []));
  if (found.size === 0 && own.length > 0) return functionsByLine.get(lineKeyOf(own[0])) ?? [];
  return functionsInOrder.filter((fn) => found.has(fn));
}

/**
 * Adds the nodes whose origin passes the test, and those whose patterns take them in.
 * @param {Kin} kin
 * @param {Fn} fn
 * @param {(origin: {place: number, value: number}) => boolean} isRelated
 */
function addNodes(kin, fn, isRelated) {
  fn.blocks.forEach((block, position) => {
    block.nodes.forEach((origin, node) => {
      if (!isRelated(origin)) return;
      kin.nodes.add(nodeKey(position, node));
      const lineage = lineageOf(block);
      if (isLeaf(lineage, node)) return;
      for (const choice of lineage.coveredBy.get(node) ?? [])
        kin.nodes.add(nodeKey(position, choice.node));
    });
  });
}

/**
 * Adds some places, with all that has its position there.
 * @param {Kin} kin
 * @param {Fn} fn
 * @param {number[]} list
 */
function addPlaces(kin, fn, list) {
  const places = new Set(list.filter((place) => place !== NONE));
  places.forEach((place) => kin.places.add(place));
  for (const row of fn.irRows) if (places.has(row.place)) kin.values.add(row.value);
  addNodes(kin, fn, (origin) => places.has(origin.place));
}

/**
 * An instruction that a pass replaces hands its place on. So a value that does not reach the back
 * end is related to all others at its place, while two that both get there are told apart.
 * @param {Kin} kin
 * @param {Fn} fn
 */
function addRemovedValues(kin, fn) {
  for (const { value, place } of fn.irRows) {
    if (place !== NONE && kin.places.has(place) && !survivorsOf(fn).has(value))
      kin.values.add(value);
  }
}

/** @param {IrRow} row */
const namesIn = (row) => row.text.trim().split(/[ ,()]/);

/**
 * @param {Fn} fn
 * @param {number} stage
 * @param {number} value
 * @returns {number[]}
 */
function usersOf(fn, stage, value) {
  /** @type {IrRow[]} */
  const rows = rowsOfStage(fn, stage);
  const own = rows.find((row) => row.value === value);
  const name = own && namesIn(own)[0];
  const users = rows.filter((row) => name && row !== own && namesIn(row).includes(name));
  return users.map((row) => row.value).filter((user) => user !== NONE);
}

/**
 * No node computes an argument, a phi or an alloca, so such a value is represented by its users.
 * @param {Kin} kin
 * @param {Fn} fn
 * @param {number} value
 */
function addNodesOfValue(kin, fn, value) {
  const hasNoNode = /^ {2}\S+ = (argument|phi|alloca) /.test(lastRowsOf(fn).get(value).text);
  const sources = new Set([value, ...(hasNoNode ? usersOf(fn, fn.stages.length - 1, value) : [])]);
  addNodes(kin, fn, (origin) => sources.has(origin.value));
}

/**
 * @param {Kin} kin
 * @param {Fn} fn
 * @param {number} value
 */
function addValue(kin, fn, value) {
  const { place } = lastRowsOf(fn).get(value);
  kin.values.add(value);
  if (!survivorsOf(fn).has(value)) return addPlaces(kin, fn, [place]);
  kin.places.add(place);
  addRemovedValues(kin, fn);
  addNodesOfValue(kin, fn, value);
}

/**
 * @param {Kin} kin
 * @param {Fn} fn
 * @param {number} position
 * @param {number} node
 */
function addNode(kin, fn, position, node) {
  const block = fn.blocks[position];
  for (const member of familyOf(lineageOf(block), node)) {
    kin.nodes.add(nodeKey(position, member));
    if (member !== node && isLeaf(lineageOf(block), member)) continue;
    kin.places.add(block.nodes[member].place);
    kin.values.add(block.nodes[member].value);
  }
  addRemovedValues(kin, fn);
}

/**
 * @param {Kin} kin
 * @param {Fn} fn
 * @param {number} row
 */
function addInstruction(kin, fn, row) {
  const { place, block, node } = fn.machineRows[row];
  kin.places.add(place);
  kin.machineRows.add(row);
  if (node === NONE) addPlaces(kin, fn, [place]);
  else addNode(kin, fn, block, node);
}

/**
 * @param {Kin} kin
 * @param {Fn} fn
 * @param {Remark[]} remarks
 */
function addRemarks(kin, fn, remarks) {
  const blamed = remarks.flatMap((remark) => remark.notes.map((note) => note.place));
  addPlaces(kin, fn, [...remarks.map((remark) => remark.place), ...blamed]);
  blamed.forEach((place) => kin.blamed.add(place));
}

/**
 * @param {Kin} kin
 * @param {Fn} fn
 * @param {number} block
 * @param {number} stage
 */
function addBlock(kin, fn, block, stage) {
  for (const row of rowsOfStage(fn, stage)) {
    if (row.block !== block) continue;
    kin.values.add(row.value);
    kin.places.add(row.place);
  }
  const position = fn.blocks.findIndex(({ source }) => source === block);
  fn.blocks[position]?.nodes.forEach((_, node) => kin.nodes.add(nodeKey(position, node)));
}

/**
 * @param {Kin} kin
 * @param {Fn} fn
 * @param {number} register
 */
function addRegister(kin, fn, register) {
  for (const { row, reads, writes } of fn.allocation.rows) {
    if (writes.includes(register)) addInstruction(kin, fn, row);
    if (reads.includes(register)) kin.machineRows.add(row);
  }
}

/**
 * @param {Subject | null} subject
 * @param {Fn} fn
 * @param {number} stage The IR in which a block is meant.
 */
function relativesOf(subject, fn, stage) {
  const kin = noRelatives();
  switch (subject?.kind) {
    case "line":
    case "place":
      addPlaces(kin, fn, placesOf(subject));
      if (subject.kind === "place") addMeaning(kin, fn, subject.place);
      else kin.lines.add(lineKey(subject));
      addRemarks(kin, fn, remarksOnLoops(subject, fn).filter(isVerdict));
      break;
    case "remark":
      addRemarks(kin, fn, remarksInNote(subject.remark));
      break;
    case "value":
      addValue(kin, fn, subject.value);
      break;
    case "block":
      addBlock(kin, fn, subject.block, stage);
      break;
    case "node":
      addNode(kin, fn, subject.block, subject.node);
      break;
    case "instruction":
      addInstruction(kin, fn, subject.row);
      break;
    case "register":
      addRegister(kin, fn, subject.register);
      break;
  }
  [kin.places, kin.blamed, kin.values].forEach((set) => set.delete(NONE));
  for (const place of kin.places) kin.lines.add(lineKeyOf(place));
  return kin;
}
