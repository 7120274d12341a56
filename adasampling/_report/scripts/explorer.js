// The one table of the page: search, filter, sort, turn pages, choose a row, export.

const PAGE_SIZES = [15, 50, 250];
const TAGGED = ["status", "signal"];
const alphabetical = new Intl.Collator("en", { numeric: true }).compare;

class Explorer {
  /**
   * The table fills the element `${key}-table`, and its details `${key}-detail`.
   *
   * columns    the first holds the ids
   * name       of an exported file
   * noun       what a row is
   * matcher    of the ids, if they have other names or there are more than the table lists
   * whyAbsent  words an id that the matcher knows and the table does not list
   * filters    [label, test of a row, help]; the first applies until the reader searches or picks another
   *            (unless startsWithAll is set)
   * order      of the rows at first, if not that of the columns
   * menus      the keys of columns to filter by value
   * details    returns what to show of a row
   * extras     returns further columns to export
   * onOpen     gets a row that the reader asks for, in a table without details
   * onChoose   gets the chosen row, or undefined if none is left
   * onNarrow   gets all the rows that pass the search and the filters
   * onShow     gets the rows of the page in view
   */
  constructor(key, options) {
    Object.assign(this, { filters: [], menus: [], host: byId(`${key}-table`) }, options);
    this.panel = byId(`${key}-detail`);
    this.isChoosable = Boolean(this.details || this.onOpen);
    this.ids = this.columns[0].values;
    this.matcher ??= new Matcher(this.ids);
    this.all = this.order ?? range(this.ids.length);
    this.shown = this.columns.filter((column) => column.shown);
    const useful = this.filters.filter(([, test]) => this.all.some(test) && !this.all.every(test));
    this.filters = [...useful, ["All", () => true]];
    this.usual =
      !this.startsWithAll && useful[0] === options.filters?.[0] ? this.filters[0] : this.filters.at(-1);
    parts.set(key, this);
    this.build();
    this.restore({});
  }

  build() {
    this.input = html("input", {
      type: "search",
      placeholder: this.panel ? "Search, or paste a list" : "Search",
      "aria-label": `Search the ${this.noun}s`,
      spellcheck: "false",
      onfocus: () => this.index(),
      oninput: () => this.update({ toClosest: true }),
      onpaste: (event) => this.paste(event),
      onkeydown: (event) => {
        if (!["Enter", "ArrowDown"].includes(event.key) || !this.rows.length) return;
        event.preventDefault();
        this.focusChosen();
      },
    });
    this.notice = html("div", { class: "notice", role: "status" });
    this.chips = this.filters.map((filter) => {
      const pick = () => {
        this.picked = filter;
        this.update();
      };
      return html("button", { class: "control", title: filter[2], onclick: pick });
    });
    this.selects = this.menus.map((key) => this.menu(columnAt(this.columns, key)));
    this.headers = this.shown.map((column) =>
      html(
        "th",
        { scope: "col", class: isNumeric(column) ? "number" : `of-${column.key}`, title: column.help },
        button(null, () => this.sortBy(column), column.label),
      ),
    );
    const table = tableOf({ class: this.isChoosable && "choosable" }, this.headers, []);
    this.body = Object.assign(table.tBodies[0], { onkeydown: (event) => this.step(event) });
    const controls = [this.input, this.chips.length > 1 && this.chips, this.selects.map(({ node }) => node)];
    fill(
      this.host,
      html("div", { class: "bar" }, controls),
      this.notice,
      html("div", { class: "scroll", tabindex: !this.isChoosable && 0 }, table),
      this.footer(),
      this.meanings(),
    );
    if (!this.panel) return;
    this.panel.onkeydown = (event) => {
      if (event.key === "Escape") this.leaveDetails();
    };
  }

  footer() {
    this.status = html("span", { role: "status", class: "aside" });
    this.turners = Object.entries({ Previous: -1, Next: 1 }).map(([label, step]) =>
      button("control", () => this.turnTo(this.page + step), label),
    );
    this.sizes = html(
      "select",
      { "aria-label": "Rows on a page", onchange: () => this.choose(this.chosen) },
      PAGE_SIZES.map((size) => html("option", { value: size }, `${size} rows`)),
    );
    return html(
      "div",
      { class: "bar" },
      this.status,
      this.all.length > PAGE_SIZES[0] && [this.turners, this.sizes],
      button("control", () => save(`${this.name}.xlsx`, asWorkbook(this.lines())), "Export Excel"),
      button("control", () => save(`${this.name}.tsv`, asTsv(this.lines())), "Export TSV"),
    );
  }

  /** A heading's tooltip needs a pointer, which a keyboard and a phone lack. */
  meanings() {
    const explained = this.shown.filter(({ help }) => help);
    const list = explained.map(({ label, help }) => [html("dt", {}, label), html("dd", {}, help)]);
    return (
      explained.length > 0 &&
      html("details", {}, html("summary", { class: "aside" }, "What the columns mean"), html("dl", {}, list))
    );
  }

  menu({ key, label, values }) {
    const words = [...new Set(values)].sort(alphabetical);
    const node = html(
      "select",
      { "aria-label": label, onchange: () => this.update() },
      html("option", {}, `${label}: any`),
      words.map((word) => html("option", {}, word || "(none)")),
    );
    return { key, label, values, node, words, word: () => words[node.selectedIndex - 1] };
  }

  /** A box of one line would turn line ends into spaces, which ids may hold too. */
  paste(event) {
    const lines = event.clipboardData
      .getData("text")
      .trim()
      .split(/\s*[\r\n\t]\s*/);
    if (lines.length < 2) return;
    event.preventDefault();
    this.input.setRangeText(lines.join(", "), this.input.selectionStart, this.input.selectionEnd, "end");
    this.input.dispatchEvent(new Event("input", { bubbles: true }));
  }

  index() {
    return (this.search ??= new Search(this.columns, this.all, this.matcher));
  }

  get pageSize() {
    return +this.sizes.value;
  }

  pageOf(row) {
    return Math.floor(Math.max(this.rows.indexOf(row), 0) / this.pageSize);
  }

  /** What differs from the start. A row goes by its id, and by its turn if others have that id too. */
  state() {
    const isChosen = this.chosen !== this.rows[0],
      id = this.ids[this.chosen];
    return {
      q: this.query || null,
      filter: this.picked?.[0],
      ...Object.fromEntries(this.selects.map(({ key, word }) => [key, word()])),
      [this.direction < 0 ? "down" : "up"]: this.sortColumn?.key,
      row: isChosen && id,
      turn: (isChosen && this.ids.slice(0, this.chosen).filter((other) => other === id).length) || null,
      size: this.pageSize !== PAGE_SIZES[0] && this.pageSize,
      page: this.page !== this.pageOf(this.chosen) && this.page + 1,
    };
  }

  restore(state) {
    this.input.value = state.q ?? "";
    this.picked = this.filters.find(([label]) => label === state.filter);
    for (const { key, node, words } of this.selects) node.selectedIndex = words.indexOf(state[key]) + 1;
    this.sortColumn = columnAt(this.shown, state.down ?? state.up);
    this.direction = state.down ? -1 : 1;
    this.sizes.selectedIndex = Math.max(PAGE_SIZES.indexOf(+state.size), 0);
    this.update({
      wanted: range(this.ids.length).filter((row) => this.ids[row] === state.row)[state.turn ?? 0],
    });
    if (+state.page) this.turnTo(Math.floor(state.page) - 1);
  }

  update({ wanted, toClosest } = {}) {
    this.query = this.input.value.trim();
    const found = this.query ? this.index().find(this.query) : { rows: this.all, entries: [] };
    let { rows } = found,
      closest;
    for (const { values, word } of this.selects.filter(({ node }) => node.selectedIndex))
      rows = rows.filter((row) => values[row] === word());
    // Someone who looks for a gene should find it, whichever filter the page began with.
    this.filter = this.picked ?? (this.query ? this.filters.at(-1) : this.usual);
    this.filters.forEach((filter, at) => {
      const passing = rows.filter(filter[1]);
      if (filter === this.filter) [this.rows, closest] = [this.sorted(passing), passing[0]];
      fill(this.chips[at], filter[0], " ", html("small", {}, whole(passing.length)));
      this.chips[at].setAttribute("aria-pressed", filter === this.filter);
    });
    this.headers.forEach((header, at) => {
      const way = this.direction > 0 ? "ascending" : "descending";
      header.ariaSort = this.shown[at] === this.sortColumn ? way : null;
    });
    this.tell(found);
    this.onNarrow?.(this.rows);
    this.choose(this.rows.includes(wanted) ? wanted : toClosest && this.query ? closest : this.rows[0]);
  }

  /** Say, right under the box, what became of the ids that were asked for. */
  tell(found) {
    const matched = found.entries.filter(({ meanings }) => meanings.length === 1);
    this.givenAs = grouped(matched.map(({ given, meanings: [id] }) => [id, given]));
    const settle = (given, id) => {
      this.input.value = [
        ...new Set(found.entries.map((each) => (each.given === given ? id : each.given))),
      ].join(", ");
      this.update();
      this.input.focus();
    };
    const nHidden = found.isList ? found.rows.length - this.rows.length : 0;
    fill(
      this.notice,
      this.search?.notice(found, this.whyAbsent, settle),
      nHidden > 0 && html("p", {}, `The filters hide ${whole(nHidden)} of the rows.`),
    );
  }

  sortBy(column) {
    const isBetterHigh = isNumeric(column) && !/rank|quality|_value/.test(column.key);
    this.direction = column === this.sortColumn ? -this.direction : isBetterHigh ? -1 : 1;
    this.sortColumn = column;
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

  choose(row) {
    this.chosen = row;
    const hadFocus = this.body.contains(document.activeElement);
    this.turnTo(this.pageOf(row));
    if (this.panel) {
      fill(
        this.panel,
        button("control back", () => this.leaveDetails(), "↑ Back to the table"),
        row === undefined ? aside("Nothing is chosen.") : this.details(row),
      ).scrollTop = 0;
    }
    this.onChoose?.(row);
    if (hadFocus) this.focusChosen();
  }

  /** Choose a row from elsewhere on the page, and lift whatever hides it. */
  reveal(row) {
    if (!this.rows.includes(row)) this.showOnly({});
    this.choose(row);
  }

  /** Start again from all rows, with a word for some of the menus. */
  showOnly(words) {
    const { up, down, size } = this.state();
    this.restore({ up, down, size, filter: this.filters.at(-1)[0], ...words });
  }

  /** Choose a row, and show the reader its details. After a click the keyboard stays in the table. */
  open(row, isClick = false) {
    this.reveal(row);
    if (!this.panel) return this.onOpen(row);
    if (!this.isBeside) return goTo(this.panel);
    spot = this.host.id;
    this.focusChosen();
    if (!isClick) this.panel.focus({ preventScroll: true });
  }

  get isBeside() {
    return this.panel?.offsetLeft > this.host.offsetLeft;
  }

  leaveDetails() {
    spot = this.host.id;
    this.focusChosen();
  }

  /** The details keep beside the table as it scrolls, but leave the screen with its first and last rows. */
  focusChosen() {
    if (this.page !== this.pageOf(this.chosen)) this.turnTo(this.pageOf(this.chosen));
    this.body.querySelector('[aria-current="true"] button')?.focus();
    if (!this.isBeside) return;
    const { top } = this.panel.getBoundingClientRect(),
      highest = parseFloat(getComputedStyle(this.panel).top);
    scrollBy(0, top - Math.min(Math.max(top, highest), innerHeight / 2));
  }

  step(event) {
    const step = { ArrowDown: 1, ArrowUp: -1, PageDown: this.pageSize, PageUp: -this.pageSize }[event.key];
    if (!step) return;
    event.preventDefault();
    const at = this.page * this.pageSize + event.target.closest("tr").sectionRowIndex + step;
    this.choose(this.rows[Math.min(Math.max(at, 0), this.rows.length - 1)]);
  }

  turnTo(page) {
    const last = Math.max(Math.ceil(this.rows.length / this.pageSize) - 1, 0);
    this.page = Math.min(Math.max(page, 0), last);
    const start = this.page * this.pageSize,
      rows = this.rows.slice(start, start + this.pageSize);
    fill(
      this.body,
      rows.map((row) => this.line(row)),
    );
    // A button that is disabled outright would drop the keyboard.
    this.turners[0].ariaDisabled = !this.page;
    this.turners[1].ariaDisabled = this.page === last;
    fill(
      this.status,
      rows.length
        ? `${whole(start + 1)}–${whole(start + rows.length)} of ${whole(this.rows.length)}`
        : `Nothing matches, among the ${whole(this.all.length)} listed here`,
      this.narrowing && ` (${this.narrowing})`,
    );
    this.onShow?.(rows);
  }

  /** What keeps rows out, in words. */
  get narrowing() {
    const picked = this.selects.filter(({ node }) => node.selectedIndex);
    return [
      this.filter !== this.filters.at(-1) && this.filter[0],
      ...picked.map(({ label, word }) => `${label}: ${word() || "none"}`),
      this.query && `“${shortened(this.query, 30)}”`,
    ]
      .filter(Boolean)
      .join(" · ");
  }

  line(row) {
    // The keyboard's Enter counts as a click of no mouse button.
    const open = (event) => visit(() => this.open(row, event.detail > 0));
    return html(
      "tr",
      this.isChoosable ? { "aria-current": row === this.chosen, onclick: open } : {},
      this.shown.map((column) => this.cell(column, row)),
    );
  }

  cell(column, row) {
    const text = textOf(column, row),
      kind = isNumeric(column) ? "number" : `${column.kind} of-${column.key}`;
    const cell = (...content) => html("td", { class: kind }, content);
    if (column === this.columns[0]) {
      const others = (this.givenAs.get(text) ?? []).filter((given) => bare(given) !== bare(text));
      return cell(
        this.isChoosable ? button("link", null, text || "(none)") : text,
        others.length > 0 && html("small", {}, `for ${others.join(", ")}`),
      );
    }
    if (column.kind === "sequence") return cell(sequence(text));
    if (column.kind === "prose") return cell(html("span", { title: text }, text));
    if (TAGGED.includes(column.key)) return cell(tag(text));
    return cell(text, doubt(valuesAt(this.columns, `${column.key}_signal`)?.[row]));
  }

  /** Every page of what is searched, filtered and sorted, with all that the details show. */
  lines() {
    const columns = [...this.columns, ...(this.extras?.() ?? [])];
    const given = this.ids.map((id) => this.givenAs.get(id)?.join(", ") ?? "");
    if (this.givenAs.size) columns.push({ key: "given", values: given });
    const cells = this.rows.map((row) => columns.map((column) => exported(column, row)));
    return [columns.map((column) => column.key), ...cells];
  }
}

/** The mark of a set that cannot be trusted. */
const doubt = (signal) => (signal && signal !== "yes" ? [" ", tag(signal)] : null);
