// Ties the panes together. Each can `show` the current function, `mark` the subject's relatives,
// and `reveal` them by scrolling. Some can also `follow` the subject to another file, pass or block.

/** @type {{fn: Fn, subject: Subject | null, kin: Kin}} */
const view = { fn: null, subject: null, kin: noRelatives() };
const machinePane = new MachinePane("machine", "mir-leave-ssa");
const assemblyPane = new MachinePane("assembly", "assembly");
const panes = [
  sourcePane,
  irPane,
  dagPane,
  cfgPane,
  machinePane,
  assemblyPane,
  registersPane,
  whyPane,
];

/** @type {(body: Element) => any} */
const paneOf = (body) => panes.find((pane) => pane.body === body);

// Source that has no code in this function leads to one in which it has.
function functionFor(subject) {
  if (subject?.fn) return subject.fn;
  const candidates = subject ? functionsWith(subject) : [];
  return candidates.includes(view.fn) ? view.fn : (candidates[0] ?? view.fn);
}

function markAll() {
  view.kin = relativesOf(view.subject, view.fn, irPane.stage);
  panes.forEach((pane) => pane.mark());
}

// The pane whose body is `clicked` stays where it is.
function showFunction(fn, subject, clicked) {
  const isNew = fn !== view.fn;
  Object.assign(view, { fn: withBody(fn), subject: null, kin: noRelatives() });
  functionMenu.show();
  if (isNew) panes.forEach((pane) => pane.show());
  Object.assign(view, { subject, kin: relativesOf(subject, fn, irPane.stage) });
  const moving = subject || isNew ? panes.filter((pane) => pane.body !== clicked) : [];
  new Set([irPane, ...moving]).forEach((pane) => pane.follow?.());
  panes.forEach((pane) => pane.mark());
  if (isNew) moving.forEach((pane) => pane.body.scrollTo(0, 0));
  moving.forEach((pane) => pane.reveal());
}

function choose(subject, clicked) {
  if (view.fn) showFunction(functionFor(subject), subject, clicked);
}

document.title = `${record.title} – dagcc explore`;
byId("command").textContent = byId("command").title = record.command;
functionMenu.start();
panes.forEach((pane) => pane.start());
frame.start();
showStructs();
startKeyboard();

if (functionsInOrder.length > 0) {
  showFunction(functionsInOrder[0], null);
  startAddress();
} else {
  document
    .querySelectorAll(":is(#ir, #dag, #cfg, #machine, #assembly) :is(button, select):not(.enlarge)")
    .forEach((control) => (control.disabled = true));
  whyPane.body.append(make("p.hint", "This file defines no function."));
}
