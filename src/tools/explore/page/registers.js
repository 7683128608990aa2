// @ts-check
// The Registers pane: the code before allocation, with the moves that the allocator adds. Beside it
// each register has a lane, in which a bar is a virtual register's stay there.
//
// An instruction reads in the upper half of its row and writes in the lower. So a result can start
// in the lane in which an operand ends.

/**
 * @typedef {Segment & {lane: number}} Bar
 * @typedef {AllocationRow & {text: string, index: number}} AllocationItem
 */

// A long bar repeats its label, so that one is always in view.
const ROWS_BETWEEN_LABELS = 8;
/** @type {Record<string, string>} */
const PLACES_OUTSIDE_REGISTERS = {
  stack: "in its spill slot",
  remat: "nowhere: it is computed again where it is needed",
};

/**
 * Gives each segment a lane. Those outside registers share as few as they can.
 * @param {Allocation} allocation
 */
function arrangeLanes({ registers, segments }) {
  const lanes = registers.map((name) => ({ name, end: 0 }));
  /** @param {Segment} segment */
  const laneFor = ({ location, begin, end }) => {
    if (!(location in PLACES_OUTSIDE_REGISTERS)) return registers.indexOf(location);
    const free = lanes.findIndex((lane) => lane.name === location && lane.end <= begin);
    const lane = free === NONE ? lanes.length : free;
    lanes[lane] = { name: location, end };
    return lane;
  };
  // "stack" before "remat", so that the lanes of each lie together.
  const sorted = [...segments].sort(
    (a, b) => b.location.localeCompare(a.location) || a.begin - b.begin,
  );
  const bars = sorted.map((segment) => ({ ...segment, lane: laneFor(segment) }));
  return { names: lanes.map((lane) => lane.name), bars };
}

/**
 * The part of a bar that lies in one row.
 * @param {Bar} bar
 * @param {number} index
 */
function drawBar({ value, location, begin, end, lane }, index) {
  const [top, bottom] = [2 * index, 2 * index + 2];
  const piece = make(location in PLACES_OUTSIDE_REGISTERS ? "span.bar.spilled" : "span.bar");
  piece.classList.toggle("starts", begin >= top);
  piece.classList.toggle("ends", end <= bottom);
  piece.style.setProperty("--lane", `${lane}`);
  piece.style.top = begin > top ? "50%" : "0";
  piece.style.bottom = end < bottom ? "50%" : "0";
  piece.dataset.register = `${value}`;
  piece.title = `%${value} in ${location}`;
  if ((index - (begin >> 1)) % ROWS_BETWEEN_LABELS === 0) piece.append(make("i", `%${value}`));
  paint(piece, value);
  return piece;
}

/**
 * Lanes of one name share their heading.
 * @param {string[]} names
 */
function drawLaneNames(names) {
  const headings = [...new Set(names)].map((name) => {
    const heading = make("b", name);
    heading.style.setProperty("--span", names.filter((each) => each === name).length);
    return heading;
  });
  return make("div.lane-names", make("span"), headings);
}

/** @param {Allocation} allocation */
function summarizeAllocation({ allocator, rows }) {
  const moves = rows.filter((row) => row.isMove).map((row) => view.fn.machineRows[row.row].text);
  /** @param {string} kind */
  const count = (kind) => plural(moves.filter((text) => text.startsWith(`\t${kind}`)).length, kind);
  return `The ${allocator} allocator adds ${count("spill")} and ${count("reload")}. Click a bar for its story.`;
}

class RegistersPane {
  constructor() {
    this.section = /** @type {HTMLElement} */ (byId("registers"));
    this.body = /** @type {HTMLElement} */ (this.section.querySelector(".body"));
    /** @type {Bar[]} */
    this.bars = [];
    /** @type {Set<number>} The virtual registers that the subject's relatives define. */
    this.defined = new Set();
    this.listing = new Listing(this.body, {
      decorate: this.decorate.bind(this),
      subjectOf: this.subjectOf.bind(this),
      markOf: (/** @type {AllocationItem} */ item) => markOfMachineRow(item.row),
    });
  }

  start() {}

  /**
   * @param {AllocationItem} item
   * @param {{target: Element}} [event]
   * @returns {Subject | null}
   */
  subjectOf({ row, isMove, reads }, event) {
    const register = event?.target.closest(".bar")?.getAttribute("data-register");
    if (register) return { kind: "register", register: Number(register) };
    if (isMove && reads.length > 0) return { kind: "register", register: reads[0] };
    return view.fn.machineRows[row].isInstruction ? { kind: "instruction", row } : null;
  }

  show() {
    const { allocation, machineRows, hasCode } = view.fn;
    const { names, bars } = arrangeLanes(allocation);
    this.bars = bars;
    this.section
      .querySelector(".caption")
      ?.replaceChildren(hasCode ? summarizeAllocation(allocation) : NO_CODE);
    const items = allocation.rows.map((row, index) => {
      const [instruction] = machineRows[row.row].text.split("  ; ");
      return { ...row, index, text: indented(instruction) };
    });
    const listing = this.listing.show(items, `${2 * items.length}`.length + 0.3);
    const labels = [`%${allocation.liveRanges.length}`, ...allocation.registers];
    const characters = Math.max(3, ...labels.map((label) => label.length));
    listing.style.setProperty("--lanes", `${names.length}`);
    listing.style.setProperty("--lane-characters", `${characters}`);
    listing.prepend(drawLaneNames(names));
  }

  /**
   * @param {AllocationItem} item
   * @param {HTMLElement} row
   */
  decorate({ text, index, position, isMove }, row) {
    const crossing = this.bars.filter((bar) => bar.begin < 2 * index + 2 && bar.end > 2 * index);
    const pieces = crossing.sort((a, b) => a.lane - b.lane).map((bar) => drawBar(bar, index));
    pieces.forEach((piece) => this.markBar(piece));
    const margin = make("span.margin", position !== NONE && `${position}`);
    const instruction = Object.assign(make("span.instruction", margin, colourMachineRow(text)), {
      title: text,
    });
    row.replaceChildren(instruction, make("span.lanes", pieces));
    row.classList.toggle("move", isMove);
  }

  /** @param {Element} piece */
  markBar(piece) {
    const register = Number(piece.getAttribute("data-register"));
    setMark(piece, this.defined.has(register) ? "kin" : "");
  }

  mark() {
    const { subject, fn } = view;
    this.listing.mark();
    const related = fn.allocation.rows.filter((_, i) => this.listing.marks[i].includes("kin"));
    const isRegister = subject?.kind === "register";
    this.defined = new Set(isRegister ? [subject.register] : related.flatMap((row) => row.writes));
    this.body.querySelectorAll(".bar").forEach((piece) => this.markBar(piece));
  }

  // Also across, since the lanes slide under the code.
  reveal() {
    this.listing.reveal();
    const row = this.listing.rows[this.listing.closestRelative()];
    const [code, bar] = [".instruction", ".bar.kin"].map((part) =>
      row?.querySelector(part)?.getBoundingClientRect(),
    );
    if (!bar) return;
    const right = this.body.getBoundingClientRect().left + this.body.clientWidth;
    if (bar.left < code.right || bar.right > right)
      this.body.scrollBy(bar.left - (code.right + right) / 2, 0);
  }
}

/** @param {{register: number}} subject */
function explainRegister({ register }) {
  const { allocation, machineRows } = view.fn;
  const { rows, segments, liveRanges } = allocation;
  const own = segments.filter((segment) => segment.value === register);
  const locations = [...new Set(own.map((segment) => segment.location))];
  const ranges = liveRanges[register].map(([begin, end]) => `[${begin}, ${end})`);
  /** @param {string} location */
  const describe = (location) =>
    make("li", PLACES_OUTSIDE_REGISTERS[location] ?? ["in ", code(location)]);
  /** @param {AllocationRow} row */
  const rowCard = ({ row, position, isMove }) => {
    const text = code(machineRows[row].text.trim());
    if (isMove) return make("div.card.move", text);
    return make(
      "div.card",
      link([`${position}: `, text], () => choose({ kind: "instruction", row })),
    );
  };
  const mentions = rows.filter(({ reads, writes }) => [...reads, ...writes].includes(register));
  return [
    make("code.subject", `%${register}`),
    make("p", "Live over the positions ", code(ranges.join(" ")), ". It is kept"),
    make("ul", locations.map(describe)),
    cards("Its definitions, uses and moves", mentions, rowCard),
  ];
}

const registersPane = new RegistersPane();
