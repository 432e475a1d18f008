// Scrolling and focus. The reader's place is no choice, so it is kept with the entry in the browser's
// history, and not in the address.

// Drawing makes all links anew, so the focused one is known by its position in its pane.
function place(focused = document.activeElement) {
  const pane = focused.closest(".pane");
  const position = pane && linksIn(pane).indexOf(focused);
  return { top: scrollY, sourcesTop: $("sources").scrollTop, pane: pane?.id, position };
}

function rememberPlace() {
  if ($("main").ariaBusy !== "true") history.replaceState(place(), "");
}

function returnTo({ top, sourcesTop, pane, position }) {
  scrollTo(0, top);
  $("sources").scrollTop = sourcesTop;
  focus(linkAt({ pane, position }) ?? chosenIn($("main")));
}

const linkAt = ({ pane, position }) => (pane ? linksIn($(pane))[position] : null);
const chosenIn = (pane) => pane.querySelector(".row[aria-current], .target");

// Focuses a link, a row's link or the target; failing those, the heading.
function focus(element) {
  let focused = element ?? $("main").querySelector("h1");
  if (focused.matches(".row")) focused = leadOf(focused);
  else if (focused.matches(".target") && focused.childNodes.length === 1) focused = leadOf(focused) ?? focused;
  if (!focused.hasAttribute("tabindex")) focused.tabIndex = -1;
  focused.focus({ preventScroll: true });
}

// Scrolls what is chosen into full view, unless it is there. The style sheet's scroll-padding says
// how much of a pane is covered by bars.
function reveal() {
  for (const [pane, scroller] of [[$("main"), document.documentElement], [$("sources"), $("sources")]]) {
    const chosen = chosenIn(pane);
    if (!chosen) continue;
    const style = getComputedStyle(scroller);
    const frameTop = scroller === pane ? pane.getBoundingClientRect().top : 0;
    const top = frameTop + parseFloat(style.scrollPaddingTop);
    const bottom = frameTop + scroller.clientHeight - parseFloat(style.scrollPaddingBottom);
    const box = chosen.getBoundingClientRect();
    if (box.top >= top && box.bottom <= bottom) continue;
    scroller.scrollTop += box.top - top - Math.max(bottom - top - box.height, 0) / 2;
  }
}

let scrolling;
document.addEventListener("scroll", () => {
  clearTimeout(scrolling);
  scrolling = setTimeout(rememberPlace, 100);
}, { capture: true });
history.scrollRestoration = "manual";
