// @ts-check
// The address holds the reader's place, so that a reload, the Back button or a link leads there:
//
//     page.html#function=score&select=value.12&pass=3&block=0&phase=dag-select&...
//
// An address may be stale or mistyped. So each part is looked up in the record, and one that names
// nothing is left out with a notice.

/**
 * The numbers that make up each kind of subject, and whether a function has such a one.
 * @type {Record<string, {fields: string[], exists: (fn: Fn, a: number, b: number) => unknown}>}
 */
const SUBJECT_KINDS = {
  line: {
    fields: ["file", "line"],
    exists: (_, file, line) => line < record.files[file]?.lines.length,
  },
  place: { fields: ["place"], exists: (_, place) => record.places[place] },
  remark: {
    fields: ["remark"],
    exists: (fn, i) => record.places[record.remarks[i]?.place] && concerns(record.remarks[i], fn),
  },
  value: { fields: ["value"], exists: (fn, value) => lastRowsOf(fn).has(value) },
  block: { fields: ["block"], exists: (fn, block) => fn.irRows.some((row) => row.block === block) },
  node: { fields: ["block", "node"], exists: (fn, block, node) => fn.blocks[block]?.nodes[node] },
  instruction: { fields: ["row"], exists: (fn, row) => fn.machineRows[row]?.isInstruction },
  register: { fields: ["register"], exists: (fn, register) => fn.allocation.liveRanges[register] },
};

/** @param {Subject} subject */
function spellSubject(subject) {
  const numbers = SUBJECT_KINDS[subject.kind].fields.map((field) => Reflect.get(subject, field));
  return [subject.kind, ...numbers].join(".");
}

/**
 * @param {string} text
 * @param {Fn} fn
 * @returns {Subject | null}
 */
function readSubject(text, fn) {
  const [kind, ...words] = text.split(".");
  if (!/^[a-z]+(\.\d+)+$/.test(text) || !Object.hasOwn(SUBJECT_KINDS, kind)) return null;
  const { fields, exists } = SUBJECT_KINDS[kind];
  const numbers = words.map(Number);
  if (numbers.length !== fields.length || !exists(fn, numbers[0], numbers[1])) return null;
  return /** @type {Subject} */ ({
    kind,
    ...Object.fromEntries(fields.map((f, i) => [f, numbers[i]])),
  });
}

/**
 * @typedef {{get: () => string | number, choices: () => (string | number)[],
 *   set: (choice: any) => void}} Setting
 */

/** @returns {string[]} */
const paneIds = () => frame.sections.map((section) => section.id);

/**
 * @param {MachinePane} pane
 * @returns {Setting}
 */
const stepSetting = (pane) => ({
  get: () => pane.stepName,
  choices: () => [...view.fn.listings.map((listing) => listing.step), WHOLE_FILE_STEP],
  set: (step) => pane.goTo(step),
});

/**
 * @param {() => boolean} isOn
 * @param {(isOn: boolean) => void} turn
 * @returns {Setting}
 */
const switchSetting = (isOn, turn) => ({
  get: () => Number(isOn()),
  choices: () => [0, 1],
  set: (choice) => turn(choice === 1),
});

/** @returns {Record<string, Setting>} In the order in which they are set. */
const settings = () => ({
  pass: {
    get: () => irPane.stage + 1,
    choices: () => view.fn.stages.map((_, stage) => stage + 1),
    set: (pass) => irPane.goTo(pass - 1, false),
  },
  changes: switchSetting(
    () => irPane.marksChanges,
    (isOn) => irPane.goTo(irPane.stage, isOn),
  ),
  block: {
    get: () => dagPane.position,
    choices: () => [...view.fn.blocks.keys()],
    set: (position) => dagPane.goTo(position, dagPane.phaseName),
  },
  phase: {
    get: () => dagPane.phaseName,
    choices: () => view.fn.blocks[0]?.phases.map((phase) => phase.name) ?? [],
    set: (name) => dagPane.goTo(dagPane.position, name),
  },
  text: switchSetting(
    () => dagPane.asText,
    (isOn) => dagPane.setText(isOn),
  ),
  tree: switchSetting(
    () => cfgPane.isTree,
    (isOn) => cfgPane.setTree(isOn),
  ),
  machine: stepSetting(machinePane),
  assembly: stepSetting(assemblyPane),
  file: {
    get: () => sourcePane.file,
    choices: () => [...record.files.keys()],
    set: (file) => sourcePane.showFile(file),
  },
  enlarged: {
    get: () => frame.alone,
    choices: () => ["", ...paneIds()],
    set: (id) => frame.enlarge(id),
  },
});

function currentPlace() {
  const parts = new URLSearchParams({ function: view.fn.name });
  if (view.subject) parts.set("select", spellSubject(view.subject));
  for (const [name, { get, choices }] of Object.entries(settings())) {
    // A function without code has no block, phase or step to name.
    if (choices().includes(get())) parts.set(name, `${get()}`);
  }
  parts.set(
    "panes",
    paneIds()
      .filter((id) => frame.shown.has(id))
      .join("."),
  );
  return parts;
}

/**
 * Gives the names of the parts that the page has nothing for.
 * @param {URLSearchParams} parts
 * @param {URLSearchParams} first The place at which the page opens.
 * @returns {string[]}
 */
function goToPlace(parts, first) {
  const named = record.functions.find(
    (fn) => fn.name === (parts.get("function") ?? first.get("function")),
  );
  if (!named) return [...goToPlace(first, first), "function"];
  const select = parts.get("select");
  const subject = select ? readSubject(select, withBody(named)) : null;
  /** @type {string[]} */
  const unknown = select && !subject ? ["select"] : [];
  const shown = (parts.get("panes") ?? first.get("panes") ?? "").split(".").filter(Boolean);
  if (shown.every((id) => paneIds().includes(id))) frame.shown = new Set(shown);
  else unknown.push("panes");
  frame.enlarge(frame.alone);
  showFunction(named, subject);
  for (const [name, { get, choices, set }] of Object.entries(settings())) {
    const text = parts.get(name);
    if (text === null || text === `${get()}`) continue;
    const choice = choices().find((each) => `${each}` === text);
    if (choice === undefined) unknown.push(name);
    else set(choice);
  }
  return unknown;
}

function startAddress() {
  const first = currentPlace();
  let saved = "";
  const load = () => {
    const unknown = goToPlace(
      location.hash ? new URLSearchParams(location.hash.slice(1)) : first,
      first,
    );
    const notice = `This page has nothing that fits the address's ${unknown.join(" and ")}.`;
    if (unknown.length > 0) whyPane.body?.prepend(make("p.hint", notice));
    saved = `${currentPlace()}`;
  };
  // A key that is held down makes one step of the history, when it is let go.
  const save = (/** @type {Event} */ event) => {
    const place = `${currentPlace()}`;
    if (place === saved || (event instanceof KeyboardEvent && event.repeat)) return;
    history.pushState(null, "", `#${(saved = place)}`);
  };
  for (const type of ["click", "change", "keydown", "keyup"]) window.addEventListener(type, save);
  window.addEventListener("popstate", load);
  load();
}
