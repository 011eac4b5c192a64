const members = new Map();
data.groups?.forEach((group, page) => members.get(group)?.push(page) ?? members.set(group, [page]));
const isLone = group => members.get(group).length === 1;

function groupBadge(page, tag = "span") {
  const group = data.groups?.[page];
  if (!group) return null;
  const attributes = { class: "badge", style: `--tint: ${groupColour(group)}`, href: tag === "a" ? `#groups/${group}` : null };
  return html(tag, attributes, isLone(group) ? "lone" : `group ${group}`);
}

function showMatches({ page, candidates }, other) {
  const together = match => data.groups && data.groups[match] === data.groups[page];
  const cards = candidates.map(({ pages: [match], score }, rank) =>
    card(
      data.pages[match],
      `#pages/${page}/${match}`,
      match === other,
      [`${rank + 1}.`, shortened(data.pages[match].name)],
      `score ${score.toFixed(3)} `,
      together(match) && html("b", { class: "good" }, "same group"),
    ),
  );
  const heading = html("h2", {}, "Closest to ", typed(data.pages[page].name), " ", groupBadge(page, "a"));
  fill(byId("finding"), heading, !cards.length && html("p", {}, "There is no other page to compare it with."));
  fill(byId("candidates"), cards);
  const rank = candidates.findIndex(({ pages }) => pages[0] === other) + 1;
  compare([[page, other]], ["Page", rank ? `Match ${rank}` : "Other page"]);
}

function groupRow([group, pages]) {
  const writers = [...new Set(pages.map(page => data.pages[page].writer).filter(Boolean))];
  const labels = writers.slice(0, 4).flatMap((writer, n) => [n ? ", " : ", labelled ", typed(writer)]);
  const about = html("small", {}, counted(pages.length, "page"), labels, writers.length > 4 && " and others");
  const tile = page => card(data.pages[page], `#pages/${page}`, false, shortened(data.pages[page].name));
  const tiles = fillGradually(html("div", { class: "tiles" }), pages, tile, 6, 60);
  return html("article", { class: "group" }, html("h3", {}, groupBadge(pages[0], "a"), " ", about), tiles);
}

function groupsTab() {
  const groups = [...members].sort(([a], [b]) => a - b);
  const matching = finder(groups, ([, pages]) => pages.map(page => searchable(data.pages[page])).join(" "));
  const search = byId("find-group");

  function list(shown) {
    drawMap(new Set(shown.map(([group]) => group)));
    fillGradually(byId("group-list"), shown, groupRow, 16, 40);
    if (!shown.length) byId("group-list").append(html("p", {}, "No page found"));
    if (shown !== groups) byId("group-list").append(html("button", { type: "button", click: showAll }, "Show all groups"));
  }

  function showAll() {
    location.hash = "groups";
    search.value = "";
    list(groups);
  }

  search.oninput = () => list(matching(search.value));
  return group => list(members.has(group) ? [[group, members.get(group)]] : matching(search.value));
}

browse({ badge: ({ page }) => groupBadge(page), show: showMatches, tabs: data.groups && { groups: groupsTab() } });
