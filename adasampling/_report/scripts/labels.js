// The page of checked labels.

class LabelsPage {
  constructor(data) {
    this.data = data;
    this.columns = columnsOf(data.rows);
    const [status, novelty] = ["status", "novelty"].map((key) => valuesAt(this.columns, key));
    this.map = data.map && new LabelMap(data, this.columns, (row) => this.table.reveal(row));
    this.table = new Explorer(byId("rows-table"), {
      columns: this.columns,
      name: "labels",
      noun: "row",
      menus: ["label", "suggested"],
      startsWithAll: true,
      filters: [
        ["Flagged", (row) => status[row] === "flagged"],
        ["Unlike every class", (row) => novelty[row] > 0.5],
        ["Unlabelled", (row) => status[row] === "unlabelled"],
      ],
      onChoose: (row, opens) => {
        showDetails(
          byId("rows-detail"),
          opens,
          row === undefined ? aside("Nothing is chosen.") : this.details(row),
        );
        this.map?.mark(row);
      },
    });
    new Explorer(byId("classes-table"), { columns: columnsOf(data.summary), name: "classes", noun: "label" });
    this.linkCounts();
  }

  details(row) {
    const value = (key) => valuesAt(this.columns, key)[row];
    const chances = this.data.likeliest
      ?.map(([classes, chance]) => {
        const name = this.data.classes[valuesOf(classes)[row]],
          share = valuesOf(chance)[row];
        return {
          name,
          value: share,
          text: FORMATS.percent(share),
          remark: name === value("label") && "its given label",
        };
      })
      .filter((entry) => entry.value > 0);
    return [
      html("h3", {}, value("id"), tag(value("status"))),
      facts(
        this.columns.filter(({ key }) => !["id", "status"].includes(key)),
        row,
      ),
      value("novelty") > 0.5 &&
        html("p", { class: "caution" }, "It is unlike every class, so it may belong to none."),
      chances?.length > 0 && [html("h4", {}, "The likeliest classes"), bars(chances, 1)],
      this.map?.inset(row),
    ];
  }

  linkCounts() {
    const [head, ...lines] = byId("counts").querySelector("table").rows;
    const nameOf = (cell) => cell.firstChild.title;
    for (const cell of lines.flatMap((line) => [...line.querySelectorAll("td[class]")])) {
      const pair = [nameOf(cell.parentNode.cells[0]), nameOf(head.cells[cell.cellIndex])];
      const list = () => {
        this.table.showOnly(pair);
        this.table.focusChosen();
        byId("rows").scrollIntoView();
      };
      fill(
        cell,
        html("button", { type: "button", onclick: list, title: pair.join(" → ") }, cell.textContent),
      );
    }
  }
}
