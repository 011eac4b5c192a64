const members = new Map();
data.groups?.forEach((group, page) => members.get(group)?.push(page) ?? members.set(group, [page]));
const isLone = group => members.get(group).length === 1;

function groupBadge(page, tag = "span") {
  const group = data.groups?.[page];
  if (!group) return null;
  const attributes = { class: "badge", style: `--tint: ${groupColour(group)}`, href: tag === "a" ? address("groups", page) : null };
  return html(tag, attributes, isLone(group) ? "lone" : `group ${group}`);
}

// Links to the items on either side of one.
function steps(noun, items, item, hrefOf) {
  const at = items.indexOf(item);
  const step = (by, text) => at + by in items && html("a", { href: hrefOf(items[at + by]), "data-focus": `${noun} ${by}` }, text);
  const where = html("span", {}, `${noun} ${at + 1} of ${items.length.toLocaleString("en")}`);
  return items.length > 1 && html("span", { class: "steps" }, step(-1, "Previous"), where, step(1, "Next"));
}

function showMatches({ page, candidates }, other) {
  const together = match => data.groups && data.groups[match] === data.groups[page];
  const cards = candidates.map(({ pages: [match], score }, rank) =>
    card(
      data.pages[match],
      address("pages", page, match),
      match === other,
      [`${rank + 1}.`, shortened(data.pages[match].name)],
      `score ${score.toFixed(3)} `,
      together(match) && html("b", { class: "good" }, "same group"),
    ),
  );
  const along = data.groups && steps("page", members.get(data.groups[page]), page, each => address("pages", each));
  const heading = html("h2", {}, "Closest to ", typed(data.pages[page].name), " ", groupBadge(page, "a"), along);
  fill(byId("finding"), heading, !cards.length && html("p", {}, "There is no other page to compare it with."));
  fill(byId("candidates"), cards);
  const rank = candidates.findIndex(({ pages }) => pages[0] === other) + 1;
  compare([[page, other]], ["Page", rank ? `Match ${rank}` : "Other page"]);
}

// The pages that were asked for are marked, and come first.
function groupRow(pages, sought) {
  const writers = [...new Set(pages.map(page => data.pages[page].writer).filter(Boolean))];
  const labels = writers.slice(0, 4).flatMap((writer, n) => [n ? ", " : ", labelled ", typed(writer)]);
  const about = html("small", {}, counted(pages.length, "page"), labels, writers.length > 4 && " and others");
  const tile = page => card(data.pages[page], address("pages", page), sought.has(page), shortened(data.pages[page].name));
  const tiles = fillGradually(html("div", { class: "tiles" }), pages.toSorted((a, b) => sought.has(b) - sought.has(a)), tile, 6, 60);
  return html("article", { class: "group" }, html("h3", {}, groupBadge(pages[0], "a"), " ", about), tiles);
}

function groupsTab() {
  const groups = [...members.keys()].sort((a, b) => a - b);
  const matching = finder(shownPages, page => searchable(data.pages[page]));
  const search = byId("find-group");
  let drawn;

  function list(pages) {
    const [everything, sought] = [pages === shownPages, new Set(pages === shownPages ? [] : pages)];
    const shown = everything ? groups : [...new Set(pages.map(page => data.groups[page]))].sort((a, b) => a - b);
    drawMap(new Set(shown));
    fillGradually(byId("group-list"), shown, group => groupRow(members.get(group), sought), 16, 40);
    const along = shown.length === 1 && steps("group", groups, shown[0], group => address("groups", members.get(group)[0]));
    const all = !everything && html("button", { type: "button", click: showAll }, "Show all groups");
    fill(byId("group-steps"), !shown.length && "No page found", along, all);
  }

  function showAll() {
    location.hash = drawn = "#groups";
    search.value = "";
    search.focus();
    list(shownPages);
  }

  search.oninput = () => list(matching(search.value));
  return query => {
    const page = pageNamed(query.get("page"), shownPages);
    // Back from a page, the list is as it was left.
    if (drawn !== (drawn = address("groups", page))) list(page === undefined ? matching(search.value) : [page]);
  };
}

for (const link of document.querySelectorAll("[data-pair]")) link.href = address("pages", ...link.dataset.pair.split(" "));
browse({ badge: ({ page }) => groupBadge(page), show: showMatches, tabs: data.groups && { groups: groupsTab() } });
