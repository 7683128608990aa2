// The frame: panes that can be hidden, enlarged and resized, and the size of the text.

// These need room, so they take turns in the middle. Enlarged, each keeps Why beside it.
const DIAGRAMS = ["dag", "cfg", "registers"];
const ZOOM = { least: 0.6, most: 2.2, step: 1.12 };

const frame = {
  sections: [...document.querySelectorAll("section")],
  shown: new Set(["source", "ir", "dag", "machine", "assembly", "why"]),
  alone: "", // The pane that has been enlarged, if any.
  zoom: 1,

  start() {
    for (const section of this.sections) {
      const { id, dataset } = section;
      const enlarge = () => this.enlarge(this.alone ? "" : id);
      const header = section.querySelector("header");
      header.prepend(make("h2", dataset.title));
      header.append(button("button.enlarge", "⤢", enlarge, "Enlarge this pane, or go back"));
      section.toggle = button(
        "button",
        dataset.title,
        () => this.toggle(id),
        "Show or hide this pane",
      );
      byId("toggles").append(section.toggle);
    }
    if (record.structs.some((struct) => struct.decision)) this.shown.add("structs");
    byId("smaller").onclick = () => this.scaleText(1 / ZOOM.step);
    byId("larger").onclick = () => this.scaleText(ZOOM.step);
    this.arrange();
  },

  scaleText(factor) {
    this.zoom = Math.min(ZOOM.most, Math.max(ZOOM.least, this.zoom * factor));
    keepingPlaces(() => document.documentElement.style.setProperty("--zoom", this.zoom));
  },

  enlarge(id) {
    this.alone = id;
    keepingPlaces(() => this.arrange());
  },

  toggle(id) {
    if (byId(id).hidden) return this.open(id);
    this.shown.delete(id);
    this.enlarge("");
  },

  // An enlarged diagram gives way to another.
  open(id) {
    const isDiagram = DIAGRAMS.includes(id);
    if (isDiagram) DIAGRAMS.forEach((other) => this.shown.delete(other));
    this.shown.add(id);
    this.enlarge(isDiagram && DIAGRAMS.includes(this.alone) ? id : "");
  },

  arrange() {
    document.querySelector("main").classList.toggle("enlarged", this.alone !== "");
    const enlarged = [this.alone, DIAGRAMS.includes(this.alone) && "why"];
    for (const section of this.sections) {
      section.hidden = this.alone ? !enlarged.includes(section.id) : !this.shown.has(section.id);
      section.toggle.setAttribute("aria-pressed", !section.hidden);
    }
    document.querySelectorAll(".gutter").forEach((gutter) => gutter.remove());
    // Inner groups come last in the page, and must be settled first.
    for (const group of [...document.querySelectorAll(".across, .down")].reverse()) {
      const parts = [...group.children].filter((part) => !part.hidden);
      group.hidden = parts.length === 0;
      parts.slice(1).forEach((part, i) => part.before(this.gutter(group, parts[i], part)));
    }
  },

  gutter(group, first, second) {
    const gutter = make("div.gutter");
    const [start, end, axis] = group.matches(".across")
      ? ["left", "right", "clientX"]
      : ["top", "bottom", "clientY"];
    gutter.onpointerdown = (event) => {
      event.preventDefault();
      gutter.setPointerCapture(event.pointerId);
    };
    gutter.onpointermove = (event) => {
      if (!gutter.hasPointerCapture(event.pointerId)) return;
      const [from, to] = [
        first.getBoundingClientRect()[start],
        second.getBoundingClientRect()[end],
      ];
      const share = Math.min(0.9, Math.max(0.1, (event[axis] - from) / (to - from)));
      const total = Number(first.style.flexGrow) + Number(second.style.flexGrow);
      first.style.flexGrow = total * share;
      second.style.flexGrow = total * (1 - share);
    };
    return gutter;
  },
};
