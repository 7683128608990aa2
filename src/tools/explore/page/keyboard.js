// @ts-check
// The keys. Tab goes from pane to pane. Within one the focus moves over all that can be clicked, and
// Enter clicks it, so the keyboard can select whatever the pointer can.

const ROWS_PER_PAGE = 20;

/** @type {Record<string, () => void>} */
const PAGE_KEYS = {
  ArrowLeft: () => dagPane.step(-1),
  ArrowRight: () => dagPane.step(1),
  "[": () => irPane.stepper.step(-1),
  "]": () => irPane.stepper.step(1),
  "{": () => irPane.changes.jump(-1),
  "}": () => irPane.changes.jump(1),
  p: () => irPane.changes.step(-1),
  n: () => irPane.changes.step(1),
  "/": () => functionMenu.input.focus(),
  Escape: () => (frame.alone ? frame.enlarge("") : choose(null)),
};

/** @type {Record<string, number>} How many rows or nodes each goes down. */
const MOVES = {
  ArrowUp: -1,
  ArrowDown: 1,
  PageUp: -ROWS_PER_PAGE,
  PageDown: ROWS_PER_PAGE,
  Home: -Infinity,
  End: Infinity,
};

/**
 * A listing's rows and remarks, or a graph's nodes in reading order.
 * @param {Element} body
 */
function stopsIn(body) {
  if (!body.matches(".drawn"))
    return [...body.querySelectorAll(body.matches(".no-remarks") ? ".row.live" : ".live")];
  const nodes = [...body.querySelectorAll(".node")].map((node) => {
    const { x, y, height } = node.getBoundingClientRect();
    return { node, x, y: y + height / 2 };
  });
  const SAME_ROW = 8;
  nodes.sort((a, b) => (Math.abs(a.y - b.y) < SAME_ROW ? a.x - b.x : a.y - b.y));
  return nodes.map(({ node }) => node);
}

/**
 * @param {Element} body
 * @param {Element | undefined} element
 */
function focusIn(body, element) {
  if (!(element instanceof HTMLElement || element instanceof SVGElement)) return;
  if (element.matches(".row")) paneOf(body).listing.prepare(element);
  element.tabIndex = -1;
  element.focus({ preventScroll: true });
  bringIntoView(body, element);
}

/**
 * The stop that has the focus or else is selected.
 * @param {Element} body
 * @param {Element[]} stops
 */
function currentStop(body, stops) {
  const holder =
    body === document.activeElement ? body.querySelector(".chosen") : document.activeElement;
  return stops.findIndex((stop) => stop.contains(holder));
}

/**
 * With no current stop, the first step lands on one that is in view.
 * @param {Element} body
 * @param {number} by
 */
function moveFocus(body, by) {
  const stops = stopsIn(body);
  const current = currentStop(body, stops);
  if (current === NONE && Number.isFinite(by)) {
    const visible = new Set(elementsInView(body));
    const shown = stops.filter((stop) => visible.has(stop));
    return focusIn(body, shown.find((stop) => stop.matches(".kin")) ?? shown[0] ?? stops[0]);
  }
  focusIn(body, stops[Math.max(0, Math.min(stops.length - 1, current + by))]);
}

/**
 * Along the current row: from the row itself to each of its tokens or bars.
 * @param {Element} body
 * @param {number} by
 */
function moveAlongRow(body, by) {
  const stops = stopsIn(body);
  const row = stops[currentStop(body, stops)];
  if (!row) return moveFocus(body, 1);
  const parts = [row, ...row.querySelectorAll(".spot, .bar")];
  const focused = parts.findIndex((part) => part === document.activeElement);
  const current =
    focused === NONE
      ? Math.max(
          0,
          parts.findIndex((part) => part.matches(".spot.chosen")),
        )
      : focused;
  focusIn(body, parts[current + by]);
}

/**
 * What a key does in the body of a pane, if anything.
 * @param {KeyboardEvent} event
 * @param {Element} target
 */
function actionInPane({ key, shiftKey }, target) {
  const body = target.closest(".body:not(.prose)");
  if (!body) return undefined;
  if (key in MOVES) return () => moveFocus(body, MOVES[key]);
  if (shiftKey && (key === "ArrowLeft" || key === "ArrowRight"))
    return () => moveAlongRow(body, key === "ArrowLeft" ? -1 : 1);
  if (key !== "Enter" && key !== " ") return undefined;
  return () => {
    if (target === body) moveFocus(body, 0);
    document.activeElement?.dispatchEvent(new MouseEvent("click", { bubbles: true }));
  };
}

/** @param {KeyboardEvent} event */
function press(event) {
  const { target, key } = event;
  // Some layouts need Ctrl and Alt together, or Alt alone, to type a bracket.
  const isShortcut =
    event.metaKey ||
    (event.ctrlKey && !event.altKey) ||
    (event.altKey && /^(\w|Arrow.*|Home)$/.test(key));
  if (!(target instanceof Element) || isShortcut || !view.fn) return;
  // Letters also choose from the menu of functions.
  if (target.matches("#search input") || (target.matches("#function") && /^\w$/.test(key))) return;
  const action = actionInPane(event, target) ?? PAGE_KEYS[key];
  if (!action) return;
  event.preventDefault();
  action();
}

// Drawing a pane anew removes what had the focus. The pane itself then takes it.
function keepFocusInPanes() {
  /** @type {HTMLElement | null | undefined} */
  let body;
  const remember = () =>
    (body = document.activeElement?.closest("section")?.querySelector(".body"));
  const restore = () =>
    document.activeElement === document.body && body?.focus({ preventScroll: true });
  for (const type of ["click", "keydown"]) {
    window.addEventListener(type, remember, { capture: true });
    window.addEventListener(type, restore);
  }
}

function startKeyboard() {
  for (const section of document.querySelectorAll("section")) {
    const body = /** @type {HTMLElement} */ (section.querySelector(".body"));
    Object.assign(body, { tabIndex: 0, role: "group", ariaLabel: section.dataset.title });
  }
  document.addEventListener("keydown", press);
  keepFocusInPanes();
}
