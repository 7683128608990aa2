// @ts-check
// The bar above the IR that leads from one change to the next: within a pass and, for a selected
// value, from pass to pass.

/**
 * The stages that make, change, move or remove a value.
 * @param {Fn} fn
 * @param {number} value
 */
function stagesThatChange(fn, value) {
  /** @type {(IrRow | undefined)[]} */
  const rows = rowsOfValue(fn, value);
  /** @param {number} stage */
  const isChanged = (stage) => {
    const [was, now] = [rows[stage - 1], rows[stage]];
    if (!was || !now) return was !== now;
    // A block that is merged into another takes its instructions along, which is no move.
    const blocks = fn.flowGraphs[fn.stages[stage].flowGraph].blocks;
    const isMoved = was.block !== now.block && blocks.some(({ source }) => source === was.block);
    return was.text !== now.text || isMoved;
  };
  return [...rows.keys()].filter(isChanged);
}

class ChangeBar {
  /**
   * @param {Element} section
   * @param {Listing} listing
   */
  constructor(section, listing) {
    this.listing = listing;
    /** @type {number[]} Where each run of changed rows starts. */
    this.starts = [];
    // The changed row that is kept in view, until something else is selected.
    this.current = NONE;
    /** @type {Subject | null} */
    this.subject = null;
    this.count = make("span.position");
    this.earlier = button("button.earlier", "▴", () => this.step(-1), "The change before (p)");
    this.later = button("button.later", "▾", () => this.step(1), "The next change (n)");
    this.withinPass = make("span", this.earlier, this.later, this.count);
    this.verdict = make("span.verdict");
    this.back = button(
      "button.value-back",
      "◂◂",
      () => this.jump(-1),
      "The pass before that changed it ({)",
    );
    this.forward = button(
      "button.value-forward",
      "▸▸",
      () => this.jump(1),
      "The next pass that changes it (})",
    );
    this.acrossPasses = make("span", this.back, this.forward, this.verdict);
    section
      .querySelector(".body")
      ?.before(make("div.change-bar", this.withinPass, this.acrossPasses));
  }

  /** @returns {{change?: string, value: number}[]} */
  get items() {
    return this.listing.items;
  }

  /** @param {boolean} isCompared */
  show(isCompared) {
    const { items } = this;
    this.starts = [...items.keys()].filter((i) => items[i].change && !items[i - 1]?.change);
    this.current = NONE;
    this.withinPass.hidden = !isCompared;
  }

  // The selected value's own change if there is one, else a relative's, else the closest.
  goToNearest() {
    const { items } = this;
    /** @type {string[]} */
    const marks = this.listing.marks;
    /** @param {string} mark */
    const changedWith = (mark) =>
      items.findIndex((item, i) => item.change && marks[i].includes(mark));
    const origin = Math.max(0, this.listing.closestRelative());
    const changed = [...items.keys()].filter((i) => items[i].change);
    const [closest = NONE] = changed.sort((a, b) => Math.abs(a - origin) - Math.abs(b - origin));
    this.goTo([changedWith("chosen"), changedWith("kin")].find((i) => i !== NONE) ?? closest);
  }

  // Of the run that has the current row. NONE before any is visited.
  get run() {
    return this.starts.filter((start) => start <= this.current).length - 1;
  }

  /** @param {number} by */
  step(by) {
    if (this.withinPass.hidden) return irPane.goTo(irPane.stage);
    const start = this.starts[this.run + by];
    if (start !== undefined) this.goTo(start);
  }

  /** @param {number} row */
  goTo(row) {
    this.listing.rows[this.current]?.classList.remove("current");
    this.listing.rows[row]?.classList.add("current");
    Object.assign(this, { current: row, subject: view.subject });
    this.mark();
    this.reveal();
  }

  // The stages that change the selected value, if a value is selected.
  get stages() {
    return view.subject?.kind === "value" ? stagesThatChange(view.fn, view.subject.value) : [];
  }

  /** @param {number} direction */
  nextStage(direction) {
    const beyond = this.stages.filter((stage) => (stage - irPane.stage) * direction > 0);
    return beyond.at(direction > 0 ? 0 : -1);
  }

  /** @param {number} direction */
  jump(direction) {
    const stage = this.nextStage(direction);
    if (stage !== undefined) irPane.goTo(stage);
  }

  mark() {
    const { run, starts, stages } = this;
    this.count.textContent =
      starts.length === 0
        ? "No line changed"
        : `Change ${Math.max(run, 0) + 1} of ${starts.length}`;
    setEnabled(this.earlier, run > 0);
    setEnabled(this.later, run < starts.length - 1);
    this.acrossPasses.hidden = stages.length === 0;
    const event = stages.indexOf(irPane.stage);
    const verb = event === NONE ? "not changed" : event === 0 ? "made" : "changed";
    this.verdict.textContent = `Value ${verb} here`;
    setEnabled(this.back, this.nextStage(-1) !== undefined);
    setEnabled(this.forward, this.nextStage(1) !== undefined);
  }

  reveal() {
    if (this.subject !== view.subject || this.current === NONE) return;
    // A changed row's new text is below its old one.
    this.listing.reveal(this.current + 1);
    this.listing.reveal(this.current);
  }
}
