const byId = id => document.getElementById(id);
const data = JSON.parse(byId("exhibits").textContent);

// Strings among the children become text nodes, so a page's name is never read as markup.
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== null) element.setAttribute(name, value);
  }
  return fill(element, ...children);
}

function fill(element, ...children) {
  element.replaceChildren(...children.flat().filter(child => child || child === 0));
  return element;
}

const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const typed = text => html("bdi", { title: text }, text);
const shortened = text => html("span", { class: "shortened" }, typed(text));
const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

// Only the first items are drawn, so a long list opens at once.
function fillGradually(element, items, draw, first, step = first) {
  let drawn = 0;
  const more = html("button", { type: "button", class: "more", click: () => extend(step) });
  function extend(count) {
    more.before(...items.slice(drawn, (drawn += count)).map(draw));
    more.textContent = `Show more (${(items.length - drawn).toLocaleString("en")} left)`;
    if (drawn >= items.length) more.remove();
  }
  fill(element, more);
  extend(first);
  return element;
}

// Case and accents are ignored, and so is whether an accent is stored apart from its letter.
const folded = text => text.toUpperCase().normalize("NFKD").replace(/\p{M}/gu, "");

function finder(items, textOf) {
  let texts;
  return query => {
    const words = folded(query).split(/\s+/).filter(Boolean);
    if (!words.length) return items;
    texts ??= items.map(item => folded(textOf(item)));
    return items.filter((_, index) => words.every(word => texts[index].includes(word)));
  };
}

const searchable = page => [page.name, page.writer, ...page.columns.map(([, cell]) => cell)].join(" ");
