// The Source pane. A token at which some code has its place is a *spot*, and can be clicked alone.

const C_KEYWORDS = new Set(
  (
    "auto break case char const continue default do double else enum extern float for goto if " +
    "inline int long register restrict return short signed sizeof static struct switch typedef " +
    "union unsigned void volatile while _Bool _Alignas __attribute__"
  ).split(" "),
);
const C_TOKEN = new RegExp(
  String.raw`(?<comment>//.*|/\*.*?(?:\*/|$))|(?<string>"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')|` +
    String.raw`(?<number>\d[\w.]*)|[\p{L}_$][\p{L}\w$]*|\s+|->|\+\+|--|&&|\|\||(?:<<|>>|[-+*/%&|^<>=!])=?|.`,
  "gsu",
);

// Gives each line as tokens with a kind and a column.
const tokenLinesOf = memoized((file) => {
  let isInComment = false;
  return file.lines.map((line) => {
    const opening = isInComment ? "/*" : "";
    let column = 0;
    return [...(opening + line).matchAll(C_TOKEN)].map((match, i) => {
      const text = match[0].slice(i === 0 ? opening.length : 0);
      const kind = Object.keys(match.groups).find((group) => match.groups[group] !== undefined);
      isInComment = match[0].startsWith("/*") && !match[0].slice(2).endsWith("*/");
      const token = { text, column, kind: C_KEYWORDS.has(text) ? "keyword" : kind };
      column += [...text].length;
      return token;
    });
  });
});

// With a profile, a line's heat is its count on a logarithmic scale from 0 to 1.
const countsOf = memoized((file) => new Map(file.counts));
const greatestCount = record.files
  .flatMap((file) => file.counts)
  .reduce((most, [, count]) => Math.max(most, count), 1);

function showHeat(row, count) {
  const label = make("span.count", count.toLocaleString("en"));
  label.title = `The profile saw this line run ${label.textContent} times`;
  label.style.setProperty("--heat", Math.log1p(count) / Math.log1p(greatestCount));
  row.append(label);
}

const sourcePane = {
  body: document.querySelector("#source .body"),
  file: NONE,

  start() {
    this.listing = new Listing(this.body, {
      decorate: (item, row) => this.decorate(item, row),
      subjectOf: ({ file, line }, event) => {
        const place = event?.target.dataset.place;
        return place === undefined
          ? { kind: "line", file, line }
          : { kind: "place", place: Number(place) };
      },
      markOf: (item) => {
        if (!view.kin.lines.has(lineKey(item))) return "";
        const { subject } = view;
        return subject.kind === "line" && lineKey(subject) === lineKey(item) ? "kin chosen" : "kin";
      },
    });
    byId("file").onchange = (event) => this.showFile(event.target.selectedIndex);
    byId("show-remarks").onchange = (event) =>
      this.body.classList.toggle("no-remarks", !event.target.checked);
    this.showFile(0);
  },

  showFile(file) {
    if (file === this.file) return;
    this.file = file;
    const lines = record.files[file].lines;
    fillMenu(
      byId("file"),
      record.files.map(({ path }) => path),
      file,
    );
    const digits = `${lines.length}`.length;
    this.listing.show(
      lines.map((text, line) => ({ text, file, line })),
      digits + 0.7,
    );
    this.mark();
  },

  goTo(file, line) {
    this.showFile(file);
    this.listing.reveal(line);
  },

  decorate(item, row) {
    const places = placesByLine.get(lineKey(item)) ?? [];
    const spots = new Map(places.map((place) => [record.places[place].column, place]));
    const tokens = tokenLinesOf(record.files[item.file])[item.line].map(
      ({ text, column, kind }) => {
        if (!kind && !spots.has(column)) return text;
        const token = make(kind ? `span.${kind}` : "span", text);
        if (!spots.has(column)) return token;
        token.classList.add("spot");
        token.dataset.place = spots.get(column);
        this.markSpot(token);
        return token;
      },
    );
    row.firstChild.append(item.line + 1);
    if (tokens.length > 0) row.lastChild.replaceWith(make("span.text", tokens));
    const count = countsOf(record.files[item.file]).get(item.line);
    if (count !== undefined) showHeat(row, count);
    this.addRemarks(item, row);
  },

  addRemarks(item, row) {
    const { shown, folded } = notesUnderLine(lineKey(item));
    row.after(...shown);
    if (folded.length === 0) return;
    const title = folded.map((note) => note.textContent).join("\n");
    row.append(Object.assign(make("span.tag", `+${folded.length}`), { title }));
  },

  markSpot(spot) {
    const { subject, kin } = view;
    const place = Number(spot.dataset.place);
    const isKin = kin.places.has(place) && !["line", "block"].includes(subject.kind);
    const isChosen = subject?.kind === "place" && subject.place === place;
    setMark(
      spot,
      kin.blamed.has(place) ? "kin blamed" : isChosen ? "kin chosen" : isKin ? "kin" : "",
    );
  },

  mark() {
    this.listing.mark();
    this.body.querySelectorAll(".spot").forEach((spot) => this.markSpot(spot));
    this.body.querySelectorAll(".remark").forEach(markRemark);
  },

  // Which remarks a line shows depends on the function.
  show() {
    this.body.querySelectorAll(".remark, .tag").forEach((note) => note.remove());
    this.listing.forEachDressed((item, row) => this.addRemarks(item, row));
  },

  // Where the subject is or, without one, where the function starts.
  get position() {
    const [place = view.fn?.place] = view.kin.places;
    return view.subject?.kind === "line" ? view.subject : record.places[place];
  },

  follow() {
    if (this.position) this.showFile(this.position.file);
  },

  reveal() {
    const row = this.position?.file === this.file && this.listing.rows[this.position.line];
    if (!row) return;
    this.listing.reveal(this.position.line);
    if (!view.subject) scrollToOffset(this.body, row, 0);
  },
};
