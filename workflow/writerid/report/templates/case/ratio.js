// Where a ratio lies among the calibration pairs, whose log10 ratios are given as evenly spaced quantiles.
function ratioText(log10) {
  const towardsOne = { maximumSignificantDigits: 2, roundingMode: "trunc" };
  const times = (10 ** Math.abs(log10) + 1e-6).toLocaleString("en", towardsOne);
  return log10 < 0 && times !== "1" ? `1/${times}` : times;
}

// A ratio at one of the calibration's bounds may really lie beyond it.
function statedRatio(log10) {
  const [low, high] = calibration.bounds;
  return (log10 >= high - 0.001 ? "at least " : log10 <= low + 0.001 ? "at most " : "") + ratioText(log10);
}

const ratioOrNone = log10 => (log10 ? `ratio ${statedRatio(log10)}` : "no ratio");

function shareText(quantiles, isCounted) {
  const percent = (100 * quantiles.filter(isCounted).length) / quantiles.length;
  return percent < 1 ? "under 1%" : percent > 99 ? "over 99%" : `about ${Math.round(percent)}%`;
}

// A ratio of exactly 1 stands for evidence that can't be trusted, and gets no mark.
function ratioScale(log10) {
  const { same, different, decisive } = calibration;
  if (!same.some(Boolean)) return html("p", {}, "This model is not calibrated, so it gives no likelihood ratios.");
  const all = [...same, ...different, log10, -2 * decisive, 2 * decisive];
  const [low, high, step] = [Math.floor(Math.min(...all)) - 0.5, Math.ceil(Math.max(...all)) + 0.5, 0.25];
  const x = value => (640 * (value - low)) / (high - low);
  const text = (at, y, words, more = {}) => svg("text", { x: at, y, ...more }, words);

  function row(quantiles, kind, base) {
    const counts = Map.groupBy(quantiles, value => Math.round(value / step));
    const tallest = Math.max(...[...counts.values()].map(values => values.length));
    const bars = [...counts].map(([bin, { length }]) => {
      const height = 52 * Math.sqrt(length / tallest);
      return svg("rect", { x: x((bin - 0.45) * step), width: x(0.9 * step) - x(0), y: base - height, height });
    });
    return svg("g", { class: kind }, bars, svg("line", { x2: 640, y1: base, y2: base }));
  }

  const powers = Array.from({ length: high - low }, (_, n) => low + 0.5 + n).filter(power => high - low < 10 || power % 2 === 0);
  const drawing = svg(
    "svg",
    { viewBox: "0 0 640 222", role: "img", "aria-label": "Likelihood ratios of same-writer and different-writer pairs" },
    svg("rect", { class: "band", x: x(-decisive), width: x(decisive) - x(-decisive), y: 22, height: 158 }),
    row(same, "same", 98),
    row(different, "different", 180),
    powers.map(power => text(x(power), 197, ratioText(power))),
    text(0, 217, "← supports two writers", { "text-anchor": "start" }),
    text(x(0), 217, "inconclusive"),
    text(640, 217, "supports one writer →", { "text-anchor": "end" }),
    log10 !== 0 &&
      svg(
        "g",
        { class: "mark" },
        svg("line", { x1: x(log10), x2: x(log10), y1: 19, y2: 184 }),
        text(Math.min(Math.max(x(log10), 90), 550), 13, `this case: ${statedRatio(log10)}`),
      ),
    text(0, 40, "pairs by one writer", { class: "same", "text-anchor": "start" }),
    text(640, 122, "pairs by two writers", { class: "different", "text-anchor": "end" }),
  );
  const reaches = value => (log10 > 0 ? value >= log10 - 0.002 : value <= log10 + 0.002);
  const reading = log10
    ? `A ratio this ${log10 > 0 ? "high" : "low"} was reached by ${shareText(same, reaches)} of the pairs by one writer, ` +
      `and by ${shareText(different, reaches)} of the pairs by two.`
    : "This comparison gave no ratio that can be trusted, so it is not marked.";
  const caption =
    `${reading} The bars show the middle 99% of the reference population's pairs, with heights on a square-root scale. ` +
    "A ratio is limited to what that many pairs can support, so they may pile up at the ends.";
  return html("figure", { class: "ratio" }, drawing, html("figcaption", {}, caption));
}
