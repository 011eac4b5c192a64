// The address holds the state, as #TAB?page=NAME&other=NAME&layer=ink&zoom=2. Names outlast a change of the collection.
function address(tab, page, other) {
  const names = Object.entries({ page, other }).filter(([, index]) => index !== undefined);
  const query = new URLSearchParams(names.map(([key, index]) => [key, data.pages[index].name]));
  return `#${tab}${names.length ? "?" : ""}${query}`;
}

function addressed() {
  const [tab, query] = location.hash.slice(1).split("?");
  return [tab, new URLSearchParams(query)];
}

// One name can stand on both sides of `identify`, so the caller says where to look.
function pageNamed(name, among) {
  const found = among.find(index => data.pages[index].name === name);
  if (name === null || found !== undefined) return found;
  fill(byId("lost"), "This link is to ", typed(name), ", which this report doesn't show.").hidden = false;
}

function keepViewInAddress() {
  const [tab, query] = addressed();
  for (const [key, value] of Object.entries(viewSettings())) query.set(key, value);
  history.replaceState(null, "", `#${tab || "pages"}?${query}`);
}
