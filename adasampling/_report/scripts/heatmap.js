// The best candidates of some sets, and their rank for each.

const MOST_HEATMAP_COLUMNS = 40,
  MOST_HEATMAP_ROWS = 50;
const HEAT = [
  [10, "#08306b"],
  [30, "#1c6bb0"],
  [100, "#539ecd"],
  [300, "#a6cde4"],
  [1000, "#dbe9f6"],
];

function heatmap(page, all) {
  if (!all.length) return aside(`No ${page.setNoun} is shown.`);
  const sets = all.slice(0, MOST_HEATMAP_ROWS),
    each = Math.max(1, Math.floor(MOST_HEATMAP_COLUMNS / sets.length)),
    rows = new Set();
  for (const set of sets) {
    const status = valuesAt(set.columns, "status");
    const fresh = set.rows.filter((row, place) => isCandidate(status[place]) && !rows.has(row));
    for (const row of fresh.slice(0, each)) rows.add(row);
  }
  const leadTo = (action, attributes, ...text) =>
    html("button", { type: "button", onclick: () => visit(action), ...attributes }, text);
  const cell = (set, row) => {
    const place = set.rows.indexOf(row),
      step = place < 0 ? -1 : HEAT.findIndex(([depth]) => set.value("rank", place) <= depth);
    const standing =
      place < 0 ? "not listed" : `rank ${set.text("rank", place)}, ${set.value("status", place)}`;
    const words = `${page.ids[row]} for ${set.name}: ${standing}`;
    return html(
      "td",
      { style: step >= 0 && `background: ${HEAT[step][1]}; color: ${step < 3 ? "#fff" : "inherit"}` },
      leadTo(
        () => (place < 0 ? page.rowsTable.open(row) : page.jump(set, row)),
        { title: words, "aria-label": words },
        set.value("status", place) === "known" && "•",
      ),
    );
  };
  const header = (scope, action, ...text) => html("th", { scope }, leadTo(action, {}, text));
  const table = tableOf(
    { class: "matrix heat" },
    [html("td"), [...rows].map((row) => header("col", () => page.rowsTable.open(row), page.ids[row]))],
    sets.map((set) => [
      header("row", () => page.jump(set), set.name, doubt(set.signal)),
      [...rows].map((row) => cell(set, row)),
    ]),
  );
  return [
    html("div", { class: "scroll" }, withArrowKeys(table)),
    legend([
      ...HEAT.map(([depth, colour]) => [colour, `top ${whole(depth)}`]),
      ["#f5f7f9", "lower, or not listed"],
    ]),
    aside(
      `A dot marks a ${page.noun} that is known for that ${page.setNoun}. The arrow keys move between cells.`,
      all.length > sets.length && ` These are the first ${sets.length} ${page.setNoun}s in the table.`,
    ),
  ];
}
