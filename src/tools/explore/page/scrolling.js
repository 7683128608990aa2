// @ts-check
// Keeps the reader's place in every pane while panes come and go, or change their size.
//
// Rows wrap anew at another width, and a hidden pane forgets how far it was scrolled. So a place is
// kept as an *anchor*: an element that was in view, and how far down the pane it was.

/** @typedef {{element: Element, share: number}} Anchor */

/** @type {Map<Element, Anchor>} By the body of a pane. */
const anchors = new Map();
/** @type {Map<Element, typeof view>} The function and the subject when the anchor was taken. */
const anchoredViews = new Map();

/**
 * @param {Element} body
 * @param {Element} element
 */
const offsetIn = (body, element) =>
  element.getBoundingClientRect().top - body.getBoundingClientRect().top;

/**
 * @param {Element} body
 * @param {Element} element
 * @param {number} offset
 */
const scrollToOffset = (body, element, offset) =>
  body.scrollBy(0, offsetIn(body, element) - offset);

/**
 * The rows, nodes or paragraphs that are in view. Only their own chunks are asked for sizes.
 * @param {Element} body
 */
function elementsInView(body) {
  /** @param {Element} element */
  const showsPart = (element) => {
    const top = offsetIn(body, element);
    return top < body.clientHeight && top + element.getBoundingClientRect().height > 0;
  };
  const rows = [...body.querySelectorAll(".chunk")]
    .filter(showsPart)
    .flatMap((c) => [...c.children]);
  const others = body.querySelectorAll(body.matches(".prose") ? ":scope > *, tr" : ".node");
  return [...rows, ...others].filter((element) => isInView(body, element));
}

/**
 * The selection if it is in view, and else whatever is at the top.
 * @param {Element} body
 */
function takeAnchor(body) {
  const visible = elementsInView(body);
  const marked = [".chosen", ".kin"].map((mark) => visible.find((e) => e.matches(mark)));
  const element = marked.find(Boolean) ?? visible[0];
  anchors.delete(body);
  anchoredViews.set(body, { ...view });
  if (element) anchors.set(body, { element, share: offsetIn(body, element) / body.clientHeight });
}

/**
 * A pane that was hidden while the selection changed goes to the new one.
 * @param {Element} body
 */
function returnToAnchor(body) {
  const pane = paneOf(body);
  const anchor = anchors.get(body);
  pane?.graph?.resize();
  if (anchor?.element.isConnected) {
    if (anchor.element.matches(".row")) pane.listing.prepare(anchor.element);
    scrollToOffset(body, anchor.element, anchor.share * body.clientHeight);
    bringIntoView(body, anchor.element);
  }
  const then = anchoredViews.get(body);
  const isStale = then?.fn !== view.fn || then.subject !== view.subject;
  if (isStale || !anchor?.element.isConnected) pane?.reveal();
}

/** @param {() => void} rearrange */
function keepingPlaces(rearrange) {
  const visibleBodies = () =>
    [...document.querySelectorAll(".body")].filter((b) => b.clientHeight > 0);
  visibleBodies().forEach(takeAnchor);
  rearrange();
  if (view.fn) visibleBodies().forEach(returnToAnchor);
}
