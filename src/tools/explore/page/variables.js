// @ts-check
// What a use of a variable stands for. It starts as a load, which SSA construction replaces by the
// reaching definition: an argument, a constant, an instruction or a phi.

/** @typedef {Replacement & {stage: number}} StandIn */

/** @param {IrRow} row */
const isPhi = (row) => row.text.includes(" = phi ");

/** @param {number} place */
function isName(place) {
  const { file, line, column } = record.places[place];
  return /[\p{L}_$]/u.test([...(record.files[file].lines[line] ?? "")][column] ?? "");
}

/**
 * The replacements of the values at a place, and the later ones that lead on from them. An operator
 * has them too, if none of its own code is left.
 * @param {Fn} fn
 * @param {number} place
 * @returns {StandIn[]}
 */
function standInsAt(fn, place) {
  const own = new Set(fn.irRows.filter((row) => row.place === place).map((row) => row.value));
  if (!isName(place) && [...own].some((value) => survivorsOf(fn).has(value))) return [];
  const standIns = [];
  const chain = new Set(own);
  for (const value of chain) {
    const standIn = replacementsOf(fn).get(value);
    if (!standIn || own.has(standIn.by)) continue;
    standIns.push(standIn);
    // A phi is replaced when its block loses an edge, and then only for one of the paths.
    if (standIn.by !== NONE && !isPhi(lastRowsOf(fn).get(standIn.by))) chain.add(standIn.by);
  }
  return standIns;
}

/**
 * A pass that reshapes a loop makes new phis for a variable. They keep the old one's name, but for
 * its number, and merge that phi or some of what it merged.
 * @param {Fn} fn
 * @param {number} phi
 */
function phisOfVariable(fn, phi) {
  /** @param {IrRow} row */
  const variableOf = (row) => namesIn(row)[0].replace(/\.\d+$/, "");
  /** @param {IrRow} row */
  const mergedBy = (row) => [...row.text.matchAll(/\[ (%\S+),/g)].map(([, name]) => name);
  const variable = variableOf(lastRowsOf(fn).get(phi));
  const phis = new Set([phi]);
  /** @type {IrRow[]} */
  let before = [];
  for (const stage of fn.stages.keys()) {
    /** @type {IrRow[]} */
    const rows = rowsOfStage(fn, stage);
    const now = rows.filter((row) => isPhi(row) && variableOf(row) === variable);
    const known = before.filter((row) => phis.has(row.value));
    const names = new Set(known.flatMap((row) => [namesIn(row)[0], ...mergedBy(row)]));
    const made = now.filter((row) => before.every((old) => old.value !== row.value));
    for (const row of made) if (mergedBy(row).some((name) => names.has(name))) phis.add(row.value);
    before = now;
  }
  return phis;
}

/**
 * A phi only borrows its place from the code after it, which is no relative of the variable.
 * @param {Kin} kin
 * @param {Fn} fn
 * @param {number} value
 */
function addDefinition(kin, fn, value) {
  if (!isPhi(lastRowsOf(fn).get(value))) return addValue(kin, fn, value);
  for (const phi of phisOfVariable(fn, value)) {
    kin.values.add(phi);
    addNodesOfValue(kin, fn, phi);
  }
}

/**
 * Adds what a token stands for: a value, the users of a constant, or a variable's slot.
 * @param {Kin} kin
 * @param {Fn} fn
 * @param {number} place
 */
function addMeaning(kin, fn, place) {
  for (const { value, by, stage } of standInsAt(fn, place)) {
    const values = by === NONE ? usersOf(fn, stage - 1, value) : [by];
    values.forEach((related) => addDefinition(kin, fn, related));
  }
  /** @type {IrRow[]} */
  const rows = rowsOfStage(fn, fn.stages.length - 1);
  const named = new Set(rows.filter((row) => row.place === place).flatMap(namesIn));
  for (const row of isName(place) ? rows : []) {
    if (!row.text.includes(" = alloca ") || !named.has(namesIn(row)[0])) continue;
    kin.values.add(row.value);
    kin.places.add(row.place);
  }
}
