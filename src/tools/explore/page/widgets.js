// Small parts that several panes use. Text only ever enters the page as text nodes, never as HTML.

const byId = (id) => document.getElementById(id);
const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

// `spec` is a tag and its classes, as in "p.hint". Children may be nested in lists, or be null.
function make(spec, ...children) {
  const [tag, ...classes] = spec.split(".");
  const element = document.createElement(tag);
  element.className = classes.join(" ");
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

function button(spec, label, onclick, title = "") {
  return Object.assign(make(spec, label), { onclick, title });
}

const code = (text) => make("code", text);
const link = (label, onclick) => button("button.link", label, onclick);

// A `disabled` button would drop the keyboard's focus.
const setEnabled = (control, isEnabled) => control.setAttribute("aria-disabled", !isEnabled);

function fillMenu(menu, labels, chosen) {
  menu.autocomplete = "off"; // Or the browser puts back an old choice after a reload.
  menu.replaceChildren();
  labels.forEach((label, i) => menu.add(new Option(label, i)));
  menu.selectedIndex = chosen;
}

// Colours that black text is readable on.
const TILES = ["#bfe0ff", "#ffc9de", "#c4efc0", "#e0ccff", "#ffd5b0", "#b5f0ea", "#dcdcc8"];
const paint = (element, number) =>
  element.style.setProperty("--tile", TILES[number % TILES.length]);

// A menu between two buttons that step through it.
class Stepper {
  constructor(pane, label, onStep) {
    this.menu = make("select");
    this.menu.setAttribute("aria-label", label);
    this.menu.onchange = () => onStep(this.menu.selectedIndex);
    this.step = (by) => {
      const next = this.menu.selectedIndex + by;
      if (next >= 0 && next < this.menu.length) onStep(next);
    };
    this.back = button("button.back", "◂", () => this.step(-1), "Earlier");
    this.forward = button("button.forward", "▸", () => this.step(1), "Later");
    pane.querySelector("header").append(make("span.stepper", this.back, this.menu, this.forward));
  }

  show(labels, chosen) {
    fillMenu(this.menu, labels, chosen);
    setEnabled(this.back, chosen > 0);
    setEnabled(this.forward, chosen < labels.length - 1);
  }
}

// `syntax` is a regular expression whose named groups are classes of the style sheet.
function coloured(text, syntax) {
  const pieces = [];
  let end = 0;
  for (const match of text.matchAll(syntax)) {
    const kind = Object.keys(match.groups).find((group) => match.groups[group] !== undefined);
    pieces.push(text.slice(end, match.index), make(`span.${kind}`, match[0]));
    end = match.index + match[0].length;
  }
  return [...pieces, text.slice(end)];
}

function bitStrip(bits, isLarge) {
  const [demanded, zeros, ones] = [bits.demanded, bits.zeros, bits.ones].map((m) =>
    BigInt(`0x${m}`),
  );
  const strip = make(isLarge ? "span.bits.large" : "span.bits");
  strip.title = `demanded: 0x${bits.demanded} of ${plural(bits.width, "bit")}`;
  for (let bit = bits.width - 1; bit >= 0; bit--) {
    const has = (mask) => ((mask >> BigInt(bit)) & 1n) === 1n;
    const cell = make("i", isLarge && (has(ones) ? "1" : has(zeros) ? "0" : ""));
    cell.classList.toggle("demanded", has(demanded));
    cell.classList.toggle("byte", bit % 8 === 7 && bit !== bits.width - 1);
    strip.append(cell);
  }
  return strip;
}

const hasDeadBits = (bits) => BigInt(`0x0${bits.demanded}`) !== (1n << BigInt(bits.width)) - 1n;

function isInView(body, element) {
  const [outer, inner] = [body.getBoundingClientRect(), element.getBoundingClientRect()];
  const isAcross =
    element.matches(".row") || (inner.left >= outer.left && inner.right <= outer.right);
  const top = outer.top + (body.querySelector(".lane-names")?.offsetHeight ?? 0);
  return isAcross && inner.top >= top && inner.bottom <= outer.top + body.clientHeight + 1;
}

// Scrolls a pane so that an element is in its middle, unless it is in view already.
function bringIntoView(body, element) {
  if (isInView(body, element)) return;
  const [outer, inner] = [body.getBoundingClientRect(), element.getBoundingClientRect()];
  const across = element.matches(".row")
    ? 0
    : inner.left - outer.left - (outer.width - inner.width) / 2;
  body.scrollBy(across, inner.top - outer.top - Math.max(0, body.clientHeight - inner.height) / 2);
}

// A drag highlights text or pans a graph, and ends in a click that must not select anything.
function onPlainClick(element, handle) {
  const MOST_PIXELS = 4;
  let press = null;
  element.onpointerdown = (event) => (press = event);
  element.onclick = (event) => {
    const isByPointer = event.detail > 0 && press !== null;
    if (isByPointer && Math.hypot(event.x - press.x, event.y - press.y) > MOST_PIXELS) return;
    if (event.detail <= 1) getSelection().removeAllRanges();
    handle(event);
  };
}

const MARKS = ["near", "kin", "chosen", "blamed", "frontier"];

// `mark` is "" or some of the MARKS, as in "kin chosen".
function setMark(element, mark) {
  for (const name of MARKS) element.classList.toggle(name, mark.includes(name));
}

// Rows of text that can be clicked and marked. All are in the page, so the browser's search finds
// them, but a chunk is laid out and decorated only when it comes near the screen.
class Listing {
  static CHUNK = 64;

  // `decorate(item, element)` dresses a row. `subjectOf(item, event)` is null for an inert one.
  // `markOf(item)` gives its mark.
  constructor(body, { decorate, subjectOf, markOf }) {
    Object.assign(this, { body, decorate, subjectOf, markOf, items: [], rows: [], marks: [] });
    this.undressed = new Map();
    this.watcher = new IntersectionObserver(
      (entries) => entries.forEach((entry) => entry.isIntersecting && this.dress(entry.target)),
      { root: body, rootMargin: "100%" },
    );
  }

  show(items, marginWidth = 1.5) {
    this.watcher.disconnect();
    this.undressed.clear();
    this.items = items;
    this.marks = items.map(() => "");
    this.rows = items.map((item) =>
      make(this.subjectOf(item) ? "div.row.live" : "div.row", make("span.text", item.text || " ")),
    );
    const listing = make("div.listing");
    listing.style.setProperty("--margin", `${marginWidth}ch`);
    for (let first = 0; first < items.length; first += Listing.CHUNK) {
      const chunk = make("div.chunk", this.rows.slice(first, first + Listing.CHUNK));
      chunk.style.containIntrinsicBlockSize = `auto ${chunk.childElementCount * 1.38}em`;
      this.undressed.set(chunk, first);
      this.watcher.observe(listing.appendChild(chunk));
    }
    onPlainClick(listing, (event) => {
      const row = event.target.closest(".row.live");
      if (row) choose(this.subjectOf(items[this.rows.indexOf(row)], event), this.body);
    });
    this.body.replaceChildren(listing);
    if (items.length > 0) this.dress(listing.firstChild);
    return listing;
  }

  dress(chunk) {
    const first = this.undressed.get(chunk);
    if (!this.undressed.delete(chunk)) return;
    this.rows.slice(first, first + Listing.CHUNK).forEach((row, i) => {
      row.prepend(make("span.margin"));
      this.decorate(this.items[first + i], row);
    });
  }

  forEachDressed(visit) {
    this.rows.forEach((row, i) => this.undressed.has(row.parentNode) || visit(this.items[i], row));
  }

  mark() {
    this.items.forEach((item, i) => {
      const mark = this.markOf(item);
      if (mark !== this.marks[i]) setMark(this.rows[i], (this.marks[i] = mark));
    });
  }

  // The position of the subject or else of its closest relative. NONE if there is neither.
  closestRelative() {
    const firstWith = (name) => this.marks.findIndex((mark) => mark.includes(name));
    return ["chosen", "blamed", "kin", "near"].map(firstWith).find((i) => i !== NONE) ?? NONE;
  }

  // The chunks around a row get their true heights first, or it would slide away once they do.
  prepare(row) {
    const chunk = row.parentNode;
    for (const near of [chunk.previousSibling, chunk, chunk.nextSibling]) {
      this.dress(near);
      near?.classList.add("laid-out");
    }
  }

  reveal(position = this.closestRelative()) {
    const row = this.rows[position];
    if (!row) return;
    this.prepare(row);
    bringIntoView(this.body, row);
  }
}
