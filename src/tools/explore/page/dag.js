// The DAG pane: one block after one phase, as a graph or as text.

const DAG_SYNTAX = /(?<name>\bt\d+(?:\.\d)?)|(?<operation>(?<== )\w+)/g;
const GLANCE_NODES = 40;
const NO_CODE = "No code is made for this function.";

function textOfBox({ operation, subtitle, operands }) {
  const names = operands.map(({ node, result }) => (result ? `t${node}.${result}` : `t${node}`));
  return `${subtitle} = ${operation} ${names.join(", ")}`.trimEnd();
}

const dagPane = {
  section: byId("dag"),
  body: document.querySelector("#dag .body"),
  phaseName: "dag-build", // Kept from one block to the next.
  position: NONE,
  asText: false,

  get block() {
    return view.fn.blocks[this.position];
  },
  get phase() {
    return this.block?.phases.find(({ name }) => name === this.phaseName);
  },

  start() {
    this.listing = new Listing(this.body, {
      decorate: ({ text, note, isFresh }, row) => {
        row.lastChild.replaceWith(make("span.text", coloured(text, DAG_SYNTAX)));
        row.classList.toggle("added", isFresh);
        row.firstChild.append(isFresh ? "+" : "");
        if (note) row.append(make("span.tag", note));
      },
      subjectOf: ({ node }) => this.subjectOf(node),
      markOf: ({ node }) => this.markOf(node),
    });
    byId("block").onchange = (event) => {
      this.goTo(event.target.selectedIndex, this.phaseName);
      if (!this.relativesByBlock().has(this.position)) choose(null);
    };
    byId("as-text").onclick = () => this.setText(!this.asText);
    this.graph = new GraphView(this.section, (node) => this.subjectOf(node));
  },

  // A function opens at its largest block that can be taken in at a glance.
  show() {
    const sizes = view.fn.blocks
      .map((block) => block.phases[0].boxes.length)
      .map((size) => (size <= GLANCE_NODES ? size : 0));
    this.position = sizes.indexOf(sizes.reduce((a, b) => Math.max(a, b), 0));
    this.draw();
  },

  goTo(position, phaseName) {
    if (position !== this.position) this.graph.scale = null;
    Object.assign(this, { position, phaseName });
    this.draw();
    this.mark();
    this.reveal();
    whyPane.mark();
  },

  setText(asText) {
    this.asText = asText;
    this.goTo(this.position, this.phaseName);
  },

  step(by) {
    const next = this.block?.phases[this.block.phases.indexOf(this.phase) + by];
    if (next) this.goTo(this.position, next.name);
  },

  drawControls() {
    const labelOf = ({ name, phases }) => `%${name} (${plural(phases[0].boxes.length, "node")})`;
    fillMenu(byId("block"), view.fn.blocks.map(labelOf), this.position);
    // All blocks have the same phases. So the tabs are made once, and keep the keyboard's focus.
    const tabs = byId("phases");
    tabs.hidden = !this.block;
    this.block?.phases.forEach(({ name, boxes }, i) => {
      const goThere = () => this.goTo(this.position, name);
      const tab =
        tabs.children[i] ?? tabs.appendChild(button("button", name.replace("dag-", ""), goThere));
      tab.classList.toggle("idle", boxes.length === 0);
      tab.setAttribute("aria-pressed", name === this.phaseName);
    });
    byId("as-text").setAttribute("aria-pressed", this.asText);
    const idle = this.phase?.boxes.length === 0 ? "No change here. " : "";
    this.section
      .querySelector(".caption")
      .replaceChildren(make("b", idle), this.phase ? (record.summaries[this.phaseName] ?? "") : "");
  },

  draw() {
    this.drawControls();
    this.graph.clear();
    this.listing.show([]);
    if (!this.block) return this.body.append(make("p.hint", NO_CODE));

    // A phase that changed nothing looks like the one before it.
    const phases = this.block.phases.slice(0, this.block.phases.indexOf(this.phase) + 1);
    const drawn = phases.findLast((phase) => phase.boxes.length > 0);
    const showsNotes = drawn === this.phase;
    const fresh = new Set(
      this.phase.steps.flatMap((s) => s.replacements.slice(s.replacements.length - s.made.length)),
    );
    const layout = layoutAt(drawn.layout);
    if (layout && !this.asText) {
      const choices = this.phaseName === "dag-select" ? this.block.choices : [];
      this.graph.show(
        drawGraph({ name: "dag", boxes: drawn.boxes, layout, fresh, choices, showsNotes }),
      );
    } else {
      this.listing.show(
        drawn.boxes.map((box) => ({
          text: textOfBox(box),
          node: box.node,
          note: showsNotes && box.note,
          isFresh: fresh.has(box.node),
        })),
      );
      if (!layout) this.body.prepend(whyNotDrawn());
    }
  },

  subjectOf(node) {
    return { kind: "node", block: this.position, node };
  },

  markOf(node) {
    const { subject, kin } = view;
    if (!kin.nodes.has(nodeKey(this.position, node))) return "";
    const isChosen =
      subject.kind === "node" && subject.block === this.position && subject.node === node;
    return isChosen ? "kin chosen" : "kin";
  },

  mark() {
    this.listing.mark();
    this.graph.mark((node) => this.markOf(node));
  },

  relativesByBlock() {
    return groupBy(view.kin.nodes, (key) => [parseInt(key)]);
  },

  // Goes to the block with the most relatives, unless this one has some.
  follow() {
    const byBlock = this.relativesByBlock();
    if (byBlock.size === 0 || byBlock.has(this.position)) return;
    [[this.position]] = [...byBlock].sort(([, a], [, b]) => b.length - a.length);
    this.graph.scale = null;
    this.draw();
  },

  reveal() {
    this.listing.reveal();
    this.graph.reveal([".chosen", ".kin:not(.leaf)", ".kin", ".fresh:not(.leaf)", ":not(.leaf)"]);
  },
};
