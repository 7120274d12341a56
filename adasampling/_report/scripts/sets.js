// The pages of a ranking and of many sets. A ranking is a page with one set, which is always open.

const N_BEST_SETS = 5;
const NAMING = ["id", "symbol", "window"];

class SetsPage {
  constructor(data) {
    Object.assign(this, data, { rows: columnsOf(data.rows) });
    this.ids = this.rows[0].values;
    const others = valuesOf(data.names.others);
    this.matcher = new Matcher(this.ids, others, data.names.meanings);
    this.otherIds = {
      key: "other_ids",
      label: "Other ids",
      values: others.map((names) => names.replaceAll("\t", ", ").toUpperCase()),
    };
    const signals = data.overview && valuesOf(valuesAt(data.overview, "signal"));
    this.sets = data.sets.map((set, at) => new RankedSet(set, signals?.[at]));
    if (this.kind === "ranking") {
      this.open(this.sets[0]);
      this.linkLists();
    } else {
      this.best = columnsOf(data.best);
      this.bestBy = columnAt(this.best, "rank") ? "rank" : "score";
      this.showSets();
      this.showRows();
    }
  }

  /** A name in the short lists above the table opens its row. */
  linkLists() {
    for (const cell of document.querySelectorAll("#lists tbody td:first-child")) {
      const place = this.set.rows.indexOf(this.ids.indexOf(cell.textContent));
      fill(
        cell,
        link(() => this.table.open(place), cell.textContent),
      );
    }
  }

  showSets() {
    const columns = columnsOf(this.overview);
    this.setsTable = new Explorer("sets", {
      columns,
      name: `${this.setNoun}s`,
      noun: this.setNoun,
      ...withSkipped(columns, this.skipped, this.setNoun),
      startsWithAll: true,
      filters: [
        ["With signal", (at) => this.sets[at].signal === "yes"],
        ["Doubtful", (at) => this.sets[at].signal !== "yes"],
      ],
      onShow: (shown) => {
        const sets = shown.map((at) => this.sets[at]);
        if (`${shown}` !== this.inHeatmap) fill(byId("heatmap-plot"), heatmap(this, sets));
        this.inHeatmap = `${shown}`;
      },
      onChoose: (at) => at !== undefined && this.open(this.sets[at]),
      onOpen: () => goTo(byId("set-name")),
    });
  }

  showRows() {
    const values = valuesAt(this.best, this.bestBy),
      sign = this.bestBy === "rank" ? -1 : 1;
    const merit = (row) => (values[row] === null ? -Number.MAX_VALUE : sign * values[row]);
    this.rowsTable = new Explorer("rows", {
      columns: around(this.best, this.rows),
      matcher: this.matcher,
      name: `${this.noun}s`,
      noun: this.noun,
      order: range(values.length).sort((a, b) => merit(b) - merit(a)),
      details: (row) => this.rowDetails(row),
      extras: () => [this.knownFor(), ...this.otherIdsOf(range(values.length))],
    });
  }

  jump(set, row) {
    this.setsTable.open(this.sets.indexOf(set));
    if (row !== undefined) this.table.open(set.rows.indexOf(row));
  }

  open(set) {
    if (this.set === set) return;
    this.set = set;
    if (this.kind === "sets") {
      fill(byId("set-name"), set.name);
      // The templates wrote these two, and escaped every text in them.
      byId("set-verdict").innerHTML = set.verdict;
      byId("set-trust").innerHTML = set.trust;
    }
    fill(byId("set-plots"), set.curves.length > 0 && recoveryPlot(set, this.noun));
    const about = this.rows.map((column) => ({
      ...column,
      values: set.rows.map((row) => column.values[row]),
    }));
    const status = valuesAt(set.columns, "status"),
      is = (word) => (place) => status[place] === word;
    this.table = new Explorer("set", {
      columns: around(set.columns, about),
      matcher: this.matcher,
      whyAbsent: () =>
        set.signal
          ? `not listed for ${set.name}. Look under “Find a ${this.noun}”.`
          : "not listed in this report.",
      name: set.name || "ranking",
      noun: this.noun,
      filters: [
        ["Candidates", (place) => isCandidate(status[place]), "All but the known ones"],
        ["No disease yet", is("first-time"), "Candidates that are tied to no disease yet"],
        ["Has a disease", is("has a disease"), "Candidates that are tied to a disease already"],
        ["Disease genes", is("disease gene"), "Genes that are tied to a disease already"],
        ["Known", is("known"), "Those that the ranking was learnt from"],
        ["Negatives", is("known negative")],
      ],
      details: (place) => this.details(set, place),
      extras: () => [
        ...(set.name ? [{ key: "set", values: set.rows.map(() => set.name) }] : []),
        ...set.evidenceColumns(),
        ...this.otherIdsOf(set.rows),
      ],
    });
  }

  knownFor() {
    const sets = grouped(this.sets.flatMap((set) => valuesOf(set.known).map((row) => [row, set.name])));
    return { key: "known", values: this.ids.map((_, row) => sets.get(row)?.join(", ") ?? "") };
  }

  otherIdsOf(rows) {
    const values = rows.map((row) => this.otherIds.values[row]);
    return values.some(Boolean) ? [{ ...this.otherIds, values }] : [];
  }

  heading(row, status) {
    const [name, window] = ["name", "window"].map((key) => valuesAt(this.rows, key)?.[row]);
    return [
      html("h3", {}, this.ids[row], status && tag(status)),
      name || window ? aside(name || sequence(window)) : null,
    ];
  }

  moreAbout(row) {
    return facts(
      [...this.rows.filter(({ key }) => !["id", "name", "window"].includes(key)), this.otherIds],
      row,
    );
  }

  details(set, place) {
    const row = set.rows[place];
    return [
      this.heading(row, set.value("status", place)),
      set.standing(place),
      set.facts(place),
      set.evidence(place),
      this.partners(set, row),
      this.kind === "sets" && this.setsOf(row),
      this.moreAbout(row),
    ];
  }

  rowDetails(row) {
    const hasBest = valuesAt(this.best, this.bestBy)[row] !== null,
      [first] = this.entriesOf(row);
    return [
      this.heading(row),
      hasBest && first
        ? [
            first.set.standing(first.place),
            first.set.evidence(first.place, `Why ${first.set.name} fits it best`),
          ]
        : html("p", { class: "caution" }, `Too little is known of it to name a best ${this.setNoun}.`),
      this.setsOf(row),
      this.moreAbout(row),
    ];
  }

  partners(set, row) {
    if (!set.networks?.length) return null;
    const known = new Set(valuesOf(set.known));
    set.placeOf ??= new Map(set.rows.map((other, place) => [other, place]));
    const standing = (other) => ({
      id: this.ids[other],
      isKnown: known.has(other),
      rank: set.value("rank", set.placeOf.get(other)) ?? undefined,
    });
    return [
      html("h4", {}, "Its neighbourhood"),
      neighbourhood(
        set.networks.map((at) => this.networks[at]),
        row,
        standing,
        (other) => this.table.open(set.placeOf.get(other)),
        this.isPatient ? "of a similar disease" : "known",
      ),
    ];
  }

  /** Return { set, place } for each set that lists a row, the best first. */
  entriesOf(row) {
    const entries = this.sets.map((set) => ({ set, place: set.rows.indexOf(row) }));
    const merit = ({ set, place }) => set.value(this.bestBy, place) * (this.bestBy === "rank" ? -1 : 1);
    // The page's figures may tie where the result's do not.
    const isBest = ({ set }) => set.name === valuesAt(this.best, "best")[row];
    return entries
      .filter(({ place }) => place >= 0)
      .sort((a, b) => isBest(b) - isBest(a) || merit(b) - merit(a));
  }

  setsOf(row) {
    const isKnown = ({ set, place }) => set.value("status", place) === "known";
    const line = ({ set, place }) => [
      html(
        "td",
        {},
        link(() => this.jump(set, row), set.name),
        !isCandidate(set.value("status", place)) && [" ", tag(set.value("status", place))],
        doubt(set.signal),
      ),
      ["rank", "score"].map((key) => html("td", { class: "number" }, set.text(key, place))),
    ];
    const table = (some) =>
      tableOf(
        {},
        [html("td"), ["Rank", "Score"].map((name) => html("th", { class: "number" }, name))],
        some.map(line),
      );
    const entries = this.entriesOf(row),
      rest = entries.slice(N_BEST_SETS),
      nKnown = rest.filter(isKnown).length;
    const summary = [
      `Listed for ${whole(rest.length)} more`,
      nKnown > 0 && `, and known for ${whole(nKnown)} of them`,
    ];
    return [
      html("h4", {}, `Its best ${this.setNoun}s, by ${this.bestBy}`),
      table(entries.slice(0, N_BEST_SETS)),
      rest.length > 0 && html("details", {}, html("summary", { class: "aside" }, summary), table(rest)),
    ];
  }
}

/** Put the columns that name a row before these, and the others that describe it after them. */
function around(columns, about) {
  const isNaming = ({ key }) => NAMING.includes(key);
  return [...about.filter(isNaming), ...columns, ...about.filter((column) => !isNaming(column))];
}

/** Show the table of what was skipped, and return the options with which another table's search tells of it. */
function withSkipped(columns, packed, noun) {
  const skipped = columnsOf(packed),
    [names, reasons] = skipped.map(({ values }) => values);
  if (names.length) new Explorer("skipped", { columns: skipped, name: "skipped", noun });
  return {
    matcher: new Matcher([...columns[0].values, ...names]),
    whyAbsent: (name) => `skipped. ${reasons[names.indexOf(name)]}`,
  };
}
