// The address holds the view, so that Back, a reload or a link that was sent all return to it.

/** Each has state() and restore(state). They are restored in the order in which they first came. */
const parts = new Map();
/** The id of the element that the reader last used or went to. */
let spot = "";

function stateOfParts() {
  const query = new URLSearchParams();
  for (const [name, part] of parts)
    for (const [key, value] of Object.entries(part.state()))
      if (isGiven(value)) query.set(`${name}.${key}`, value);
  return query.toString();
}

const address = () => `#${[stateOfParts(), spot && `at=${spot}`].filter(Boolean).join("&")}`;

/** Bring a part of the page into view and give it the keyboard. */
function goTo(node) {
  spot = node.id;
  if (!node.hasAttribute("tabindex")) node.tabIndex = -1;
  node.focus({ preventScroll: true });
  node.scrollIntoView();
}

/** Do what leads the reader elsewhere, so that Back undoes it. */
function visit(action) {
  const before = address(),
    y = scrollY;
  action();
  if (address() === before && scrollY === y) return;
  history.replaceState({ y }, "", before);
  history.pushState({ y: scrollY }, "", address());
}

const link = (action, ...children) => button("link", () => visit(action), children);

function restoreView() {
  const hash = location.hash.slice(1),
    query = [...new URLSearchParams(hash.includes("=") ? hash : `at=${hash}`)];
  const stateOf = (prefix) =>
    Object.fromEntries(
      query
        .filter(([key]) => key.startsWith(prefix))
        .map(([key, value]) => [key.slice(prefix.length), value]),
    );
  for (const [name, part] of parts) part.restore(stateOf(`${name}.`));
  const node = byId(stateOf("").at);
  spot = "";
  if (node) goTo(node);
  if (history.state) scrollTo(0, history.state.y);
}

function keepViewInAddress() {
  history.scrollRestoration = "manual";
  if (location.hash || history.state) restoreView();
  addEventListener("popstate", restoreView);

  // Browsers refuse more than about three changes of the address a second, for long.
  const MOST_IN_A_ROW = 20;
  let allowed = MOST_IN_A_ROW,
    isBehind = false;
  const write = () => {
    isBehind = !allowed;
    if (isBehind) return;
    allowed--;
    history.replaceState({ y: scrollY }, "", address());
  };
  setInterval(() => {
    allowed = Math.min(allowed + 1, MOST_IN_A_ROW);
    if (isBehind) write();
  }, 500);
  addEventListener("scrollend", write);

  for (const type of ["input", "change", "click", "keydown"])
    addEventListener(type, (event) => {
      if (address() === (location.hash || "#")) return;
      spot = event.composedPath().find((node) => node.id)?.id ?? spot;
      write();
    });
  for (const anchor of document.querySelectorAll('a[href^="#"]'))
    anchor.onclick = (event) => {
      event.preventDefault();
      visit(() => goTo(byId(anchor.hash.slice(1))));
    };
}
