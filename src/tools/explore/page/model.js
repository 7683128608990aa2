// Indexes of the record, and the lineage of DAG nodes. Nothing here touches the page.

const lineKey = ({ file, line }) => `${file}:${line}`;
const nodeKey = (block, node) => `${block}:${node}`;
const lineKeyOf = (place) => (place === NONE ? "" : lineKey(record.places[place]));

// Gives a map from each key to the items that have it. `keysOf` lists an item's keys.
function groupBy(items, keysOf) {
  const groups = new Map();
  for (const item of items) {
    for (const key of keysOf(item)) {
      if (!groups.has(key)) groups.set(key, []);
      groups.get(key).push(item);
    }
  }
  return groups;
}

function memoized(compute) {
  const known = new Map();
  return (key) => known.get(key) ?? known.set(key, compute(key)).get(key);
}

const placesByLine = groupBy(record.places.keys(), (place) => [lineKeyOf(place)]);
const loopsByKeyword = groupBy(record.loops, (loop) => [loop.keyword]);

// The functions that have, or once had, code from each place and line. Those that end up as code
// come before those that were inlined away.
const functionsInOrder = [...record.functions].sort((a, b) => b.hasCode - a.hasCode);
const functionsByPlace = groupBy(functionsInOrder, (fn) => fn.places);
const functionsByLine = groupBy(functionsInOrder, (fn) => new Set(fn.places.map(lineKeyOf)));

const rowsOfStage = (fn, stage) => fn.stages[stage].rows.map((row) => fn.irRows[row]);
const rowsOfListing = (fn, listing) => listing.rows.map((row) => fn.machineRows[row]);

// The last row that each value had.
const lastRowsOf = memoized((fn) => new Map(fn.irRows.map((row) => [row.value, row])));

// A value's row in each stage, or undefined where it has none.
const rowsOfValue = (fn, value) =>
  fn.stages.map((stage) => fn.irRows[stage.rows.find((row) => fn.irRows[row].value === value)]);

// What took each value's place, and in which stage.
const replacementsOf = memoized(
  (fn) =>
    new Map(
      fn.stages.flatMap(({ replacements }, stage) =>
        replacements.map((replacement) => [replacement.value, { ...replacement, stage }]),
      ),
    ),
);

// The values that reach the back end.
const survivorsOf = memoized(
  (fn) => new Set(rowsOfStage(fn, fn.stages.length - 1).map((row) => row.value)),
);

const lineageOf = memoized((block) => {
  const steps = block.phases.flatMap((phase) => phase.steps.map((step) => ({ ...step, phase })));
  // Last to first, so that a node is known by the box in which it first appeared.
  const boxes = block.phases.flatMap((phase) => phase.boxes).reverse();
  return {
    steps,
    boxes: new Map(boxes.map((box) => [box.node, box])),
    replacedBy: groupBy(steps, (step) => [step.node]),
    madeBy: groupBy(steps, (step) => step.replacements),
    choices: new Map(block.choices.map((choice) => [choice.node, choice])),
    coveredBy: groupBy(block.choices, (choice) => choice.covered),
  };
});

const isLeaf = (lineage, node) => lineage.boxes.get(node)?.operands.length === 0;

// Adds to `nodes` all that `next` leads to from them. A Set's loop also visits what is added.
function grow(nodes, next) {
  for (const node of nodes) next(node).forEach((other) => nodes.add(other));
  return nodes;
}

const heirsOf = (lineage, node) =>
  grow(new Set([node]), (n) =>
    (lineage.replacedBy.get(n) ?? []).flatMap((step) => step.replacements),
  );

// The choices that compute a node, or what replaced it.
function choicesFor(lineage, node) {
  const choices = [...heirsOf(lineage, node)]
    .filter((replacement) => replacement === node || !isLeaf(lineage, replacement))
    .flatMap((replacement) =>
      [lineage.choices.get(replacement) ?? [], lineage.coveredBy.get(replacement) ?? []].flat(),
    );
  return [...new Set(choices)];
}

// What a node becomes, the rest of each pattern that takes those in, and what all of them were
// before. Constants are shared by strangers, so the search does not go on through a leaf.
function familyOf(lineage, node) {
  const family = heirsOf(lineage, node);
  for (const choice of choicesFor(lineage, node)) {
    for (const member of [choice.node, ...choice.covered]) family.add(member);
  }
  return grow(family, (member) =>
    member !== node && isLeaf(lineage, member)
      ? []
      : (lineage.madeBy.get(member) ?? []).map((step) => step.node),
  );
}

// Turns two stages' rows into one list, in which each row has a `change`: "", "added", "changed",
// "moved" or "removed". A changed row comes after its old text, which is shown as removed.
function compareStages(before, after) {
  const keyOf = (row) => (row.value !== NONE ? `value ${row.value}` : `block ${row.block}`);
  const old = new Map(before.map((row) => [keyOf(row), row]));
  const kept = new Set(after.map(keyOf));
  // A removed row goes after the last row before it that is still there.
  let anchor = "";
  const removedAfter = groupBy(before, (row) => {
    if (!kept.has(keyOf(row))) return [anchor];
    anchor = keyOf(row);
    return [];
  });
  const removed = (key) => (removedAfter.get(key) ?? []).map((r) => ({ ...r, change: "removed" }));
  return removed("").concat(
    after.flatMap((row) => {
      const was = old.get(keyOf(row));
      const marked = (change) => [{ ...row, change }, ...removed(keyOf(row))];
      if (!was) return marked("added");
      if (was.text !== row.text) return [{ ...was, change: "removed" }, ...marked("changed")];
      return marked(was.block !== row.block && kept.has(`block ${was.block}`) ? "moved" : "");
    }),
  );
}
