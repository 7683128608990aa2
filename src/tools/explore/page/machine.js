// The Machine IR and Assembly panes. Each can show any step, so any two can stand side by side.

const MACHINE_SYNTAX =
  /(?<label>^\S+:)|(?<comment>; .*)|(?<directive>^ \..*)|(?<operation>(?<=^ )[\w.]+)|(?<name>%\d+)/g;
const WHOLE_FILE = "the whole file";
const WHOLE_FILE_STEP = "file";

const colourMachineRow = (text) => make("span.text", coloured(text, MACHINE_SYNTAX));
const indented = (text) => text.replace(/^\t/, " ");

function markOfMachineRow(position) {
  const { subject, kin, fn } = view;
  const { place, block, node } = fn.machineRows[position];
  if (subject?.kind === "instruction" && subject.row === position) return "kin chosen";
  // Other blocks may have code from the places that a block has.
  const isAtPlace = subject?.kind !== "block" && kin.places.has(place);
  const isKin = node === NONE ? isAtPlace : kin.nodes.has(nodeKey(block, node));
  if (isKin || kin.machineRows.has(position)) return kin.blamed.has(place) ? "kin blamed" : "kin";
  return kin.lines.has(lineKeyOf(place)) ? "near" : "";
}

// `record.instructionLines` has the line of each instruction, its function and its machine row.
function linesOfWholeFile() {
  const lines = record.assembly.trimEnd().split("\n");
  const items = lines.map((text) => ({ text: indented(text) }));
  for (const [line, fn, row] of record.instructionLines)
    Object.assign(items[line], { fn: record.functions[fn], row });
  return items;
}

class MachinePane {
  constructor(id, step) {
    this.section = byId(id);
    this.body = this.section.querySelector(".body");
    this.stepName = step; // Kept from one function to the next.
    this.hasWholeFile = false;
  }

  start() {
    this.stepper = new Stepper(this.section, this.section.dataset.title, (position) =>
      this.goTo(view.fn.listings[position]?.step ?? WHOLE_FILE_STEP),
    );
    this.listing = new Listing(this.body, {
      decorate: ({ text }, row) => row.lastChild.replaceWith(colourMachineRow(text)),
      subjectOf: ({ fn, row }) => fn && { kind: "instruction", row, fn },
      markOf: ({ fn, row }) => (fn === view.fn ? markOfMachineRow(row) : ""),
    });
  }

  goTo(stepName) {
    this.stepName = stepName;
    this.show();
    this.mark();
    this.reveal();
  }

  show() {
    const { fn } = view;
    const isWhole = this.stepName === WHOLE_FILE_STEP;
    const position = fn.listings.findIndex(({ step }) => step === this.stepName);
    const labels = fn.listings.map(({ step }) => record.summaries[step]);
    this.stepper.show([...labels, WHOLE_FILE], isWhole ? labels.length : position);
    const itemOf = (row) => {
      const { text, isInstruction } = fn.machineRows[row];
      return { text: indented(text), fn: isInstruction && fn, row };
    };
    if (!isWhole) this.listing.show(fn.listings[position]?.rows.map(itemOf) ?? [], 0);
    if (!isWhole && !fn.hasCode) this.body.append(make("p.hint", NO_CODE));
    if (isWhole && !this.hasWholeFile) this.listing.show(linesOfWholeFile(), 0);
    this.hasWholeFile = isWhole;
  }

  mark() {
    this.listing.mark();
  }

  reveal() {
    const closest = this.listing.closestRelative();
    const isLost = closest === NONE && this.hasWholeFile;
    this.listing.reveal(
      isLost ? this.listing.items.findIndex(({ fn }) => fn === view.fn) : closest,
    );
  }
}
