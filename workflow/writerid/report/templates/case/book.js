// The collection from its first page to its last: a strip of its hands, and the runs in one hand.
function bar(page) {
  const { name, passages, letters } = data.pages[page];
  const parts = passages.length ? passages : [{ hand: 0, letters: letters || 1 }];
  const part = ({ hand, letters }) => html("i", { style: `flex: ${letters}; background: ${groupColour(data.groups[page][hand])}` });
  const title = `${name}: ${data.groups[page].map(titleOf).join(", ")}`;
  return html("a", { href: address("pages", page), title, tabindex: -1 }, parts.map(part));
}

function bookTab() {
  if (byId("strip").firstChild) return;
  const runs = [];
  for (const page of shownPages) runs.length && data.groups[page][0] === data.groups[runs.at(-1)[0]][0] ? runs.at(-1).push(page) : runs.push([page]);
  for (const pages of runs) byId("strip").append(...pages.map(bar));
  const link = page => html("a", { href: address("pages", page) }, typed(data.pages[page].name));
  const row = pages =>
    html("p", {}, groupBadge(pages.slice(0, 1), "a"), " ", link(pages[0]), pages.length > 1 && [" to ", link(pages.at(-1))], html("small", {}, `, ${counted(pages.length, "page")}`));
  fillGradually(byId("runs"), runs, row, 100, 500);
}
