// @ts-check
// The Structs pane: where each member lies, before and after the data layout pass.
//
// A member has a row, so that its declaration is never cut short, and a bar in it. The bars of a
// union's members start together, and those of a nested struct's lie under its own.

/**
 * @typedef {{member: Member | null, firstBit: number, bitCount: number, depth: number,
 *   colour: number, isFolded: boolean}} LayoutRow A row without a member is padding.
 */

const FIRST_DEPTH_SHOWN = 2;
const MOST_STRUCTS_OPEN = 12;
// Longer stretches are drawn as this many bits, or one array would leave no room for the rest.
const LONGEST_STRETCH = 128;

/**
 * @param {StructPart} part
 * @param {string[]} declarations Of the struct as declared. A member keeps its colour by them.
 * @param {number} mostDepth
 * @param {{firstBit: number, depth: number, colour: number}} [outer] The row of a nested struct.
 * @returns {LayoutRow[]}
 */
function layoutRowsOf(part, declarations, mostDepth, outer) {
  const [base, depth] = outer ? [outer.firstBit, outer.depth + 1] : [0, 0];
  /** @type {LayoutRow[]} */
  const rows = [];
  let end = 0;
  /** @param {number} bit */
  const padTo = (bit) => {
    if (bit <= end) return;
    rows.push({
      member: null,
      firstBit: base + end,
      bitCount: bit - end,
      depth,
      colour: NONE,
      isFolded: false,
    });
  };
  for (const member of part.members) {
    const { firstBit, bitCount, nested } = member;
    const colour = outer?.colour ?? declarations.indexOf(member.declaration);
    const isFolded = nested !== NONE && depth === mostDepth;
    const row = { member, firstBit: base + firstBit, bitCount, depth, colour, isFolded };
    padTo(firstBit);
    rows.push(row);
    if (nested !== NONE && !isFolded)
      rows.push(...layoutRowsOf(record.structs[nested].declared, declarations, mostDepth, row));
    end = Math.max(end, firstBit + bitCount);
  }
  padTo(8 * part.size);
  return rows;
}

/**
 * How far along the bars each bit is at which a row starts or ends.
 * @param {LayoutRow[]} rows
 */
function scaleOf(rows) {
  const bits = [...new Set(rows.flatMap((row) => [row.firstBit, row.firstBit + row.bitCount]))];
  bits.sort((a, b) => a - b);
  let length = 0;
  const distances = new Map(
    bits.map((bit, i) => [bit, (length += Math.min(LONGEST_STRETCH, bit - (bits[i - 1] ?? 0)))]),
  );
  return { length, at: (/** @type {number} */ bit) => distances.get(bit) ?? 0 };
}

/**
 * In bytes or, for a bit-field and the padding beside one, in bits from the start of the struct.
 * @param {LayoutRow} row
 */
function describeExtent({ member, firstBit, bitCount }) {
  const isInBits = member?.isBitField || firstBit % 8 !== 0 || bitCount % 8 !== 0;
  const [first, count] = isInBits ? [firstBit, bitCount] : [firstBit / 8, bitCount / 8];
  const range = count > 1 ? `${first}–${first + count - 1}` : `${first}`;
  return {
    where: isInBits ? `${count > 1 ? "bits" : "bit"} ${range}` : range,
    size: plural(count, isInBits ? "bit" : "byte"),
  };
}

/**
 * @param {LayoutRow} row
 * @param {(bit: number) => number} percentAt
 * @param {() => void} unfold
 */
function drawLayoutRow(row, percentAt, unfold) {
  const { member, firstBit, bitCount, depth, colour, isFolded } = row;
  const { where, size } = describeExtent(row);
  const bar = Object.assign(make("div.extent"), { title: size });
  bar.style.marginLeft = `${percentAt(firstBit)}%`;
  bar.style.width = `${percentAt(firstBit + bitCount) - percentAt(firstBit)}%`;
  if (colour !== NONE) paint(bar, colour);
  // What the pass found for a nested struct's members holds for that struct as a whole.
  const notes = member && depth === 0 ? [member.use, member.fate].filter(Boolean) : [];
  const label = make(
    "td.member",
    member ? code(member.declaration) : `padding, ${size}`,
    notes.length > 0 && [" ", make("span.use", notes.join("; "))],
    isFolded && [" ", link("members", unfold)],
  );
  label.style.setProperty("--depth", `${depth}`);
  const isDead = depth === 0 && member?.fate.startsWith("removed");
  const spec = !member ? "tr.padding" : isDead ? "tr.dead" : "tr";
  return make(spec, make("td.offset", where), label, make("td.bars", bar));
}

/**
 * The layout as declared and each new part, to one scale.
 * @param {Struct} struct
 * @param {number} mostDepth
 * @returns {HTMLElement}
 */
function drawLayouts(struct, mostDepth) {
  const { declared, parts } = struct;
  const declarations = declared.members.map((member) => member.declaration);
  const layouts = [declared, ...parts].map((part, i) => {
    const rows = layoutRowsOf(part, declarations, mostDepth);
    const label = i === 0 ? "Before" : parts.length > 1 ? `Part ${i - 1}` : "After";
    return { rows, scale: scaleOf(rows), heading: `${label}: ${plural(part.size, "byte")}` };
  });
  const longest = Math.max(1, ...layouts.map(({ scale }) => scale.length));
  const unfold = () => table.replaceWith(drawLayouts(struct, mostDepth + 1));
  /** @type {HTMLElement} */
  const table = make(
    "table.layout",
    layouts.map(({ rows, scale, heading }) =>
      make(
        "tbody",
        parts.length > 0 && make("tr", Object.assign(make("th", heading), { colSpan: 3 })),
        rows.map((row) => drawLayoutRow(row, (bit) => (100 * scale.at(bit)) / longest, unfold)),
      ),
    ),
  );
  return table;
}

/** @param {Struct} struct */
function drawDecision({ decision, obstacle }) {
  const { text, place } = obstacle;
  // A frozen struct's obstacle says all that its decision does.
  const isRepeated = text.endsWith(decision);
  return [
    !isRepeated && make("p.decision", `Decision: ${decision}.`),
    text &&
      make(
        "div.remark.missed",
        make("span", `It ${text}`, place === NONE ? "." : [", on ", linkToPlace(place), ":"]),
        place !== NONE && quotePlace(place),
      ),
  ];
}

/**
 * A closed struct is drawn only once it is opened.
 * @param {Struct} struct
 * @param {boolean} isOpen
 */
function drawStruct(struct, isOpen) {
  const { name, place, declared, decision } = struct;
  const size = make("span.faint", ` ${plural(declared.size, "byte")} `);
  const details = make(
    "details.struct",
    make("summary", make("b", name), size, place !== NONE && linkToPlace(place)),
  );
  const fill = () => {
    details.ontoggle = null;
    details.append(
      make("div", decision && drawDecision(struct), drawLayouts(struct, FIRST_DEPTH_SHOWN)),
    );
  };
  details.ontoggle = fill;
  if (isOpen) fill();
  return Object.assign(details, { open: isOpen });
}

function showStructs() {
  const { structs } = record;
  const nested = new Set(structs.flatMap(({ declared }) => declared.members.map((m) => m.nested)));
  /** @param {Struct} struct */
  const rank = (struct) => (struct.parts.length > 0 ? 0 : struct.decision ? 1 : 2);
  // An unnamed struct is shown inside its holder, unless the pass has something to say of it.
  const listed = structs
    .filter((struct, i) => struct.decision || !struct.isUnnamed || !nested.has(i))
    .sort((a, b) => rank(a) - rank(b));
  const own = listed.filter((struct) => !struct.isSystem);
  const system = listed.filter((struct) => struct.isSystem);
  const hint =
    listed.length === 0
      ? "The program uses no struct."
      : !structs.some((struct) => struct.decision) &&
        "Layouts are changed only under -O2 -fwhole-program.";
  const content = make(
    "div",
    hint && make("p.hint", hint),
    own.map((struct, i) => drawStruct(struct, i < MOST_STRUCTS_OPEN)),
    system.length > 0 && make("h3", "From system headers"),
    system.map((struct) => drawStruct(struct, false)),
  );
  document.querySelector("#structs .body")?.replaceChildren(...content.children);
}
