// Matrices whose cells lead somewhere.

const ARROWS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };

/** Hundreds of buttons make one stop for Tab, and the arrow keys go to the nearest in their direction. */
function withArrowKeys(table) {
  const buttons = [...table.querySelectorAll("button")];
  const stopAt = (wanted) => buttons.forEach((each) => (each.tabIndex = each === wanted ? 0 : -1));
  const placeOf = (each) => [each.closest("tr").rowIndex, each.closest("td, th").cellIndex];
  stopAt(table.tBodies[0].querySelector("button"));
  table.addEventListener("focusin", ({ target }) => stopAt(target));
  table.onkeydown = (event) => {
    if (!ARROWS[event.key]) return;
    event.preventDefault();
    const [down, right] = ARROWS[event.key],
      [row, column] = placeOf(event.target);
    const distance = (each) => {
      const [y, x] = [placeOf(each)[0] - row, placeOf(each)[1] - column];
      const ahead = y * down + x * right,
        aside = Math.abs(y * right + x * down);
      return ahead <= 0 ? Infinity : down ? 1000 * ahead + aside : ahead + 1000 * aside;
    };
    const nearest = buttons.reduce(
      (best, each) => (distance(each) < distance(best) ? each : best),
      event.target,
    );
    nearest.focus();
  };
  return table;
}

/** Make the figures of a matrix from the template lead to `open(row's name, column's name)`. */
function linkMatrix(id, [down, across], open) {
  const table = byId(id).querySelector(".matrix");
  for (const cell of table.tBodies[0].querySelectorAll("td[class]")) {
    const names = [down[cell.parentNode.sectionRowIndex], across[cell.cellIndex - 1]];
    const action = () => visit(() => open(...names));
    fill(
      cell,
      html("button", { type: "button", onclick: action, title: names.join(" · ") }, cell.textContent),
    );
  }
  withArrowKeys(table);
}
