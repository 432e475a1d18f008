// The keyboard. A pane has hundreds of links, so Tab stops once in each pane and the arrows do the rest.
// Space, Page Down, Home and End are left to the browser.
const panes = [...document.querySelectorAll(".pane")];
const linksIn = (element) => [...element.querySelectorAll("a:not(.dot)")];

// The link that stands for a row.
const leadOf = (element) => element.querySelector(".open") ?? element.querySelector("a");

// Tab enters a pane where the focus is, or else at what is chosen, or else at the top.
function setTabStops() {
  for (const pane of panes) {
    const chosen = pane.querySelector(".row[aria-current]");
    const old = pane.querySelector('[tabindex="0"]');
    const stop = pane.querySelector(":focus") ?? old ?? (chosen ? leadOf(chosen) : linksIn(pane)[0]);
    if (old) old.tabIndex = -1;
    if (stop) stop.tabIndex = 0;
  }
}

// Left and right go to the next link, and up and down to the next row.
function neighbour(element, key) {
  const forward = key === "ArrowRight" || key === "ArrowDown";
  const pane = element.closest(".pane");
  const byRow = key === "ArrowUp" || key === "ArrowDown";
  const stops = byRow ? [...pane.querySelectorAll(".row")].map(leadOf).filter(Boolean) : linksIn(pane);
  const from = byRow ? element.closest(".row") ?? element : element;
  const side = forward ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
  const beyond = stops.filter((stop) => from.compareDocumentPosition(stop) & side && !(byRow && from.contains(stop)));
  return forward ? beyond[0] : beyond.at(-1);
}

function pressed(event) {
  const { key, target } = event;
  const inSearch = target === $("search");
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (key === "/" && !inSearch) {
    $("search").focus();
    $("search").select();
  } else if (key === "Enter" && inSearch) {
    searchTyped().then(() => linksIn($("main"))[0]?.focus());
  } else if (key === "Escape" && inSearch && target.value) {
    target.value = "";
    searchTyped();
  } else if (key === "Escape" && state.in) {
    go(amended(NO_CHOICE));
  } else if (key.startsWith("Arrow") && !event.shiftKey && target.closest(".pane")) {
    // In an article's text, up and down scroll.
    const scrolls = target.closest(".text") && (key === "ArrowUp" || key === "ArrowDown");
    const next = !scrolls && neighbour(target, key);
    if (!next) return;
    next.focus();
  } else {
    return;
  }
  event.preventDefault();
}

document.addEventListener("keydown", pressed);
document.addEventListener("focusin", setTabStops);
