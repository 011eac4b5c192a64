function showMatches(query, other) {
  const { page, candidates } = query;
  const together = ({ pages: [match], hands }) => data.groups && data.groups[match][hands[1]] === data.groups[page][hands[0]];
  const along = data.groups && steps("page", pagesOf(data.groups[page][0]).filter(each => data.groups[each][0] === data.groups[page][0]), page, each => address("pages", each));
  const badges = data.pages[page].hands.flatMap((_, hand) => [" ", groupBadge([page, hand], "a")]);
  const heading = html("h2", {}, "Closest to ", typed(data.pages[page].name), badges, along);
  fill(byId("finding"), heading, !candidates.length && html("p", {}, "There is no other page to compare it with."));
  showCandidates(query, other, "Page", each => together(each) && html("b", { class: "good" }, "same group"));
}

for (const link of document.querySelectorAll("[data-pair]")) link.href = address("pages", ...link.dataset.pair.split(" "));
browse({ badge: ({ page }) => groupBadge([page]), show: showMatches, tabs: data.groups && { groups: groupsTab(), book: bookTab } });
