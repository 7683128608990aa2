// @ts-check
// A drawn graph in the body of a pane, where it can be zoomed, panned, clicked and marked.

function whyNotDrawn() {
  const advice =
    "To see this as a graph, install Graphviz (apt install graphviz), so that `dot` is on the " +
    "PATH, and run dagcc explore again.";
  return make("p.hint", record.hasGraphviz ? "This graph is too large to draw." : advice);
}

class GraphView {
  /**
   * @param {Element} section
   * @param {(node: number) => Subject} subjectOf
   */
  constructor(section, subjectOf) {
    this.body = /** @type {HTMLElement} */ (section.querySelector(".body"));
    this.subjectOf = subjectOf;
    /** @type {SVGSVGElement | null} */
    this.svg = null;
    /** @type {number | null} As the reader has set it. */
    this.scale = null;
    this.shownScale = 1;
    const zoom = make(
      "span.zoom",
      button("button", "−", () => this.resize(this.shownScale / 1.25), "Zoom out"),
      button("button", "fit", () => this.resize(this.fittingScale()), "Show the whole graph"),
      button("button", "+", () => this.resize(this.shownScale * 1.25), "Zoom in"),
    );
    section.querySelector("header")?.append(zoom);
    new ResizeObserver(() => this.resize()).observe(this.body, { box: "border-box" });
    this.body.onpointermove = (event) => {
      if (this.svg && event.buttons === 1) this.body.scrollBy(-event.movementX, -event.movementY);
    };
  }

  clear() {
    this.svg = null;
    this.body.classList.remove("drawn");
  }

  /** @param {SVGSVGElement} svg */
  show(svg) {
    this.svg = svg;
    onPlainClick(svg, (/** @type {{target: Element}} */ { target }) => {
      const node = target.closest(".node")?.getAttribute("data-node");
      if (node) choose(this.subjectOf(Number(node)), this.body);
    });
    this.body.classList.add("drawn");
    this.body.replaceChildren(svg);
    this.resize();
  }

  fittingScale() {
    if (!this.svg) return 1;
    const { width, height } = this.svg.viewBox.baseVal;
    return Math.min((this.body.offsetWidth - 2) / width, (this.body.offsetHeight - 2) / height);
  }

  // Left to itself a graph fits its pane, as long as its text stays about the size of the page's.
  resize(scale = this.scale) {
    this.scale = scale;
    if (!this.svg) return;
    const natural = parseFloat(getComputedStyle(this.body).fontSize) / 16;
    this.shownScale =
      scale ?? Math.max(0.72 * natural, Math.min(1.4 * natural, this.fittingScale()));
    const { width, height } = this.svg.viewBox.baseVal;
    this.svg.setAttribute("width", `${width * this.shownScale}`);
    this.svg.setAttribute("height", `${height * this.shownScale}`);
  }

  /** @param {(node: number) => string} markOf */
  mark(markOf) {
    /**
     * @param {Element} element
     * @param {string} attribute
     */
    const markAt = (element, attribute) => markOf(Number(element.getAttribute(attribute)));
    for (const node of this.svg?.querySelectorAll(".node") ?? [])
      setMark(node, markAt(node, "data-node"));
    for (const edge of this.svg?.querySelectorAll(".edge") ?? []) {
      const isKin = ["data-from", "data-to"].every((end) => markAt(edge, end).includes("kin"));
      edge.classList.toggle("kin", isKin);
    }
  }

  /** @param {string[]} choices Selectors for the node to scroll to, the best first. */
  reveal(choices) {
    const node = choices.map((choice) => this.svg?.querySelector(`.node${choice}`)).find(Boolean);
    if (node) bringIntoView(this.body, node);
  }
}
