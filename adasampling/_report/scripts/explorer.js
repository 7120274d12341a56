// The one table of the page: search, filter, sort, turn pages, choose a row, export.

const PAGE_SIZES = [15, 50, 250];
const TAGGED = ["status", "signal"];
const alphabetical = new Intl.Collator("en", { numeric: true }).compare;

class Explorer {
  /**
   * columns   the first holds the ids
   * name      of an exported file
   * noun      what a row is
   * others    each row's other ids
   * filters   [label, test of a row, help]; the first applies until the reader searches or picks another
   *           (unless startsWithAll is set)
   * order     of the rows at first, if not that of the columns
   * menus     the keys of columns to filter by value
   * onChoose  gets the row, or undefined if none is left, and whether the reader asked to open it
   * onShow    gets the rows of the page in view
   */
  constructor(host, options) {
    Object.assign(this, { filters: [], menus: [], host }, options);
    this.all = this.order ?? range(this.columns[0].values.length);
    this.shown = this.columns.filter((column) => column.shown);
    const useful = this.filters.filter(([, test]) => this.all.some(test) && !this.all.every(test));
    this.filters = [...useful, ["All", () => true]];
    this.usual =
      !this.startsWithAll && useful[0] === options.filters?.[0] ? this.filters[0] : this.filters.at(-1);
    this.pageSize = PAGE_SIZES[0];
    this.build();
    this.update();
  }

  build() {
    const hint = this.others ? "Search by any id or word, or paste a list" : "Search";
    this.input = html("input", {
      type: "search",
      placeholder: hint,
      "aria-label": `Search the ${this.noun}s`,
      spellcheck: "false",
      onfocus: () => this.index(),
      oninput: () => this.update({ toClosest: true }),
      onkeydown: (event) => {
        if (!["Enter", "ArrowDown"].includes(event.key) || !this.rows.length) return;
        event.preventDefault();
        this.focus(this.chosen);
      },
    });
    this.chips = this.filters.map((filter) =>
      html("button", {
        class: "control",
        title: filter[2],
        onclick: () => {
          this.picked = filter;
          this.update();
        },
      }),
    );
    this.selects = this.menus.map((key) => this.menu(this.columns.find((column) => column.key === key)));
    this.headers = this.shown.map((column) =>
      html(
        "th",
        { scope: "col", class: isNumeric(column) ? "number" : `of-${column.key}`, title: column.help },
        button(null, () => this.sortBy(column), column.label),
      ),
    );
    this.body = html("tbody", {
      class: this.onChoose && "choosable",
      onkeydown: (event) => this.step(event),
    });
    this.status = html("span", { role: "status", class: "aside" });
    this.turners = [
      ["Previous", -1],
      ["Next", 1],
    ].map(([label, step]) =>
      button(
        "control",
        () => {
          this.page += step;
          this.draw();
        },
        label,
      ),
    );
    const sizes = html(
      "select",
      {
        "aria-label": "Rows on a page",
        onchange: () => {
          this.pageSize = +sizes.value;
          this.page = 0;
          this.draw();
        },
      },
      PAGE_SIZES.map((size) => html("option", { value: size }, `${size} rows`)),
    );
    fill(
      this.host,
      html(
        "div",
        { class: "bar" },
        this.input,
        this.chips.length > 1 && this.chips,
        this.selects.map(({ node }) => node),
      ),
      html(
        "div",
        { class: "scroll" },
        html("table", {}, html("thead", {}, html("tr", {}, this.headers)), this.body),
      ),
      html(
        "div",
        { class: "bar" },
        this.status,
        this.all.length > PAGE_SIZES[0] && [this.turners, sizes],
        button("control", () => save(`${this.name}.xlsx`, asWorkbook(this.lines())), "Export Excel"),
        button("control", () => save(`${this.name}.tsv`, asTsv(this.lines())), "Export TSV"),
      ),
    );
  }

  menu(column) {
    const words = [...new Set(column.values)].sort(alphabetical);
    const node = html(
      "select",
      { "aria-label": column.label, onchange: () => this.update() },
      html("option", {}, `${column.label}: any`),
      words.map((word) => html("option", {}, word || "(none)")),
    );
    return { node, words, allows: (row) => column.values[row] === words[node.selectedIndex - 1] };
  }

  index() {
    return (this.search ??= new Search(this.columns, this.others));
  }

  update({ wanted, toClosest } = {}) {
    this.query = this.input.value.trim();
    let closest,
      { rows, missing } = this.query ? this.index().find(this.query) : { rows: this.all, missing: [] };
    for (const { node, allows } of this.selects) if (node.selectedIndex) rows = rows.filter(allows);
    // Someone who looks for a gene should find it, whichever filter the page began with.
    this.filter = this.picked ?? (this.query ? this.filters.at(-1) : this.usual);
    this.filters.forEach((filter, at) => {
      const passing = rows.filter(filter[1]);
      if (filter === this.filter) [this.rows, closest] = [this.sorted(passing), passing[0]];
      fill(this.chips[at], filter[0], " ", html("small", {}, whole(passing.length)));
      this.chips[at].setAttribute("aria-pressed", filter === this.filter);
    });
    this.missing = missing;
    this.choose(wanted ?? (toClosest && this.query ? closest : this.rows[0]));
  }

  sortBy(column) {
    const isBetterHigh = isNumeric(column) && !/rank|quality/.test(column.key);
    this.direction = column === this.sortColumn ? -this.direction : isBetterHigh ? -1 : 1;
    this.sortColumn = column;
    this.headers.forEach((header, at) => {
      header.ariaSort = this.shown[at] !== column ? null : this.direction > 0 ? "ascending" : "descending";
    });
    this.update();
  }

  /** Empty cells go last, in either direction. */
  sorted(rows) {
    if (!this.sortColumn) return rows;
    const { values } = this.sortColumn,
      isEmpty = (row) => values[row] === null || values[row] === "";
    const compare = isNumeric(this.sortColumn) ? (a, b) => a - b : alphabetical;
    const full = rows
      .filter((row) => !isEmpty(row))
      .sort((a, b) => this.direction * compare(values[a], values[b]));
    return full.concat(rows.filter(isEmpty));
  }

  choose(row, opens = false) {
    this.chosen = row;
    this.page = Math.floor(Math.max(this.rows.indexOf(row), 0) / this.pageSize);
    const hadFocus = this.body.contains(document.activeElement);
    this.draw();
    if (hadFocus) this.focusChosen();
    this.onChoose?.(row, opens);
  }

  focusChosen() {
    this.body.querySelector('[aria-current="true"] button')?.focus();
  }

  focus(row) {
    this.choose(row);
    this.focusChosen();
  }

  /** Choose a row from elsewhere on the page, and lift whatever hides it. */
  reveal(row) {
    if (this.rows.includes(row)) this.choose(row);
    else this.showOnly([], row);
  }

  /** Start again from all rows, with one word for each menu. */
  showOnly(words, wanted) {
    this.input.value = "";
    this.picked = this.filters.at(-1);
    this.selects.forEach((select, at) => {
      select.node.selectedIndex = select.words.indexOf(words[at]) + 1;
    });
    this.update({ wanted });
  }

  step(event) {
    const step = { ArrowDown: 1, ArrowUp: -1, PageDown: this.pageSize, PageUp: -this.pageSize }[event.key];
    if (!step) return;
    event.preventDefault();
    const at = this.page * this.pageSize + event.target.closest("tr").sectionRowIndex + step;
    this.focus(this.rows[Math.min(Math.max(at, 0), this.rows.length - 1)]);
  }

  draw() {
    const start = this.page * this.pageSize,
      rows = this.rows.slice(start, start + this.pageSize);
    fill(
      this.body,
      rows.map((row) =>
        html(
          "tr",
          {
            "aria-current": this.onChoose && row === this.chosen,
            onclick: this.onChoose && (() => this.choose(row, true)),
          },
          this.shown.map((column) => this.cell(column, row)),
        ),
      ),
    );
    this.turners[0].disabled = !start;
    this.turners[1].disabled = start + rows.length >= this.rows.length;
    const within = this.filter === this.filters.at(-1) ? "" : ` under “${this.filter[0]}”`;
    fill(
      this.status,
      rows.length
        ? `${whole(start + 1)}–${whole(start + rows.length)} of ${whole(this.rows.length)}${within}`
        : `Nothing matches${within}, among the ${whole(this.all.length)} listed here`,
      this.query && rows.length > 0 && ` for “${shortened(this.query, 30)}”`,
      this.missing.length > 0 && `. Not found: ${this.missing.join(", ")}`,
    );
    this.onShow?.(rows);
  }

  cell(column, row) {
    const text = textOf(column, row),
      { kind } = column;
    if (column === this.columns[0] && this.onChoose) {
      const isAlias = this.query && this.others?.[row].split("\t").includes(this.query.toLowerCase());
      return html(
        "td",
        {},
        button("link", null, text),
        isAlias === true && html("small", {}, `also ${this.query}`),
      );
    }
    if (kind === "sequence") return html("td", {}, sequence(text));
    if (kind === "prose")
      return html("td", { class: `prose of-${column.key}`, title: text }, html("span", {}, text));
    const content = TAGGED.includes(column.key) ? tag(text) : text;
    return html("td", { class: isNumeric(column) ? "number" : `of-${column.key}` }, content);
  }

  /** Every page of what is searched, filtered and sorted, with the columns that the table has no room for. */
  lines() {
    const cells = this.rows.map((row) => this.columns.map((column) => column.values[row]));
    return [this.columns.map((column) => column.key), ...cells];
  }
}

/** On a narrow screen the details lie below the table, out of sight. */
function showDetails(panel, opens, ...content) {
  fill(panel, content);
  if (opens && panel.offsetLeft === panel.previousElementSibling.offsetLeft) goTo(panel);
}
