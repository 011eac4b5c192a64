// Tabs, and the list of pages that can be searched.
const caseOf = new Map(data.cases.map(each => [each.page, each]));
const shownPages = Object.keys(data.pages).map(Number);

function card([page, hand], href, chosen, heading, ...lines) {
  const attributes = { class: "card", href, "data-focus": href, "aria-current": chosen ? "true" : null };
  return html("a", attributes, snippet(data.pages[page], hand), html("strong", {}, heading), html("small", {}, ...lines));
}

// A page's matches as cards, each with a `remark`, and the page beside one of them.
function showCandidates({ page, candidates }, other, role, remark) {
  const cards = candidates.map((each, rank) => {
    const [[match], heading] = [each.pages, [`${rank + 1}.`, shortened(data.pages[each.pages[0]].name)]];
    return card([match, each.hands[1]], address("pages", page, match), match === other, heading, `score ${each.score.toFixed(3)} `, remark(each));
  });
  fill(byId("candidates"), cards);
  const rank = candidates.findIndex(({ pages }) => pages[0] === other);
  compare([[page, other, candidates[rank]?.hands]], [role, rank < 0 ? "Other page" : `Match ${rank + 1}`]);
}

// `badge(case)` labels a page in the list, `show(case, other)` draws it, and `tabs` draws any further tabs.
function browse({ badge, show, tabs = {} }) {
  const matching = finder(data.cases, each => `${searchable(data.pages[each.page])} ${badge(each)?.textContent ?? ""}`);
  let current;

  function entry(each) {
    const attributes = { href: address("pages", each.page), "data-page": each.page, "aria-current": each === current ? "true" : null };
    return html("a", attributes, shortened(data.pages[each.page].name), badge(each));
  }

  function list() {
    const found = matching(byId("find").value);
    byId("found").textContent = found.length ? counted(found.length, "page") : "No page found";
    fillGradually(byId("list"), found, entry, found.indexOf(current) + 200, 1000);
  }

  function markInList() {
    const link = () => byId("list").querySelector(`[data-page="${current.page}"]`);
    byId("list").querySelector("[aria-current]")?.removeAttribute("aria-current");
    if (!link()) list();
    if (!link()) return;
    link().ariaCurrent = "true";
    const [own, around] = [link(), byId("list")].map(element => element.getBoundingClientRect());
    if (own.top < around.top || own.bottom > Math.min(around.bottom, innerHeight)) byId("list").scrollTop += own.top - around.top;
  }

  function showPages(query) {
    current = caseOf.get(pageNamed(query.get("page"), [...caseOf.keys()])) ?? current ?? data.cases[0];
    if (!current) return;
    markInList();
    const theirs = current.candidates.flatMap(({ pages }) => pages);
    useViewSettings(query);
    show(current, pageNamed(query.get("other"), [...theirs, ...shownPages]) ?? theirs[0]);
    keepViewInAddress();
  }

  const left = new Map(); // for each address, where the reader was
  let [here, last] = [];
  addEventListener("focusin", ({ target }) => target.closest("[data-tab]") && (last = target));

  function route() {
    const [wanted, query] = addressed();
    const sections = [...document.querySelectorAll("[data-tab]")];
    const { tab } = (sections.find(section => section.dataset.tab === wanted) ?? sections[0]).dataset;
    const before = sections.find(section => !section.hidden)?.dataset.tab;
    left.set(here, [scrollY, last]);
    here = location.hash;
    byId("lost").hidden = true;
    for (const section of sections) section.hidden = section.dataset.tab !== tab;
    for (const link of document.querySelectorAll(".tabs a")) link.ariaCurrent = link.hash === `#${tab}` ? "page" : null;
    keepingFocus(() => ({ pages: showPages, ...tabs })[tab]?.(query));
    if (tab === before) return;
    const [top, element] = left.get(here) ?? [0];
    element?.focus();
    scrollTo({ top });
  }

  byId("find").oninput = list;
  byId("find").addEventListener("keydown", ({ key }) => key === "Enter" && byId("list").querySelector("a")?.click());
  for (const type of ["change", "click"]) controls.addEventListener(type, keepViewInAddress);
  history.scrollRestoration = "manual";
  onhashchange = route;
  list();
  route();
}

// A redraw replaces the control that was used, and the keyboard would start again from the top.
function keepingFocus(redraw) {
  const key = document.activeElement.dataset.focus;
  redraw();
  if (key) document.querySelector(`[data-focus="${key}"]`)?.focus({ preventScroll: true });
}
