// What the reader has settled, as the sheet for `--confirmed`: a hand for each page, by its name.
const confirmed = new Map(data.confirmed);
const refreshers = new Map(); // for each control on show, what brings it up to date
let unsaved = false;

const nameOf = page => data.pages[page].name;
const pageOf = new Map(shownPages.map(page => [nameOf(page), page]));
// A copy goes wherever its original does, so the sheet names only that.
const isCopy = page => data.groups?.[pageOf.get(data.pages[page].duplicateOf)]?.[0] === data.groups[page][0];
for (const page of shownPages.filter(page => confirmed.has(nameOf(page)) && isCopy(page))) {
  confirmed.set(data.pages[page].duplicateOf, confirmed.get(nameOf(page)));
  confirmed.delete(nameOf(page));
}
const mainPages = group => members.get(group).flatMap(([page, hand]) => (hand || isCopy(page) ? [] : nameOf(page)));
const keptPages = group => mainPages(group).filter(name => !isApart(name));
// A page that is set apart becomes a hand of its own, under its own name.
const isApart = name => confirmed.get(name) === name;
const handOf = group => keptPages(group).map(name => confirmed.get(name)).find(Boolean);

function settle(change) {
  change();
  unsaved = true;
  byId("unsaved").textContent = `${counted(confirmed.size, "page")} settled, not yet saved.`;
  for (const [element, refresh] of refreshers) element.isConnected ? refresh() : refreshers.delete(element);
}

// Pages that were set apart stay so, unless all were.
function accept(group, hand = handOf(group) ?? group) {
  for (const name of keptPages(group).length ? keptPages(group) : mainPages(group)) confirmed.set(name, hand);
}

// Groups that were joined stay so under the new name.
function rename(group, hand) {
  const before = handOf(group);
  for (const [name, old] of confirmed) if (old === before) confirmed.set(name, hand);
  accept(group, hand);
}

function refreshing(element, refresh) {
  refreshers.set(element, refresh);
  refresh();
  return element;
}

function pageCorrection(group, page) {
  const name = nameOf(page);
  const click = () => settle(() => {
    const apart = isApart(name);
    confirmed.set(name, apart ? (handOf(group) ?? group) : name);
    if (keptPages(group).length) accept(group);
  });
  const button = html("button", { type: "button", class: "apart", click }, "Not this hand");
  return refreshing(button, () => (button.ariaPressed = isApart(name)));
}

function groupCorrections(group) {
  if (!mainPages(group).length) return null;
  const state = html("small", { "aria-live": "polite" });
  const button = (text, change) => html("button", { type: "button", click: () => settle(change) }, text);

  // A field is emptied once it has been taken, or the same text would not count again.
  function field(label, take) {
    const change = ({ target }) => (take(target, target.value.trim()), target.validity.valid && (target.value = ""));
    return html("input", { type: "text", placeholder: label, "aria-label": label, change });
  }

  function join(input, wanted) {
    const other = members.has(wanted) ? wanted : groupNames.find(each => handOf(each) === wanted);
    input.setCustomValidity(!wanted || (other && mainPages(other).length) ? "" : "Give the number or the name of a group of pages.");
    if (input.reportValidity() && wanted) settle(() => (accept(other), accept(group, handOf(other))));
  }

  const controls = [
    button("Accept", () => accept(group)),
    !isLone(group) && button("Reject", () => mainPages(group).forEach(name => confirmed.set(name, name))),
    button("Undo", () => mainPages(group).forEach(name => confirmed.delete(name))),
    field("Name", (_, name) => name && settle(() => rename(group, name))),
    field("Join to", join),
  ];
  return refreshing(html("p", { class: "settle" }, controls, state), () => {
    const hand = handOf(group);
    const open = mainPages(group).filter(name => !confirmed.has(name)).length;
    fill(state, hand ? ["Accepted as ", typed(hand), open > 0 && `, but for ${counted(open, "new page")}`] : !open && "Set apart");
  });
}

function saveSheet() {
  // As in the tables, an apostrophe keeps a spreadsheet from running a name.
  const cell = text => `"${text.replace(/^[=+\-@]/, "'$&").replaceAll('"', '""')}"`;
  const lines = [["page", "hand"], ...confirmed].map(row => `${row.map(cell)}\r\n`);
  const href = URL.createObjectURL(new Blob(["\ufeff", ...lines], { type: "text/csv" }));
  html("a", { href, download: "confirmed.csv" }).click();
  unsaved = false;
  byId("unsaved").textContent = `Saved ${counted(confirmed.size, "page")}.`;
}

byId("save")?.addEventListener("click", saveSheet);
addEventListener("beforeunload", event => unsaved && event.preventDefault());
