// Draws a DAG or a flow graph as SVG, where Graphviz has put its boxes and edges.

const GRAPH_MARGIN = 10;
const LINE_HEIGHT = 15;
const ARROW_LENGTH = 10;
const LONGEST_SHORT_EDGE = 60;
// The lines of a box, each with the width of its characters.
const BOX_LINES = { title: 9.7, detail: 7.3, subtitle: 7.3, note: 7.3 };

function shape(spec, attributes, ...children) {
  const [tag, ...classes] = spec.split(".");
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

function drawBox(box, [x, y, width, height], showsNote) {
  const [left, top] = [x - width / 2, y - height / 2];
  const outline = { x: left, y: top, width, height, rx: box.operands.length === 0 ? 16 : 5 };
  const group = shape(
    "g.node",
    { "data-node": box.node },
    shape("title", {}, box.operation ? `${box.subtitle} = ${box.operation}` : box.title),
    shape("rect.halo", outline),
    shape("rect", outline),
  );
  group.classList.toggle("leaf", box.operands.length === 0);
  const kinds = Object.keys(BOX_LINES).filter(
    (kind) => box[kind] && (kind !== "note" || showsNote),
  );
  for (const [i, kind] of kinds.entries()) {
    const baseline = y + 5 + (i - (kinds.length - 1) / 2) * LINE_HEIGHT;
    const line = shape(`text.${kind}`, { x, y: baseline }, box[kind]);
    if (box[kind].length * BOX_LINES[kind] > width - 8) {
      line.setAttribute("textLength", width - 8);
      line.setAttribute("lengthAdjust", "spacingAndGlyphs");
    }
    group.append(line);
  }
  return group;
}

// Graphviz lets a short edge swing up and down on its way to a port, which makes crossings hard to
// read. No box lies between two neighbouring rows, so there a plain curve will do.
function smoothed(points, [x, y, width, height], position, count) {
  const [fromX, fromY] = points;
  const toX = x + width * ((position + 0.5) / count - 0.5);
  const toY = y - height / 2 - ARROW_LENGTH;
  if (toY < fromY || toY - fromY > LONGEST_SHORT_EDGE) return points;
  const pull = (toY - fromY) * 0.7;
  return [fromX, fromY, fromX, fromY + pull, toX, toY - pull, toX, toY];
}

// A path ends where its arrowhead starts.
function drawEdge(edge, points, name) {
  const d = `M${points.slice(0, 2)} C${points.slice(2)}`;
  const path = shape(edge.isChain ? "path.edge.chain" : "path.edge", { d });
  path.setAttribute("marker-end", `url(#${name}-${edge.isChain ? "chain" : "plain"})`);
  return path;
}

function arrowhead(id, fill) {
  const size = { markerWidth: 11, markerHeight: 10, markerUnits: "userSpaceOnUse" };
  return shape(
    "marker",
    { id, ...size, refX: 1, refY: 5, orient: "auto" },
    shape("path", { d: "M0,1 L11,5 L0,9 z", fill }),
  );
}

// `choices` are given once patterns have been chosen. Each gets a colour, and a band along the edges
// within it. `name` tells the graph's arrowheads from those of another, which may be hidden.
function drawGraph({ name, boxes, layout, fresh = new Set(), choices = [], showsNotes = true }) {
  const [bands, edges, labels] = [shape("g", {}), shape("g", {}), shape("g", {})];
  const nodes = new Map(
    boxes.map((box, i) => [box.node, drawBox(box, layout.boxes[i], showsNotes)]),
  );
  const tiles = choices.filter((choice) => choice.attempts.length > 0);
  const tilesOf = groupBy(tiles, (choice) => [choice.node, ...choice.covered]);
  const roots = new Set(choices.map((choice) => choice.node));

  boxes.forEach((box, i) => {
    const element = nodes.get(box.node);
    const own = tilesOf.get(box.node) ?? [];
    element.classList.toggle("fresh", fresh.has(box.node));
    element.classList.toggle("tiled", own.length > 0);
    element.classList.toggle("covered", own.length > 0 && !roots.has(box.node));
    if (own.length > 0)
      paint(element, tiles.indexOf(own.find((t) => t.node === box.node) ?? own[0]));

    box.operands.forEach((edge, position) => {
      const route = layout.edges[i][position];
      if (!route?.length) return;
      const points = smoothed(route, layout.boxes[i], position, box.operands.length);
      const path = edges.appendChild(drawEdge(edge, points, name));
      Object.assign(path.dataset, { from: edge.node, to: box.node });
      const tile = own.find((choice) => choice.covered.includes(edge.node));
      if (tile) {
        const band = shape("path.band", { d: path.getAttribute("d") });
        paint(bands.appendChild(band), tiles.indexOf(tile));
      }
      const label = edge.label ?? (edge.result > 0 && !edge.isChain ? `.${edge.result}` : "");
      if (label) {
        const [x, y] = points.slice(-2);
        labels.append(shape("text.port", { x: x + 5, y: y + 5 }, label));
      }
    });
  });

  const [width, height] = [layout.width, layout.height].map((side) => side + 2 * GRAPH_MARGIN);
  const svg = shape(
    "svg",
    { viewBox: `${-GRAPH_MARGIN} ${-GRAPH_MARGIN} ${width} ${height}` },
    shape("defs", {}, arrowhead(`${name}-plain`, "#444b57"), arrowhead(`${name}-chain`, "#1f62d0")),
    bands,
    ...nodes.values(),
    edges,
    labels,
  );
  // The edges of the node under the pointer stand out from those that they cross.
  svg.onpointerover = (event) => {
    const node = event.target.closest(".node")?.dataset.node;
    for (const { classList, dataset } of edges.children)
      classList.toggle("traced", dataset.from === node || dataset.to === node);
  };
  return svg;
}
