// The page of checked labels.

class LabelsPage {
  constructor(data) {
    this.data = data;
    this.columns = columnsOf(data.rows);
    const status = valuesAt(this.columns, "status");
    this.isNovel = valuesOf(data.novel);
    this.likeliest = data.likeliest?.map(columnsOf) ?? [];
    this.map =
      data.map &&
      new LabelMap(
        data,
        this.columns,
        (row) => this.table.choose(row),
        (row) => this.table.open(row),
      );
    const { map } = this;
    this.table = new Explorer("rows", {
      columns: this.columns,
      name: "labels",
      noun: "row",
      menus: ["label", "suggested"],
      startsWithAll: true,
      filters: [
        ["Flagged", (row) => status[row] === "flagged"],
        ["Unlike every class", (row) => this.isNovel[row]],
        ["Unlabelled", (row) => status[row] === "unlabelled"],
      ],
      details: (row) => this.details(row),
      extras: () =>
        this.likeliest.flatMap((pair, at) =>
          pair.map((column) => ({ ...column, key: `${column.key}_${at + 1}` })),
        ),
      onChoose: (row) => map?.mark(row),
      onNarrow(rows) {
        map?.narrow(rows, this.narrowing);
      },
    });
    this.listing("classes", data.summary, "label", ["label"]);
    if (byId("confusions-table"))
      this.listing("confusions", data.confusions, "confusion", ["label", "suggested"]);
    linkMatrix("counts", data.counts, (label, suggested) => this.list({ label, suggested }));
  }

  /** Show a table whose lines each lead to the rows that agree with them under these keys. */
  listing(name, packed, noun, keys) {
    const columns = columnsOf(packed);
    const wordsAt = (line) => Object.fromEntries(keys.map((key) => [key, valuesAt(columns, key)[line]]));
    new Explorer(name, { columns, name, noun, onOpen: (line) => this.list(wordsAt(line)) });
  }

  list(words) {
    this.table.showOnly(words);
    goTo(byId("rows"));
  }

  details(row) {
    const value = (key) => valuesAt(this.columns, key)[row];
    const chances = this.likeliest
      .map(([names, chance]) => ({
        name: names.values[row],
        value: chance.values[row],
        text: textOf(chance, row),
        remark: names.values[row] === value("label") && "its given label",
      }))
      .filter((entry) => entry.value > 0.005);
    return [
      html("h3", {}, value("id"), tag(value("status"))),
      facts(
        this.columns.filter(({ key }) => !["id", "status"].includes(key)),
        row,
      ),
      this.isNovel[row] > 0 &&
        html("p", { class: "caution" }, "It is unlike every class, so it may belong to none."),
      chances.length > 0 && [html("h4", {}, "The likeliest classes"), bars(chances, 1)],
      this.map?.inset(row),
    ];
  }
}
