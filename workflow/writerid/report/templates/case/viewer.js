// Pages side by side, with their letters at one size whatever the resolution of each scan.
const PLACE_RADIUS = 1.5; // in x-heights, as in places.py
// X-heights in pixels. Pages open with whole lines in view, unless the letters would then be too small.
const [SMALLEST, READABLE, LARGEST] = [6.5, 9, 26];
const controls = byId("controls");
let panes = [];
let zoom = 1;
let letterSize; // at a zoom of 1
const withinLimits = value => Math.min(Math.max(value, 0.3), 8);

const sourceOf = name => data.embedded[name] ?? `report_files/${name}`;

function picture(page, box, attributes = {}, ...marks) {
  const image = (suffix, [width, height], more) =>
    svg("image", { href: sourceOf(`${page.key}.${suffix}`), width, height, error: () => (byId("no-pictures").hidden = false), ...more });
  const layer = controls.layer.value;
  const ink = { class: "ink", transform: `matrix(${page.inkToScan})`, filter: layer === "both" ? "url(#tinted-ink)" : null };
  return svg(
    "svg",
    { viewBox: box.join(" "), role: "img", "aria-label": page.name, ...attributes },
    layer !== "ink" && image("jpg", page.size, { class: "scan", opacity: layer === "both" ? 0.55 : 1 }),
    layer !== "scan" && image("png", page.inkSize, ink),
    ...marks,
  );
}

// A few words from the body of the text.
function snippet(page) {
  const size = [17 * page.xHeight, 6.5 * page.xHeight];
  const corner = size.map((length, axis) => {
    const room = page.size[axis] - length;
    return room < 0 ? room / 2 : Math.min(Math.max(page.focus[axis] - length / 2, 0), room);
  });
  return picture(page, [...corner, ...size], { class: "snippet" });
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
  constructor(index, other, role) {
    this.page = data.pages[index];
    this.places = data.places[`${index} ${other}`];
    this.sheet = draggable(html("div", { class: "sheet", tabindex: 0 }));
    this.details = html("div", { class: "places" });
    this.note = other !== undefined && !this.places && "Places are marked only for the first three, on their closest page.";
    const heading = html("h3", {}, html("span", { class: "role" }, role), typed(this.page.name));
    const about = html("p", { class: "facts" }, facts(this.page));
    this.element = html("article", { class: "pane" }, heading, about, this.sheet, this.details);
  }

  // The x-height in pixels at which the lines just fit.
  get fit() {
    return this.sheet.clientWidth / (this.page.box[2] / this.page.xHeight + 2);
  }

  draw() {
    const { page } = this;
    const radius = PLACE_RADIUS * page.xHeight;
    const places = (this.places ?? []).map(([x, y, sign], n) => ({ x, y, n: n + 1, kind: sign > 0 ? "alike" : "unlike" }));
    const ring = ({ x, y, n, kind }) =>
      svg(
        "g",
        { class: `place ${kind}`, "stroke-width": radius / 6 },
        svg("circle", { cx: x, cy: y, r: radius }),
        svg("text", { x: x + 0.85 * radius, y: Math.max(y - 0.7 * radius, 0.7 * radius), "font-size": 0.8 * radius }, n),
      );
    const detail = ({ x, y, n, kind }) =>
      html(
        "button",
        { type: "button", class: kind, "aria-label": `Go to place ${n}`, click: () => this.centreOn([x, y], "smooth") },
        picture(page, [x - 1.3 * radius, y - 1.3 * radius, 2.6 * radius, 2.6 * radius]),
        html("b", {}, n),
      );
    const drawing = picture(page, [0, 0, ...page.size], {}, controls.marks.checked && places.map(ring));
    drawing.style.width = this.drawing?.style.width ?? "";
    fill(this.sheet, (this.drawing = drawing));
    fill(this.details, places.map(detail), this.note && html("small", {}, this.note));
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
    this.drawing.style.width = `${(this.page.size[0] * xHeight) / this.page.xHeight}px`;
  }

  showWriting() {
    const [x, y, width, height] = this.page.box;
    const fits = width * this.scale <= this.sheet.clientWidth;
    const shown = this.sheet.clientHeight / this.scale;
    const middle = height < shown ? y + height / 2 : Math.min(Math.max(this.page.focus[1], y + shown / 2), y + height - shown / 2);
    this.centreOn([fits ? x + width / 2 : this.page.focus[0], middle]);
  }
}

function fittingLetterSize() {
  const fit = Math.min(...panes.map(pane => pane.fit));
  return fit < SMALLEST ? READABLE : Math.min(fit, LARGEST);
}

function resizePanes(size = fittingLetterSize()) {
  letterSize = size;
  for (const pane of panes) pane.resize(zoom * size);
}

function compare(pairs, roles) {
  const [left] = panes;
  const kept = left?.page === data.pages[pairs[0][0]] && left.sheet.clientWidth > 0 && [left.sheet.scrollLeft, left.sheet.scrollTop];
  const rows = pairs.map(([a, b]) => [new Pane(a, b, roles[0]), ...(b === undefined ? [] : [new Pane(b, a, roles[1])])]);
  panes = rows.flat();
  fill(byId("comparison"), rows.map(row => html("div", { class: "pair" }, row.map(pane => pane.element))));
  panes.forEach(pane => pane.draw());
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
  if (target !== controls.whole) return panes.forEach(pane => pane.draw());
  resizePanes();
  panes.forEach(pane => pane.showWriting());
};
