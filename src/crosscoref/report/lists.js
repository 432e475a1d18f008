// Lists that grow a page at a time, and take one press of Tab each.
// Users' text only ever enters the page through text nodes.
const ITEMS = "[data-key]";
const lists = [...document.querySelectorAll(".list")];

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

// A line breaks between the parts of a note, rather than within one.
const note = (...parts) => make("span", "quiet", ...parts.filter(Boolean).flatMap((part, n, all) =>
  (n + 1 < all.length ? [make("span", "fact", `${part} ·`), " "] : make("span", "fact", part))));
const tinted = (tag, cluster, text) => make(tag, `${cluster.kind} ${cluster.type ?? ""}`.trim(), text);

// The key finds the item again once its list has been redrawn.
function item(element, key, action) {
  element.dataset.key = key;
  element.tabIndex = -1;
  element.onclick = action;
  return element;
}

const row = (key, action, ...children) => item(make("button", "row", ...children), key, action);
function moreRow(key, action, text) {
  const button = row(key, action, text);
  button.classList.add("more");
  return button;
}

const chosenIn = (list) => list.querySelector(".target") ?? list.querySelector('[data-key][aria-current="true"]');
const itemIn = (list, key) => [...list.querySelectorAll(ITEMS)].find((element) => element.dataset.key === key);

// Draws `size` items, or as many as it takes to include the one at `reach`. `draw` is also given the item before.
function fill(list, items, size, draw, empty, reach = 0) {
  const extend = (from, to) => {
    const drawn = items.slice(from, to).map((each, n) => draw(each, items[from + n - 1]));
    list.append(...drawn);
    if (to < items.length) {
      const more = moreRow("more", () => {
        more.remove();
        const [first] = extend(to, to + size);
        (first.querySelector(ITEMS) ?? first).focus({ preventScroll: true });
        tabStops();
        highlightQuery();
      }, `Show more (${(items.length - to).toLocaleString("en")} left)`);
      list.append(more);
    }
    return drawn;
  };
  if (!items.length && empty) list.append(make("p", "quiet", empty));
  extend(0, Math.max(size, reach + 1));
}

// Tab enters a list where the focus left it, or else at its chosen item.
function tabStops() {
  for (const list of lists) {
    const old = list.querySelector('[tabindex="0"]');
    const stop = list.querySelector(":focus") ?? old ?? chosenIn(list) ?? list.querySelector(ITEMS);
    if (old) old.tabIndex = -1;
    if (stop) stop.tabIndex = 0;
  }
}

// Among mentions, left and right go one at a time, and up and down a document at a time.
function neighbour(element, key) {
  let items = [...element.closest(".list").querySelectorAll(ITEMS)];
  if (key === "Home" || key === "End") return items.at(key === "Home" ? 0 : -1);
  if (key === "ArrowUp" || key === "ArrowDown") {
    const first = (other) => other.closest("article")?.querySelector(ITEMS) ?? other;
    [items, element] = [[...new Set(items.map(first))], first(element)];
  }
  return items[items.indexOf(element) + (key === "ArrowUp" || key === "ArrowLeft" ? -1 : 1)];
}

document.addEventListener("focusin", tabStops);
document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || !target.matches(ITEMS)) return;
  if (key === "Enter" || key === " ") target.click();
  else if (/^(Arrow|Home|End)/.test(key)) neighbour(target, key)?.focus();
  else return;
  event.preventDefault();
});
