// The page of kinase activities. A row is one kinase in one contrast.

class ActivitiesPage {
  constructor(data) {
    this.columns = columnsOf(data.rows);
    [this.kinases, this.contrasts] = ["kinase", "contrast"].map((key) => valuesAt(this.columns, key));
    this.contrastOrder = data.overview[1];
    const status = valuesAt(this.columns, "status");
    this.table = new Explorer("activities", {
      columns: this.columns,
      name: "activities",
      noun: "kinase",
      ...withSkipped(this.columns, data.skipped, "kinase"),
      menus: ["contrast", "evidence"],
      filters: [
        ["Changed", (row) => status[row] !== "unclear", "Those with a q-value under 0.05"],
        ["Up", (row) => status[row] === "up"],
        ["Down", (row) => status[row] === "down"],
      ],
      details: (row) => this.details(row),
    });
    linkMatrix("overview", data.overview, (kinase, contrast) => this.open(this.rowOf(kinase, contrast)));
  }

  rowOf(kinase, contrast) {
    return this.kinases.findIndex((name, row) => name === kinase && this.contrasts[row] === contrast);
  }

  /** A very long table is cut, so it may lack the row. */
  open(row) {
    if (row >= 0) this.table.open(row);
  }

  details(row) {
    const text = (key, at = row) => textOf(columnAt(this.columns, key), at);
    const activity = valuesAt(this.columns, "activity");
    const inEach = this.contrastOrder.map((contrast) => this.rowOf(text("kinase"), contrast));
    const entries = inEach
      .filter((other) => other >= 0)
      .map((other) => ({
        name: other === row ? text("contrast") : link(() => this.open(other), text("contrast", other)),
        value: activity[other],
        text: text("activity", other),
        remark: text("status", other) === "unclear" && "unclear",
      }));
    const alike = text("resembles").split(", ").filter(Boolean);
    const links = alike.map((kinase) => link(() => this.open(this.rowOf(kinase, text("contrast"))), kinase));
    return [
      html("h3", {}, text("kinase"), tag(text("status"))),
      facts(
        this.columns.filter(({ key }) =>
          ["contrast", "activity", "p_value", "q_value", "evidence"].includes(key),
        ),
        row,
      ),
      alike.length > 0 &&
        html("p", { class: "caution" }, "It cannot be told from ", between(links, ", "), "."),
      entries.length > 1 && [html("h4", {}, "Its activity in each contrast"), bars(entries, 5, "signed")],
      html("h4", {}, `Its sites (${text("n_sites")}), the most telling first`),
      html("p", { class: "sites" }, text("sites")),
    ];
  }
}
