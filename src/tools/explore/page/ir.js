// The IR pane: the function after one pass, with what that pass changed.

const IR_SYNTAX = new RegExp(
  String.raw`(?<label>^\S+:$)|(?<name>[%@](?:"[^"]*"|[-\w.$]+))|(?<operation>(?<== )\w+|(?<=^  )[a-z]\w*)|` +
    String.raw`(?<number>-?\b\d[\w.+]*)`,
  "g",
);
const CHANGE_SIGNS = { "": "", added: "+", changed: "~", moved: "↕", removed: "−" };

const stageLabelsOf = ({ stages }) =>
  stages.map(({ pass }, i) => `${i + 1}/${stages.length} ${pass}`);

const irPane = {
  section: byId("ir"),
  body: document.querySelector("#ir .body"),
  /** @type {Stepper} */
  stepper: null,
  /** @type {ChangeBar} */
  changes: null,
  marksChanges: false,
  stage: 0,
  // The stage that the reader has asked for. Another is shown while the subject is not in this one.
  ownStage: 0,

  start() {
    this.stepper = new Stepper(this.section, "IR pass", (stage) => this.goTo(stage));
    const toggle = () => this.goTo(this.stage, !this.marksChanges);
    this.toggle = button("button.changes", "changes", toggle, "Mark what this pass changed");
    this.section.querySelector("header").append(this.toggle);
    this.listing = new Listing(this.body, {
      decorate: (item, row) => this.decorate(item, row),
      subjectOf: ({ value, block }) => {
        if (value !== NONE) return { kind: "value", value };
        return block === NONE ? null : { kind: "block", block };
      },
      markOf: (item) => this.markOf(item),
    });
    this.changes = new ChangeBar(this.section, this.listing);
  },

  // A function opens with the IR from which its DAGs are built, unmarked.
  show() {
    this.stage = this.ownStage = view.fn.stages.findLastIndex((stage) => stage.rows.length > 0);
    this.marksChanges = false;
    this.draw();
  },

  // What the source stands for may be gone from this stage. Then the last that has it is shown.
  follow() {
    const { fn, subject, kin } = view;
    const hasKin = (stage) => stage.rows.some((row) => kin.values.has(fn.irRows[row].value));
    // Among a pass's changes are also the rows that it removed.
    const shown = fn.stages.slice(
      Math.max(0, this.ownStage - this.marksChanges),
      this.ownStage + 1,
    );
    const isFromSource = ["line", "place", "remark"].includes(subject?.kind);
    const other = isFromSource && !shown.some(hasKin) ? fn.stages.findLastIndex(hasKin) : NONE;
    if (subject?.kind === "value" || subject?.kind === "block") this.ownStage = this.stage;
    const stage = other === NONE ? this.ownStage : other;
    if (stage === this.stage) return;
    this.stage = stage;
    this.draw();
  },

  goTo(stage, marksChanges = true) {
    Object.assign(this, { stage, ownStage: stage, marksChanges });
    this.draw();
    markAll();
    this.changes.goToNearest();
    this.reveal();
    cfgPane.reveal();
  },

  draw() {
    const { fn } = view;
    const after = rowsOfStage(fn, this.stage);
    const isCompared = this.marksChanges && this.stage > 0;
    this.remarks = isCompared ? remarksOfStage(fn, this.stage) : new Map();
    this.stepper.show(stageLabelsOf(fn), this.stage);
    this.toggle.setAttribute("aria-pressed", this.marksChanges);
    this.section
      .querySelector(".caption")
      .replaceChildren(make("b", `${fn.stages[this.stage].pass}: `), this.caption());
    this.listing.show(isCompared ? compareStages(rowsOfStage(fn, this.stage - 1), after) : after);
    this.changes.show(isCompared);
  },

  caption() {
    const { pass, rows } = view.fn.stages[this.stage];
    if (rows.length === 0) return "This pass removed the function.";
    if (this.stage !== this.ownStage) return "The last IR that has the selection.";
    const isFinal = !this.marksChanges && this.stage === view.fn.stages.length - 1;
    return isFinal ? "What the back end gets. ◂ goes back a pass." : record.summaries[pass];
  },

  markOf({ value, block, place }) {
    const { subject, kin } = view;
    if (subject?.kind === "block")
      return block !== subject.block ? "" : value === NONE ? "kin chosen" : "kin";
    if (!kin.values.has(value)) return kin.lines.has(lineKeyOf(place)) ? "near" : "";
    if (kin.blamed.has(place)) return "kin blamed";
    return subject.kind === "value" && subject.value === value ? "kin chosen" : "kin";
  },

  decorate({ text, change = "", bits, place }, row) {
    row.firstChild.append(CHANGE_SIGNS[change]);
    row.lastChild.replaceWith(make("span.text", coloured(text, IR_SYNTAX)));
    if (change) row.classList.add(change);
    // Each remark goes above the first changed row at its place.
    if (change && this.remarks.has(place)) {
      const texts = this.remarks.get(place).map((remark) => remark.text);
      row.before(make("div.remark", [...new Set(texts)].join("; ")));
      this.remarks.delete(place);
    }
    if (hasDeadBits(bits)) row.append(bitStrip(bits, false));
  },

  mark() {
    this.listing.mark();
    this.changes.mark();
  },

  reveal() {
    this.listing.reveal();
    this.changes.reveal();
  },
};
