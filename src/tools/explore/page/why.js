// The Why pane: the story of the subject or, without one, of the phase that the DAG pane shows.

const MOST_CARDS = 40;

// A heading and its cards, or nothing if there are none. The rest of a long list waits for a click.
function cards(heading, items, draw) {
  if (items.length === 0) return [];
  const more = link(`${items.length - MOST_CARDS} more`, () =>
    more.replaceWith(make("div", items.slice(MOST_CARDS).map(draw))),
  );
  return [
    make("h3", heading),
    items.slice(0, MOST_CARDS).map(draw),
    items.length > MOST_CARDS && more,
  ];
}

function chooseNode(block, node, phaseName) {
  if (byId("dag").hidden) frame.open("dag");
  dagPane.goTo(block, phaseName);
  choose(dagPane.subjectOf(node));
}

function stepCard(block, step) {
  const reason = step.reason || RULES[step.rule];
  const title = link(make("b", step.rule), () => chooseNode(block, step.node, step.phase.name));
  return make(
    "div.card.step",
    make(
      "span",
      title,
      " ",
      step.tree && code(step.tree),
      step.rule !== step.phase.name && make("span.faint", ` in ${step.phase.name}`),
    ),
    reason && make("span.faint", reason),
    code(`${step.before} ⟶\u00a0${step.after}`),
    step.made.map((text) => make("code.faint", `  ${text}`)),
  );
}

function attemptCard(attempt) {
  return make(
    "div.card.fails",
    make("span", make("b", attempt.name), " ", code(attempt.tree)),
    make("span.reason", `✗ ${attempt.failure}`),
  );
}

const selectedInstrsOf = memoized((fn) =>
  groupBy(rowsOfListing(fn, fn.listings[0]), (row) => [nodeKey(row.block, row.node)]),
);

function choiceCard(block, choice, listsFailures) {
  const attempts = choice.attempts.map((position) => record.attempts[position]);
  const fitting = attempts.pop();
  const instrs = selectedInstrsOf(view.fn).get(nodeKey(block, choice.node)) ?? [];
  const name = link(make("b", fitting?.name ?? "built in"), () =>
    chooseNode(block, choice.node, "dag-select"),
  );
  const covered = choice.covered.length > 0 ? ` with t${choice.covered.join(", t")}` : "";
  const card = make(
    "div.card.fits",
    make(
      "span",
      name,
      " ",
      fitting && code(fitting.tree),
      make("span.faint", ` for t${choice.node}${covered}`),
    ),
    instrs.map((row) => code(`⟶ ${row.text.trim()}`)),
  );
  if (!listsFailures || attempts.length === 0) return card;
  const summary = `${plural(attempts.length, "pattern")} came before it and failed`;
  const failures = make("details", make("summary", summary), attempts.map(attemptCard));
  failures.open = true;
  return [card, failures];
}

// A value crosses blocks in a virtual register: an `export` sets it, and `register` nodes read it.
function otherEnds({ operation }) {
  const [, kind, register] = operation.match(/^(register|export)(<.*>)$/) ?? [];
  const wanted = (kind === "export" ? "register" : "export") + register;
  const links = view.fn.blocks.flatMap(({ name, phases }, block) =>
    phases[0].boxes
      .filter((box) => box.operation === wanted)
      .map((box) => [
        link(code(`%${name}`), () => chooseNode(block, box.node, dagPane.phaseName)),
        " ",
      ]),
  );
  return links.length > 0 && make("p", kind === "export" ? "Read in " : "Set in ", links);
}

function explainNode({ block, node }) {
  const lineage = lineageOf(view.fn.blocks[block]);
  const family = familyOf(lineage, node);
  const box = lineage.boxes.get(node);
  const choices = choicesFor(lineage, node);
  return [
    make("code.subject", box ? textOfBox(box) : `t${node}`),
    box && make("p.faint", OPERATIONS[box.operation.split("<")[0]]),
    box && otherEnds(box),
    cards(
      "Rewritten by",
      lineage.steps.filter((step) => family.has(step.node)),
      (s) => stepCard(block, s),
    ),
    cards("Selected by", choices, (choice) =>
      choiceCard(block, choice, choice.node === node || choices.length === 1),
    ),
  ];
}

// The rewrites and the patterns behind all related nodes.
function explainBackEnd() {
  const blocks = new Set([...view.kin.nodes].map((key) => parseInt(key)));
  const related = (itemsOf) =>
    [...blocks].flatMap((block) =>
      itemsOf(view.fn.blocks[block])
        .filter((item) => view.kin.nodes.has(nodeKey(block, item.node)))
        .map((item) => [block, item]),
    );
  const patterns = (block) =>
    block.choices.filter((choice) => choice.attempts.length > 0).reverse();
  return [
    cards(
      "Rewritten by",
      related((block) => lineageOf(block).steps),
      ([b, step]) => stepCard(b, step),
    ),
    cards("Selected by", related(patterns), ([b, choice]) => choiceCard(b, choice, false)),
  ];
}

function explainBits(bits) {
  if (bits.width === 0) return [];
  return [
    make("h3", `Demanded bits: 0x${bits.demanded}`),
    bitStrip(bits, true),
    make(
      "p.faint",
      "Only the dark bits can affect what the function does. A digit is a bit that is known.",
    ),
  ];
}

function explainValue({ value }) {
  const { fn } = view;
  const rows = rowsOfValue(fn, value);
  const shown = rows[irPane.stage] ?? rows[irPane.stage - 1] ?? rows.findLast(Boolean);
  const replacement = replacementsOf(fn).get(value);
  const deed = (i) => {
    if (!rows[i])
      return replacement?.stage === i
        ? [" replaced it by ", linkToStandIn(replacement)]
        : " removed it";
    if (!rows[i - 1]) return " made it";
    return rows[i].text === rows[i - 1].text ? " moved it" : " changed it";
  };
  const eventCard = (i) =>
    make(
      i === irPane.stage ? "div.card.current" : "div.card",
      make("span", linkToStage(i), deed(i)),
      rows[i] && code(rows[i].text.trim()),
      remarkCards(remarksOfStage(fn, i).get(shown.place) ?? []),
    );
  return [
    make("code.subject", shown.text.trim()),
    explainBits(shown.bits),
    cards("Its life in the IR", stagesThatChange(fn, value), eventCard),
    explainBackEnd(),
  ];
}

const linkToStage = (stage) =>
  link(make("b", view.fn.stages[stage].pass), () => irPane.goTo(stage));

function linkToStandIn({ by, text, stage }) {
  if (by === NONE) return code(text);
  return link(code(text), () => {
    choose({ kind: "value", value: by });
    if (!rowsOfValue(view.fn, by)[irPane.stage]) irPane.goTo(stage);
  });
}

function standInCard(replacement) {
  const rowOf = (value, stage) => rowsOfValue(view.fn, value)[stage]?.text.trim();
  const { value, by, stage } = replacement;
  const old = code(rowOf(value, stage - 1) ?? "it");
  return make(
    "div.card",
    make("span", linkToStage(stage), " replaced ", old, " by ", linkToStandIn(replacement)),
    by !== NONE && code(rowOf(by, stage)),
  );
}

// Names the function that the rest is about, if others have code from this line too.
function explainSharing(subject, { file, line }) {
  const others = (functionsByLine.get(lineKey({ file, line })) ?? []).filter(
    (fn) => fn !== view.fn,
  );
  const subjectIn = (fn) =>
    functionsWith(subject).includes(fn) ? subject : { kind: "line", file, line };
  const linkTo = (fn) => [link(code(fn.name), () => showFunction(fn, subjectIn(fn))), " "];
  return (
    others.length > 0 && make("p", "In ", code(view.fn.name), ". Also in ", others.map(linkTo))
  );
}

function explainSource(subject) {
  const where = subject.kind === "line" ? subject : record.places[subject.place];
  const remarks = remarksAbout(subject, view.fn);
  const loopRemarks = remarksOnLoops(subject, view.fn);
  const isLoop = subject.kind === "place" && loopsByKeyword.has(subject.place);
  const isIdle = view.kin.values.size + view.kin.nodes.size + remarks.length === 0 && !isLoop;
  const standIns = subject.kind === "place" ? standInsAt(view.fn, subject.place) : [];
  return [
    make("code.subject", quoteLine(where)),
    isIdle && make("p.faint", "No code comes from here."),
    explainSharing(subject, where),
    isLoop && loopRemarks.length === 0 && make("p.faint", "No pass made a remark on this loop."),
    remarkCards([...new Set([...loopRemarks, ...remarks])]),
    cards("What it stands for", standIns, standInCard),
    explainBackEnd(),
  ];
}

function explainRemark(subject) {
  const remarks = remarksInNote(subject.remark);
  const where = record.places[remarks[0].place];
  return [
    make("code.subject", quoteLine(where)),
    explainSharing({ kind: "line", ...where }, where),
    remarkCards(remarks),
  ];
}

function explainInstruction({ row }) {
  const { text, block, node } = view.fn.machineRows[row];
  const origin =
    node === NONE
      ? "No DAG node made this. It serves a phi, a jump or the frame."
      : "It was made for, or added beside, this node:";
  return [
    make("code.subject", text.trim()),
    make("p.faint", origin),
    node !== NONE && explainNode({ block, node }),
  ];
}

function explainPhase() {
  const { block, position, phase } = dagPane;
  const steps = block ? lineageOf(block).steps.filter((step) => step.phase === phase) : [];
  const choices = ["dag-select", "dag-schedule"].includes(phase?.name) ? block.choices : [];
  return [
    block && make("p.faint.where", "The DAG of ", code(`%${block.name}`), ` after ${phase.name}.`),
    cards("Rewrites in this phase", steps, (step) => stepCard(position, step)),
    cards(
      "Patterns, from the root up",
      choices.filter((choice) => choice.attempts.length > 0),
      (choice) => choiceCard(position, choice, false),
    ),
    make("h3", "How to explore"),
    make(
      "ul",
      [
        "Click a source line, a dotted token, an IR value, a node or an instruction. " +
          "Its relatives turn yellow in every pane, and the rest of its line pale yellow.",
        "← and → step through the DAG's phases. Green nodes are new, and name the rule that made them.",
        "[ and ] step through the IR passes, and n and p through a pass's changes. A strip shows a value's demanded bits, dark, if some are dead.",
        "CFG shows dominators and loops, and Registers live intervals and spills.",
        "Tab goes to a pane, ↑ and ↓ to a row or a node, Shift+← and → to a token. Enter selects, and / finds a function.",
        "⤢ enlarges a pane, and Esc goes back. Drag the borders to resize.",
      ].map((text) => make("li", text)),
    ),
  ];
}

const EXPLAINERS = {
  line: explainSource,
  place: explainSource,
  remark: explainRemark,
  value: explainValue,
  block: explainBlock,
  node: explainNode,
  instruction: explainInstruction,
  register: explainRegister,
};

const whyPane = {
  body: document.querySelector("#why .body"),
  subject: null,

  start() {
    byId("clear").onclick = () => choose(null);
  },

  show() {},

  mark() {
    const { subject } = view;
    const story = subject ? EXPLAINERS[subject.kind](subject) : explainPhase();
    const scrollTop = subject && subject === this.subject ? this.body.scrollTop : 0;
    this.subject = subject;
    setEnabled(byId("clear"), subject !== null);
    this.body.replaceChildren(...make("div", story).children);
    this.body.scrollTop = scrollTop;
  },

  reveal() {},
};
