const VERDICTS = { none: "none of these", inconclusive: "inconclusive" };

function verdictBadge({ verdict, writer }) {
  return html("span", { class: `badge ${verdict}` }, VERDICTS[verdict] ?? typed(writer));
}

function showWriters({ page, candidates, verdict, writer, reason }, other) {
  const writerOf = ({ pages }) => data.pages[pages[0]].writer;
  const chosen = candidates.find(({ pages }) => pages.includes(other)) ?? candidates[0];
  other = chosen.pages.includes(other) ? other : chosen.pages[0];

  const outcome = { named: ["points to ", typed(writer)], none: ["points to none of these writers"] }[verdict];
  const heading = html("h2", {}, typed(data.pages[page].name), outcome ? [" ", ...outcome] : ": inconclusive");
  const because = reason && html("p", {}, reason[0].toUpperCase() + reason.slice(1));
  fill(byId("finding"), html("div", { class: `verdict ${verdict}` }, heading, because));

  const cards = candidates.map((each, rank) =>
    card(
      [each.pages[0]],
      address("pages", page, each.pages[0]),
      each === chosen,
      [`${rank + 1}.`, shortened(writerOf(each))],
      ratioOrNone(each.ratio),
      ` · score ${each.score.toFixed(3)}`,
    ),
  );
  fill(byId("candidates"), cards);

  compare([[page, other]], ["Questioned", "Known"]);
  if (chosen.pages.length > 1) {
    const options = chosen.pages.map(each => html("option", { value: each, selected: each === other ? "" : null }, data.pages[each].name));
    const change = ({ target }) => (location.hash = address("pages", page, target.value));
    panes[1].element.querySelector("h3 bdi").replaceWith(html("select", { "aria-label": "This writer's pages", "data-focus": "pages", change }, options));
  }
  const chart = chosen.ratio ? ratioScale(chosen.ratio) : html("p", {}, "There is no ratio, so this writer is neither supported nor ruled out.");
  fill(byId("ratio"), html("h3", {}, "This page against all of ", typed(writerOf(chosen)), "'s pages"), chart);
}

browse({ badge: verdictBadge, show: showWriters });
