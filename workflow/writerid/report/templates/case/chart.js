// The chart of letter forms under a pair of pages, from charts.py. It also gives the pages their rings.
const SHAPE_RADIUS = 1.5; // in x-heights
const FEW_CLOSE = 0.3;

class Chart {
  constructor(pair) {
    this.pair = pair;
    this.made = data.charts[pair.map(pane => pane.index).join(" ")];
    this.element = html("div", { class: "chart" });
  }

  draw() {
    if (this.pair.length < 2) return;
    if (!this.made) return fill(this.element, html("small", {}, "Letter forms are charted only for the first three, on their closest page."));
    const { habits, close, alike, unlike } = this.made;
    if (!habits) return fill(this.element, html("small", {}, "There is too little writing to chart its letter forms."));
    const forms = [...alike, ...unlike].map((places, n) => ({ places, number: n + 1, kind: n < alike.length ? "alike" : "unlike" }));
    this.pair.forEach((pane, side) => (pane.rings = forms.map(form => this.ring(form, side))));
    const part = (kind, title) => {
      const own = forms.filter(form => form.kind === kind).map(form => this.column(form));
      return own.length > 0 && html("div", { class: kind }, html("h4", {}, title), html("div", { class: "forms" }, own));
    };
    const tally = html("meter", { value: close, max: habits, low: FEW_CLOSE * habits, optimum: habits, "aria-hidden": true });
    const verdict = close < FEW_CLOSE * habits ? "That is few: any two hands share a shape or two." : "One writer's pages usually share about half.";
    const sentence = `${close || "None"} of ${habits} shapes that recur on the left ${close === 1 ? "has" : "have"} a close counterpart on the right. ${verdict}`;
    fill(this.element, html("p", {}, tally, " ", sentence), part("alike", "Most alike"), part("unlike", "Most different"));
  }

  spot({ places }, side) {
    return [places[2 * side], places[2 * side + 1], SHAPE_RADIUS * this.pair[side].writing.xHeight];
  }

  ring(form, side) {
    const [x, y, radius] = this.spot(form, side);
    const number = svg("text", { x: x + 0.85 * radius, y: Math.max(y - 0.7 * radius, 0.7 * radius), "font-size": 0.8 * radius }, form.number);
    return svg("g", { class: `place ${form.kind}`, "stroke-width": radius / 6 }, svg("circle", { cx: x, cy: y, r: radius }), number);
  }

  column(form) {
    const crop = ({ page }, side) => {
      const [x, y, radius] = this.spot(form, side);
      return picture(page, [x - 1.1 * radius, y - 1.1 * radius, 2.2 * radius, 2.2 * radius]);
    };
    const click = () => this.pair.forEach((pane, side) => pane.centreOn(this.spot(form, side), "smooth"));
    return html("button", { type: "button", "aria-label": `Go to shape ${form.number}`, click }, this.pair.map(crop), html("b", {}, form.number));
  }
}
