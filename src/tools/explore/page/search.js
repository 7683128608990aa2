// @ts-check
// The two ways to a function: a menu in the order of the names, and a search for part of a name.

const MOST_MATCHES = 50;

/** @param {FunctionHead} fn */
const labelOfFunction = (fn) => (fn.hasCode ? fn.name : `${fn.name} (no code)`);

class FunctionMenu {
  constructor() {
    const { compare } = new Intl.Collator("en", { numeric: true });
    this.sorted = [...record.functions].sort((a, b) => compare(a.name, b.name));
    this.menu = /** @type {HTMLSelectElement} */ (byId("function"));
    this.input = /** @type {HTMLInputElement} */ (document.querySelector("#search input"));
    this.list = /** @type {HTMLElement} */ (byId("matches"));
    /** @type {FunctionHead[]} */
    this.matches = [];
    this.highlighted = 0;
  }

  start() {
    fillMenu(this.menu, this.sorted.map(labelOfFunction), 0);
    this.menu.onchange = () => showFunction(this.sorted[this.menu.selectedIndex], null);
    this.input.oninput = () => this.search();
    this.input.onblur = () => this.close();
    this.input.onkeydown = (event) => this.press(event);
    // The input keeps the focus, or the list would close before the click lands.
    this.list.onmousedown = (event) => event.preventDefault();
    this.close();
  }

  show() {
    this.menu.selectedIndex = this.sorted.indexOf(view.fn);
  }

  // The very name comes first, then those that start with the text, then those that hold it.
  search() {
    const text = this.input.value.trim();
    /** @param {FunctionHead} fn */
    const offset = (fn) => fn.name.toLowerCase().indexOf(text.toLowerCase());
    /** @param {FunctionHead} fn */
    const rank = (fn) => (fn.name === text ? NONE : Math.sign(offset(fn)));
    const found = this.sorted.filter((fn) => offset(fn) !== NONE).sort((a, b) => rank(a) - rank(b));
    this.matches = found.slice(0, MOST_MATCHES);
    const options = this.matches.map((fn, i) =>
      Object.assign(make("div.match", labelOfFunction(fn)), {
        id: `match-${i}`,
        role: "option",
        onclick: () => this.pick(fn),
      }),
    );
    const rest = found.length - options.length;
    const note = found.length === 0 ? "No function has such a name." : rest > 0 && `${rest} more`;
    this.list.replaceChildren(...options, note ? make("div.faint", note) : "");
    this.setOpen(true);
    this.highlight(0);
  }

  /** @param {number} position */
  highlight(position) {
    const options = this.list.querySelectorAll(".match");
    if (!options[position]) return;
    this.highlighted = position;
    options.forEach((option, i) => option.setAttribute("aria-selected", `${i === position}`));
    options[position].scrollIntoView({ block: "nearest" });
    this.input.setAttribute("aria-activedescendant", options[position].id);
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    /** @type {Record<string, () => void>} */
    const actions = {
      ArrowDown: () => (this.list.hidden ? this.search() : this.highlight(this.highlighted + 1)),
      ArrowUp: () => this.highlight(this.highlighted - 1),
      Enter: () => this.matches.length > 0 && this.pick(this.matches[this.highlighted]),
      Escape: () => this.leave(),
    };
    if (!(event.key in actions)) return;
    event.preventDefault();
    actions[event.key]();
  }

  /** @param {FunctionHead} fn */
  pick(fn) {
    showFunction(fn, null);
    this.leave();
  }

  // The keys then work on the first pane.
  leave() {
    const body = document.querySelector("section:not([hidden]) .body");
    (body instanceof HTMLElement ? body : this.menu).focus();
  }

  /** @param {boolean} isOpen */
  setOpen(isOpen) {
    this.list.hidden = !isOpen;
    this.input.setAttribute("aria-expanded", `${isOpen}`);
  }

  close() {
    this.input.value = "";
    this.matches = [];
    this.setOpen(false);
  }
}

const functionMenu = new FunctionMenu();
