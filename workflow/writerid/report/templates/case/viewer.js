// Pages side by side, with their letters at one size whatever the resolution of each scan.
const HAND_COLOURS = ["#0f766e", "#a21caf", "#a16207", "#4338ca", "#be123c", "#4d7c0f"];
// X-heights in pixels. Pages open with whole lines in view, unless the letters would then be too small.
const [SMALLEST, READABLE, LARGEST] = [6.5, 9, 26];
const controls = byId("controls");
let panes = [];
let handOn = (_, hand) => ({ name: `hand ${hand + 1}`, colour: HAND_COLOURS[hand] }); // a search names them by group
let charts = [];
let zoom = 1;
let letterSize; // at a zoom of 1
const withinLimits = value => Math.min(Math.max(value, 0.3), 8);

const sourceOf = name => data.embedded[name] ?? `report_files/${name}`;

function picture(page, box, { fine = page.detailed, ...attributes } = {}, ...marks) {
  const image = (ending, [width, height], more) =>
    svg("image", { href: sourceOf(page.key + ending), width, height, preserveAspectRatio: "none", error: () => (byId("no-pictures").hidden = false), ...more });
  const layer = controls.layer.value;
  const ink = { class: "ink", transform: `matrix(${page.inkToScan})`, filter: layer === "both" ? "url(#tinted-ink)" : null };
  return svg(
    "svg",
    { viewBox: box.join(" "), role: "img", "aria-label": page.name, ...attributes },
    layer !== "ink" && image(fine ? "-detail.jpg" : ".jpg", page.size, { class: "scan", opacity: layer === "both" ? 0.55 : 1 }),
    layer !== "scan" && image(".png", page.inkSize, ink),
    ...marks,
  );
}

// A few words from the body of the text.
function snippet(page, hand = 0) {
  const { xHeight, focus } = page.hands[hand];
  const size = [17 * xHeight, 6.5 * xHeight];
  const corner = size.map((length, axis) => {
    const room = page.size[axis] - length;
    return room < 0 ? room / 2 : Math.min(Math.max(focus[axis] - length / 2, 0), room);
  });
  return picture(page, [...corner, ...size], { class: "snippet", fine: false });
}

function facts(page) {
  return [
    page.writer && html("span", {}, "Writer: ", typed(page.writer)),
    ...page.columns.map(([name, cell]) => html("span", {}, typed(name), ": ", typed(cell))),
    !page.printed && html("span", {}, `about ${counted(page.letters, "letter")}`),
    page.region && html("span", {}, `region ${page.region.join(", ")}`),
    page.turned > 0 && html("span", {}, `turned ${page.turned}° clockwise`),
    ...page.warnings.map(warning => html("span", { class: "unsure" }, warning)),
    page.printed && html("span", { class: "bad" }, "looks printed or typed"),
    page.duplicateOf && html("span", { class: "bad" }, "same scan as ", typed(page.duplicateOf)),
  ];
}

function draggable(sheet) {
  sheet.onpointerdown = event => {
    const onScrollbar = event.target === sheet && (event.offsetX > sheet.clientWidth || event.offsetY > sheet.clientHeight);
    if (event.pointerType === "mouse" && !onScrollbar) sheet.setPointerCapture(event.pointerId);
  };
  sheet.onpointermove = event => {
    if (sheet.hasPointerCapture(event.pointerId)) sheet.scrollBy(-event.movementX, -event.movementY);
  };
  return sheet;
}

class Pane {
  constructor(index, hand, role) {
    Object.assign(this, { index, page: data.pages[index], writing: data.pages[index].hands[hand], rings: [] });
    this.sheet = draggable(html("div", { class: "sheet", tabindex: 0 }));
    const heading = html("h3", {}, html("span", { class: "role" }, role), typed(this.page.name));
    const legend = this.page.hands.map((_, each) => {
      const { name, colour } = handOn(index, each);
      return html("span", {}, html("span", { class: "badge", style: `--tint: ${colour}` }, typed(name), each === hand && ", compared"));
    });
    const about = html("p", { class: "facts" }, facts(this.page), legend.length > 1 && legend);
    this.element = html("article", { class: "pane" }, heading, about, this.sheet);
  }

  // The x-height in pixels at which the lines just fit.
  get fit() {
    return this.sheet.clientWidth / (this.writing.box[2] / this.writing.xHeight + 2);
  }

  draw() {
    const { page, index } = this;
    const passage = ({ hand, outline }) => svg("polygon", { class: "passage", points: outline, style: `color: ${handOn(index, hand).colour}` });
    const marks = [svg("g", { transform: `matrix(${page.inkToScan})` }, page.passages.map(passage)), ...this.rings];
    const drawing = picture(page, [0, 0, ...page.size], {}, controls.marks.checked && marks);
    drawing.style.width = this.drawing?.style.width ?? "";
    fill(this.sheet, (this.drawing = drawing));
  }

  get scale() {
    return this.drawing.clientWidth / this.page.size[0];
  }

  get centre() {
    const { scrollLeft, scrollTop, clientWidth, clientHeight } = this.sheet;
    return [(scrollLeft + clientWidth / 2) / this.scale, (scrollTop + clientHeight / 2) / this.scale];
  }

  centreOn([x, y], behavior = "instant") {
    const { clientWidth, clientHeight } = this.sheet;
    this.sheet.scrollTo({ left: x * this.scale - clientWidth / 2, top: y * this.scale - clientHeight / 2, behavior });
  }

  resize(xHeight) {
    this.sheet.classList.toggle("whole", controls.whole.checked);
    this.drawing.style.width = `${(this.page.size[0] * xHeight) / this.writing.xHeight}px`;
  }

  showWriting() {
    const [x, y, width, height] = this.writing.box;
    const fits = width * this.scale <= this.sheet.clientWidth;
    const shown = this.sheet.clientHeight / this.scale;
    const middle = height < shown ? y + height / 2 : Math.min(Math.max(this.writing.focus[1], y + shown / 2), y + height - shown / 2);
    this.centreOn([fits ? x + width / 2 : this.writing.focus[0], middle]);
  }
}

const redraw = () => [...charts, ...panes].forEach(each => each.draw());

function fittingLetterSize() {
  const fit = Math.min(...panes.map(pane => pane.fit));
  return fit < SMALLEST ? READABLE : Math.min(fit, LARGEST);
}

function resizePanes(size = fittingLetterSize()) {
  letterSize = size;
  for (const pane of panes) pane.resize(zoom * size);
}

// A pair has its two pages, and may say which of their hands are compared.
function compare(pairs, roles) {
  const [left] = panes;
  const kept = left?.page === data.pages[pairs[0][0]] && left.sheet.clientWidth > 0 && [left.sheet.scrollLeft, left.sheet.scrollTop];
  const rows = pairs.map(([a, b, hands = [0, 0]]) => [a, b].flatMap((page, side) => (page === undefined ? [] : new Pane(page, hands[side], roles[side]))));
  panes = rows.flat();
  charts = rows.map(row => new Chart(row));
  fill(byId("comparison"), rows.map((row, n) => [html("div", { class: "pair" }, row.map(pane => pane.element)), charts[n].element]).flat());
  redraw();
  resizePanes(kept ? letterSize : undefined);
  panes.forEach(pane => pane.showWriting());
  if (kept) panes[0].sheet.scrollTo(...kept);
}

const viewSettings = () => ({ layer: controls.layer.value, zoom: controls.whole.checked ? "whole" : Number(zoom.toFixed(3)) });

function useViewSettings(query) {
  if (query.has("layer")) controls.layer.value = query.get("layer");
  if (query.has("zoom")) controls.whole.checked = query.get("zoom") === "whole";
  zoom = withinLimits(Number(query.get("zoom")) || zoom);
}

function zoomBy(factor) {
  const centres = panes.map(pane => pane.centre);
  zoom = withinLimits(zoom * factor);
  controls.whole.checked = false;
  resizePanes(letterSize);
  panes.forEach((pane, index) => pane.centreOn(centres[index]));
}

controls.smaller.onclick = () => zoomBy(1 / 1.4);
controls.larger.onclick = () => zoomBy(1.4);
controls.onchange = ({ target }) => {
  if (target !== controls.whole) return redraw();
  resizePanes();
  panes.forEach(pane => pane.showWriting());
};
