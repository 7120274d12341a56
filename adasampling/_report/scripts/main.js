// Start the page. Until that has succeeded, the plain summary stays in view.

const data = await unpack(byId("data").textContent);
Matcher.siteSpellings = data.siteSpellings.map((pattern) => new RegExp(`^(?:${pattern})$`, "i"));
new ({ labels: LabelsPage, activities: ActivitiesPage }[data.kind] ?? SetsPage)(data);
if (byId("ids-table")) {
  const columns = columnsOf(data.matching),
    [row, how] = ["matched_to", "how"].map((key) => valuesAt(columns, key));
  new Explorer("ids", {
    columns,
    name: "input ids",
    noun: "id",
    startsWithAll: true,
    filters: [
      ["Not matched", (at) => !row[at]],
      ["By another name", (at) => row[at] && how[at] !== "exact"],
    ],
  });
}

byId("copy-methods").onclick = async ({ target }) => {
  getSelection().selectAllChildren(byId("methods-text"));
  try {
    await navigator.clipboard.writeText(byId("methods-text").textContent);
    fill(target, "Copied");
  } catch {
    fill(target, "Selected: press Ctrl+C or ⌘C");
  }
};

// "/" goes to the search box of the first table that has not scrolled out of view.
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.matches("input, select")) return;
  event.preventDefault();
  const tables = [...document.querySelectorAll(".explorer")].filter((table) => table.checkVisibility());
  (tables.find((table) => table.getBoundingClientRect().bottom > 100) ?? tables[0])
    .querySelector("input")
    .focus();
});

document.body.classList.add("ready");
keepViewInAddress();
