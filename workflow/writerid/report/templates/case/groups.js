// Each group's hands, as [page, hand]. A page belongs to the group of its main hand, which is hand 0.
const members = new Map();
data.groups?.forEach((own, page) => own.forEach((group, hand) => members.get(group)?.push([page, hand]) ?? members.set(group, [[page, hand]])));
const groupNames = [...members.keys()].sort(new Intl.Collator("en", { numeric: true }).compare);
const isNumber = group => /^[1-9]\d{0,8}$/.test(group);
const isLone = group => members.get(group).length === 1;
const titleOf = group => (!isNumber(group) ? group : isLone(group) ? `lone ${group}` : `group ${group}`);
const pagesOf = group => [...new Set(members.get(group).map(([page]) => page))];

function groupColour(group) {
  const number = isNumber(group) ? Number(group) : [...group].reduce((sum, letter) => (31 * sum + letter.codePointAt(0)) % 9973, 0);
  return isLone(group) ? "#a9b1bd" : `hsl(${(number * 137.5) % 360} 58% ${[44, 56, 66][number % 3]}%)`;
}

function groupAddress(page, hand = 0) {
  return address("groups", page) + (hand ? `&hand=${hand + 1}` : "");
}

function groupBadge([page, hand = 0], tag = "span") {
  const group = data.groups?.[page][hand];
  const attributes = group && { class: "badge", style: `--tint: ${groupColour(group)}`, href: tag === "a" ? groupAddress(page, hand) : null };
  return group && html(tag, attributes, titleOf(group));
}

if (data.groups) {
  handOn = (page, hand) => {
    const group = data.groups[page][hand];
    return { name: titleOf(group), colour: isLone(group) ? HAND_COLOURS[hand] : groupColour(group) };
  };
}

// Links to the items on either side of one.
function steps(noun, items, item, hrefOf) {
  const at = items.indexOf(item);
  const step = (by, text) => at + by in items && html("a", { href: hrefOf(items[at + by]), "data-focus": `${noun} ${by}` }, text);
  const where = html("span", {}, `${noun} ${at + 1} of ${items.length.toLocaleString("en")}`);
  return items.length > 1 && html("span", { class: "steps" }, step(-1, "Previous"), where, step(1, "Next"));
}

function confidenceOf(hands) {
  const least = hands.reduce((low, [page, hand]) => Math.min(low, data.confidences[page][hand] ?? 1), 1);
  const [word, kind] = least >= 0.7 ? ["firm", "good"] : least >= 0.5 ? ["fair", "muted"] : ["weak", "bad"];
  return html("span", { class: kind }, `${word}, ${least.toFixed(2)}`);
}

// The pages that were asked for are marked, and come first.
function groupRow(group, sought) {
  const [hands, several] = [members.get(group), !isLone(group)];
  const writers = [...new Set(hands.map(([page, hand]) => !hand && data.pages[page].writer).filter(Boolean))];
  const labels = writers.slice(0, 4).flatMap((writer, n) => [n ? ", " : ", labelled ", typed(writer)]);
  const about = html("small", {}, counted(pagesOf(group).length, "page"), labels, writers.length > 4 && " and others", several && [" · ", confidenceOf(hands)]);
  const tile = ([page, hand]) => {
    const remarks = [several && confidenceOf([[page, hand]]), hand > 0 && " · a passage", isCopy(page) && " · a copy"];
    const link = card([page, hand], address("pages", page), sought.has(page), shortened(data.pages[page].name), ...remarks);
    return html("div", {}, link, !hand && several && !isCopy(page) && pageCorrection(group, page));
  };
  const tiles = fillGradually(html("div", { class: "tiles" }), hands.toSorted(([a], [b]) => sought.has(b) - sought.has(a)), tile, 6, 60);
  return html("article", { class: "group" }, html("h3", {}, groupBadge(hands[0], "a"), " ", about), tiles, groupCorrections(group));
}

function groupsTab() {
  const matching = finder(shownPages, page => searchable(data.pages[page]));
  const search = byId("find-group");
  let drawn;

  function list(pages, hand) {
    const [everything, sought] = [pages === shownPages, new Set(pages === shownPages ? [] : pages)];
    const theirs = new Set(pages.flatMap(page => data.groups[page][hand] ?? data.groups[page]));
    const shown = groupNames.filter(group => theirs.has(group)).sort((a, b) => isLone(a) - isLone(b));
    drawMap(theirs);
    fillGradually(byId("group-list"), shown, group => groupRow(group, sought), 16, 40);
    const along = shown.length === 1 && steps("group", groupNames, shown[0], group => groupAddress(...members.get(group)[0]));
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
    const [page, hand] = [pageNamed(query.get("page"), shownPages), (query.get("hand") ?? 1) - 1];
    // Back from a page, the list is as it was left.
    if (drawn !== (drawn = groupAddress(page, hand))) page === undefined ? list(matching(search.value)) : list([page], hand);
  };
}
