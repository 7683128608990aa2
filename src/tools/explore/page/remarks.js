// @ts-check
// The remarks of the passes, under their source lines and in the Why pane.
//
// Inlining puts one line's code into several functions, and a pass may treat each copy differently.
// So a line shows the remarks about the current function, and any other is named with its own.

// These have something to say on most lines, so their remarks are folded into a small tag.
const ROUTINE_PASSES = new Set([
  "mem2reg",
  "sroa",
  "combine",
  "gvn",
  "simplify-cfg",
  "sink",
  "dce",
  "infer-effects",
]);
const MOST_FUNCTIONS_UNDER_LINE = 3;

/** @type {Map<string, Remark[]>} */
const remarksByLine = groupBy(record.remarks, (/** @type {Remark} */ r) => [lineKeyOf(r.place)]);
/** @type {Map<number, Remark[]>} */
const remarksByPlace = groupBy(record.remarks, (/** @type {Remark} */ r) => [r.place]);
const remarkPositions = new Map(record.remarks.map((remark, position) => [remark, position]));

/** @param {Remark} remark */
const isVerdict = (remark) => remark.pass === "vectorize";

/**
 * A pass on the whole module speaks of every function.
 * @param {Remark} remark
 * @param {FunctionHead} fn
 */
const concerns = (remark, fn) =>
  remark.function === NONE || record.functions[remark.function] === fn;

/**
 * @param {number[]} places
 * @param {FunctionHead} fn
 */
const remarksAt = (places, fn) =>
  places.flatMap((place) => remarksByPlace.get(place) ?? []).filter((r) => concerns(r, fn));

/**
 * @param {Subject} subject
 * @param {FunctionHead} fn
 */
const remarksAbout = (subject, fn) => inOrder(remarksAt(placesOf(subject), fn));

/**
 * The remarks on the loops whose keywords the subject has, wherever in those loops they were made.
 * @param {Subject} subject
 * @param {FunctionHead} fn
 */
function remarksOnLoops(subject, fn) {
  const places = loopsAt(placesOf(subject)).flatMap((loop) => [loop.keyword, ...loop.places]);
  const remarks = remarksAt([...new Set(places)], fn);
  return inOrder(remarks.filter((remark) => !ROUTINE_PASSES.has(remark.pass)));
}

/**
 * The vectorizer's verdicts come first, and the rest as they were made.
 * @param {Remark[]} remarks
 */
function inOrder(remarks) {
  /** @param {Remark} remark */
  const rank = (remark) => (isVerdict(remark) ? NONE : Number(remarkPositions.get(remark)));
  return [...remarks].sort((a, b) => rank(a) - rank(b));
}

/**
 * The remarks that the pass behind a stage made, by their places.
 * @param {FunctionHead} fn
 * @param {number} stage
 * @returns {Map<number, Remark[]>}
 */
function remarksOfStage(fn, stage) {
  const made = record.remarks.filter((remark) => remark.stage === stage && concerns(remark, fn));
  return groupBy(made, (/** @type {Remark} */ remark) => [remark.place]);
}

/**
 * One note says all that a pass did, or did not do, to one line of one function. But each loop of
 * a line has its own verdict.
 * @param {Remark} remark
 */
function noteKeyOf(remark) {
  const { pass, isMissed, place, function: fn } = remark;
  return `${pass} ${isMissed} ${fn} ${isVerdict(remark) ? place : lineKeyOf(place)}`;
}

/**
 * @param {Remark[]} remarks
 * @returns {Remark[][]}
 */
const groupIntoNotes = (remarks) => [
  ...groupBy(remarks, (/** @type {Remark} */ remark) => [noteKeyOf(remark)]).values(),
];

/** @param {number} position That of any remark in the note. */
function remarksInNote(position) {
  const remark = record.remarks[position];
  const onLine = remarksByLine.get(lineKeyOf(remark.place)) ?? [];
  return onLine.filter((other) => noteKeyOf(other) === noteKeyOf(remark));
}

/**
 * A remark that was made many times is said once.
 * @param {Remark[]} group
 * @returns {HTMLElement}
 */
function drawNote(group) {
  const { pass, isMissed, place, function: position } = group[0];
  const fn = record.functions[position];
  /** @type {FunctionHead[]} */
  const owners = functionsByLine.get(lineKeyOf(place)) ?? [];
  const where = fn && owners.some((owner) => owner !== fn) ? ` in ${fn.name}` : "";
  const texts = [...new Set(group.map((remark) => remark.text))].join("; ");
  return make(
    isMissed ? "div.remark.missed" : "div.remark",
    make("b", `${pass}${isMissed ? " held back" : ""}${where}: `),
    texts.replaceAll("; applied '", ", '"),
  );
}

/** @param {HTMLElement} note One under a source line. */
function markRemark(note) {
  const { subject } = view;
  const isChosen = subject?.kind === "remark" && subject.remark === Number(note.dataset.remark);
  setMark(note, isChosen ? "chosen" : "");
}

/** @param {Remark[]} group */
function drawLiveNote(group) {
  const remark = Number(remarkPositions.get(group[0]));
  const note = drawNote(group);
  note.classList.add("live");
  note.dataset.remark = `${remark}`;
  onPlainClick(note, () => choose({ kind: "remark", remark }, sourcePane.body));
  markRemark(note);
  return note;
}

/** @param {string} line */
function notesUnderLine(line) {
  const isOurs = functionsByLine.get(line)?.includes(view.fn);
  const remarks = (remarksByLine.get(line) ?? []).filter((r) => !isOurs || concerns(r, view.fn));
  const isCrowded = new Set(remarks.map((r) => r.function)).size > MOST_FUNCTIONS_UNDER_LINE;
  /** @param {Remark} remark */
  const isFolded = (remark) => isCrowded || ROUTINE_PASSES.has(remark.pass);
  return {
    shown: groupIntoNotes(remarks.filter((remark) => !isFolded(remark))).map(drawLiveNote),
    folded: groupIntoNotes(remarks.filter(isFolded)).map(drawNote),
  };
}

/** @param {{file: number, line: number}} where */
const quoteLine = ({ file, line }) =>
  `${line + 1}: ${record.files[file].lines[line]?.trim() ?? ""}`;

/** @param {number} place */
function linkToPlace(place) {
  const { file, line } = record.places[place];
  const path = file === 0 ? "" : ` of ${record.files[file].path}`;
  return link(`line ${line + 1}${path}`, () => {
    if (byId("source")?.hidden) frame.open("source");
    choose({ kind: "place", place });
    // A file without functions has no selection to follow.
    if (!view.fn) sourcePane.goTo(file, line);
  });
}

/**
 * The line, with the token at the place underlined.
 * @param {number} place
 */
function quotePlace(place) {
  const { file, line, column } = record.places[place];
  /** @type {{text: string, column: number}[]} */
  const tokens = tokenLinesOf(record.files[file])[line] ?? [];
  const first = tokens.findIndex((token) => token.text.trim());
  const pieces = tokens
    .slice(first)
    .map((t) => (t.column === column ? make("mark", t.text) : t.text));
  return make("code.quote", pieces);
}

/**
 * What a remark blames: its source and, from the IR that the pass saw, its access or its call.
 * @param {Note} note
 * @param {Remark} remark
 */
function drawBlame({ text, place }, remark) {
  if (place === NONE) return make("div.blame", text);
  /** @type {IrRow[]} */
  const rows = remark.stageBefore === NONE ? [] : rowsOfStage(view.fn, remark.stageBefore);
  const accesses = rows.filter(
    (row) => row.place === place && /^ {2}(\S+ = )?(load|store|call) /.test(row.text),
  );
  return make(
    "div.blame",
    make("span", `${text}, on `, linkToPlace(place), ":"),
    quotePlace(place),
    accesses.map((row) => make("code.faint", row.text.trim())),
  );
}

/**
 * The notes for the Why pane, each with what it blames and a way to the change that it made.
 * @param {Remark[]} remarks
 */
function remarkCards(remarks) {
  const verdicts = remarks.filter(isVerdict);
  const isDivided = verdicts.some((a) =>
    verdicts.some((b) => a.place === b.place && a.isMissed !== b.isMissed),
  );
  const notes = groupIntoNotes(remarks).map((group) => {
    const note = drawNote(group);
    const { stage, isMissed } = group[0];
    if (stage !== NONE && !isMissed)
      note.append(
        " ",
        link("See the change", () => irPane.goTo(stage)),
      );
    const blames = group.flatMap((remark) => remark.notes.map((blame) => drawBlame(blame, remark)));
    note.append(...new Map(blames.map((blame) => [blame.textContent, blame])).values());
    return note;
  });
  const hint = "This function has several loops from here, each with its own verdict.";
  return [isDivided && make("p.faint", hint), notes];
}
