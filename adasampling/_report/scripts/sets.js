// The pages of a ranking and of many sets. A ranking is a page with one set, which is always open.

const N_BEST_SETS = 5,
  MOST_HEATMAP_COLUMNS = 40,
  MOST_HEATMAP_ROWS = 50;
const HEAT = [
  [10, "#08306b"],
  [30, "#1c6bb0"],
  [100, "#539ecd"],
  [300, "#a6cde4"],
  [1000, "#dbe9f6"],
];
const DESCRIBING = ["id", "symbol", "name", "window", "position", "diseases", "disease_names"];
const STATUS_MEANINGS = {
  "first-time": "HPO ties it to no disease yet.",
  "has a disease": "HPO ties it to a disease already, which may be this one.",
};

const isCandidate = (status) => !status.startsWith("known");

class SetsPage {
  constructor(data) {
    Object.assign(this, data, { rows: columnsOf(data.rows), others: valuesOf(data.others) });
    this.ids = this.rows[0].values;
    this.describing = this.rows.filter((column) => DESCRIBING.includes(column.key));
    if (this.kind === "ranking") {
      this.open(0);
      this.linkLists();
    } else this.showOverview();
  }

  /** A name in the short lists above the table opens its row. */
  linkLists() {
    for (const cell of document.querySelectorAll("#lists tbody td:first-child")) {
      const id = cell.textContent,
        place = this.placeOf.get(this.ids.indexOf(id));
      const open = () => {
        this.table.reveal(place);
        goTo(byId("set-detail"));
      };
      fill(cell, button("link", open, id));
    }
  }

  showOverview() {
    const columns = columnsOf(this.overview),
      signal = valuesAt(columns, "signal");
    const table = new Explorer(byId("sets-table"), {
      columns,
      name: `${this.setNoun}s`,
      noun: this.setNoun,
      startsWithAll: true,
      filters: [
        ["With signal", (at) => signal[at] === "yes"],
        ["Doubtful", (at) => signal[at] !== "yes"],
      ],
      onShow: (sets) => fill(byId("heatmap-plot"), this.heatmap(sets.slice(0, MOST_HEATMAP_ROWS))),
      onChoose: (at, opens) => {
        if (at !== undefined) this.open(at);
        if (opens) goTo(byId("set-name"));
      },
    });
    this.jump = (at, row) => {
      table.reveal(at);
      const place = this.placeOf.get(row);
      if (place !== undefined) this.table.reveal(place);
      goTo(byId("set-name"));
    };
    if (byId("skipped-table"))
      new Explorer(byId("skipped-table"), {
        columns: columnsOf(this.skipped),
        name: "skipped",
        noun: this.setNoun,
      });
    const best = valuesAt(this.rows, this.bestBy),
      sign = this.bestBy === "rank" ? -1 : 1;
    const merit = (row) => (best[row] === null ? -Number.MAX_VALUE : sign * best[row]);
    this.rowsTable = new Explorer(byId("rows-table"), {
      columns: this.rows,
      others: this.others,
      name: `${this.noun}s`,
      noun: this.noun,
      order: range(best.length).sort((a, b) => merit(b) - merit(a)),
      onChoose: (row, opens) =>
        showDetails(
          byId("rows-detail"),
          opens,
          row === undefined
            ? aside("Nothing is chosen.")
            : [this.heading(row), this.setsOf(row), this.moreAbout(row)],
        ),
    });
  }

  open(at) {
    if (this.set === this.sets[at]) return;
    const set = (this.set = this.sets[at]),
      rows = valuesOf(set.rows);
    this.placeOf = new Map(rows.map((row, place) => [row, place]));
    this.own = columnsOf(set.columns);
    if (this.kind === "sets") {
      fill(byId("set-name"), set.name);
      // The templates wrote these two, and escaped every text in them.
      byId("set-verdict").innerHTML = set.verdict;
      byId("set-trust").innerHTML = set.trust;
    }
    fill(byId("set-plots"), set.curves.length > 0 && recoveryPlot(set, this.noun));
    const about = this.describing.map((column) => ({
      ...column,
      values: rows.map((row) => column.values[row]),
    }));
    const status = valuesAt(this.own, "status"),
      is = (word) => (place) => status[place] === word;
    this.table = new Explorer(byId("set-table"), {
      columns: [...about.filter(({ shown }) => shown), ...this.own, ...about.filter(({ shown }) => !shown)],
      others: rows.map((row) => this.others[row]),
      name: set.name || "ranking",
      noun: this.noun,
      filters: [
        ["Candidates", (place) => isCandidate(status[place]), "All but the known ones"],
        ["No disease yet", is("first-time"), "Candidates that are tied to no disease yet"],
        ["Other diseases", is("has a disease"), "Candidates that are tied to a disease already"],
        ["Disease genes", is("disease gene"), "Genes that are tied to a disease already"],
        ["Known", is("known"), "Those that the ranking was learnt from"],
        ["Negatives", is("known negative")],
      ],
      onChoose: (place, opens) =>
        showDetails(
          byId("set-detail"),
          opens,
          place === undefined ? aside("Nothing is chosen.") : this.details(rows[place], place),
        ),
    });
  }

  heading(row, status) {
    const [name, window] = ["name", "window"].map((key) => valuesAt(this.rows, key)?.[row]);
    return [
      html("h3", {}, this.ids[row], status && tag(status)),
      name || window ? aside(name || sequence(window)) : null,
    ];
  }

  details(row, place) {
    const { set, own } = this,
      value = (key) => valuesAt(own, key)?.[place] ?? null;
    const spread =
      value("rank_low") !== value("rank_high") &&
      ` (${whole(value("rank_low"))}–${whole(value("rank_high"))} in the ensemble)`;
    const hidden =
      value("held_out_rank") !== null &&
      `. It was learnt from; when hidden, it ranked ${whole(value("held_out_rank"))}.`;
    const told = ["rank_low", "rank_high", "held_out_rank"];
    return [
      this.heading(row, value("status")),
      html(
        "p",
        {},
        html("strong", {}, `Rank ${whole(value("rank"))}`),
        ` of ${whole(set.ranked)}`,
        hidden || spread,
      ),
      STATUS_MEANINGS[value("status")] && aside(STATUS_MEANINGS[value("status")]),
      this.sources(place),
      this.partners(row),
      set.motif && [html("h4", {}, set.name ? `The motif of ${set.name}` : "The motif"), logo(set.motif)],
      this.kind === "sets" && this.setsOf(row),
      facts(
        own.filter(({ shown, key, values }) => !shown && !told.includes(key) && values[place]),
        place,
      ),
      this.moreAbout(row),
    ];
  }

  moreAbout(row) {
    const others = {
      label: "Other ids",
      kind: "text",
      values: { [row]: this.others[row].replaceAll("\t", ", ").toUpperCase() },
    };
    return facts(
      [...this.describing.filter(({ key }) => !["id", "name", "window"].includes(key)), others],
      row,
    );
  }

  sources(place) {
    const at = valuesOf(this.set.explained.places).indexOf(place),
      why = valuesAt(this.own, "why")[place];
    const ranking = this.kind === "sets" ? "result[name]" : "ranking";
    if (at < 0)
      return aside(
        why || `The page has no room for its evidence. In Python, ${ranking}.explain(id) gives it.`,
      );
    const entries = this.set.explained.sources.map(({ name, lifts, reasons }) => {
      const value = valuesOf(lifts)[at],
        text = `${value < 0 ? "−" : "+"}${Math.abs(value).toFixed(2)}`;
      return { name, value, text, remark: valuesOf(reasons)[at] };
    });
    return [
      html(
        "h4",
        { title: "What the log-odds of its score would lose if the source were average" },
        "What speaks for it (+) and against it (−)",
      ),
      bars(
        entries.sort((a, b) => b.value - a.value),
        2,
      ),
    ];
  }

  partners(row) {
    if (!this.set.networks?.length) return null;
    const known = new Set(valuesOf(this.set.known)),
      ranks = valuesAt(this.own, "rank");
    const standing = (other) => ({
      id: this.ids[other],
      isKnown: known.has(other),
      rank: ranks[this.placeOf.get(other)],
    });
    const open = (other) => {
      this.table.reveal(this.placeOf.get(other));
      byId("set-detail").focus({ preventScroll: true });
    };
    return [
      html("h4", {}, "Its neighbourhood"),
      neighbourhood(
        this.set.networks.map((at) => this.networks[at]),
        row,
        standing,
        open,
      ),
    ];
  }

  /** Return a row's rank, score and status in a set, or null if the set does not list it. */
  entry(at, row) {
    const set = this.sets[at],
      place = valuesOf(set.rows).indexOf(row);
    const value = (key) => valuesOf(valuesAt(set.columns, key))[place];
    return place < 0
      ? null
      : { at, name: set.name, rank: value("rank"), score: value("score"), status: value("status") };
  }

  setsOf(row) {
    const entries = this.sets.map((_, at) => this.entry(at, row)).filter(Boolean);
    entries.sort(this.bestBy === "rank" ? (a, b) => a.rank - b.rank : (a, b) => b.score - a.score);
    const table = (some) =>
      html(
        "table",
        {},
        html(
          "thead",
          {},
          html(
            "tr",
            {},
            html("td"),
            ["Rank", "Score"].map((name) => html("th", { class: "number" }, name)),
          ),
        ),
        html(
          "tbody",
          {},
          some.map(({ at, name, rank, score, status }) =>
            html(
              "tr",
              {},
              html(
                "td",
                {},
                button("link wraps", () => this.jump(at, row), name),
                " ",
                !isCandidate(status) && tag(status),
              ),
              html("td", { class: "number" }, whole(rank)),
              html("td", { class: "number" }, FORMATS.score(score)),
            ),
          ),
        ),
      );
    const rest = entries.slice(N_BEST_SETS),
      nKnown = rest.filter(({ status }) => status === "known").length;
    return [
      html("h4", {}, `Its best ${this.setNoun}s, by ${this.bestBy}`),
      table(entries.slice(0, N_BEST_SETS)),
      rest.length > 0 &&
        html(
          "details",
          {},
          html(
            "summary",
            { class: "aside" },
            `Listed for ${whole(rest.length)} more`,
            nKnown > 0 && `, and known for ${whole(nKnown)} of them`,
          ),
          table(rest),
        ),
    ];
  }

  heatmap(sets) {
    if (!sets.length) return aside(`No ${this.setNoun} is shown.`);
    const each = Math.max(1, Math.floor(MOST_HEATMAP_COLUMNS / sets.length)),
      rows = new Set();
    for (const at of sets) {
      const status = valuesOf(valuesAt(this.sets[at].columns, "status"));
      const fresh = valuesOf(this.sets[at].rows).filter(
        (row, place) => isCandidate(status[place]) && !rows.has(row),
      );
      for (const row of fresh.slice(0, each)) rows.add(row);
    }
    const cell = (at, row) => {
      const entry = this.entry(at, row),
        step = HEAT.findIndex(([depth]) => entry?.rank <= depth);
      const standing = entry ? `rank ${whole(entry.rank)}, ${entry.status}` : "not listed";
      return html(
        "td",
        {
          title: `${this.ids[row]} for ${this.sets[at].name}: ${standing}`,
          onclick: () => this.jump(at, row),
          style: step >= 0 && `background: ${HEAT[step][1]}; color: ${step < 3 ? "#fff" : "inherit"}`,
        },
        entry?.status === "known" && "•",
        html("span", { class: "unseen" }, standing),
      );
    };
    const find = (row) => {
      this.rowsTable.reveal(row);
      goTo(byId("rows-detail"));
    };
    const header = (scope, text, onclick) => html("th", { scope, title: text }, button(null, onclick, text));
    return [
      html(
        "div",
        { class: "scroll" },
        html(
          "table",
          { class: "matrix heat" },
          html(
            "thead",
            {},
            html(
              "tr",
              {},
              html("td"),
              [...rows].map((row) => header("col", this.ids[row], () => find(row))),
            ),
          ),
          html(
            "tbody",
            {},
            sets.map((at) =>
              html(
                "tr",
                {},
                header("row", this.sets[at].name, () => this.jump(at)),
                [...rows].map((row) => cell(at, row)),
              ),
            ),
          ),
        ),
      ),
      legend([
        ...HEAT.map(([depth, colour]) => [colour, `top ${whole(depth)}`]),
        ["#f5f7f9", "lower, or not listed"],
      ]),
      aside(`A dot marks a ${this.noun} that is known for that ${this.setNoun}.`),
    ];
  }
}
