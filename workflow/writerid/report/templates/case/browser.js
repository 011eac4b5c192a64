// Tabs, and the list of pages that can be searched. The address holds the state, as #pages/PAGE/OTHER, so Back works.
const caseOf = new Map(data.cases.map(each => [each.page, each]));

function card(page, href, chosen, heading, ...lines) {
  const attributes = { class: "card", href, "aria-current": chosen ? "true" : null };
  return html("a", attributes, snippet(page), html("strong", {}, heading), html("small", {}, ...lines));
}

// `badge(case)` labels a page in the list, `show(case, other)` draws it, and `tabs` draws any further tabs.
function browse({ badge, show, tabs = {} }) {
  const matching = finder(data.cases, each => `${searchable(data.pages[each.page])} ${badge(each)?.textContent ?? ""}`);
  let current;

  function entry(each) {
    const attributes = { href: `#pages/${each.page}`, "aria-current": each === current ? "true" : null };
    return html("a", attributes, shortened(data.pages[each.page].name), badge(each));
  }

  function list() {
    const found = matching(byId("find").value);
    byId("found").textContent = found.length ? counted(found.length, "page") : "No page found";
    fillGradually(byId("list"), found, entry, 200, 1000);
  }

  function showPages(page, other) {
    current = caseOf.get(page) ?? current ?? data.cases[0];
    if (!current) return;
    byId("list").querySelector("[aria-current]")?.removeAttribute("aria-current");
    byId("list").querySelector(`[href="#pages/${current.page}"]`)?.setAttribute("aria-current", "true");
    show(current, other in data.pages ? other : current.candidates[0]?.pages[0]);
  }

  function route() {
    const [wanted, ...numbers] = location.hash.slice(1).split("/");
    const sections = [...document.querySelectorAll("[data-tab]")];
    const { tab } = (sections.find(section => section.dataset.tab === wanted) ?? sections[0]).dataset;
    for (const section of sections) section.hidden = section.dataset.tab !== tab;
    for (const link of document.querySelectorAll(".tabs a")) link.ariaCurrent = link.hash === `#${tab}` ? "page" : null;
    ({ pages: showPages, ...tabs })[tab]?.(...numbers.map(Number));
  }

  byId("find").oninput = list;
  byId("find").onkeydown = event => event.key === "Enter" && byId("list").querySelector("a")?.click();
  onhashchange = route;
  list();
  route();
}
