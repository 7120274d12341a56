// Finding rows by a list of ids, by part of an id, or by words in any column.

// A site that is half typed may be AKT1S1;T3 or AKT1S1_T3 or AKT1S1 T3.
const loosely = (name) => name.replace(/[\s;_:|()-]+/g, " ").trim();
const wordsOf = (text) => text.match(/[\p{L}\p{N}]+/gu) ?? [];
const isNumber = (text) => /^\d+$/.test(text);

/** The first column holds the ids. Rows come in `order`. */
class Search {
  constructor(columns, order, matcher) {
    const lowered = (texts) => texts.map((text) => text.toLowerCase());
    const texts = columns.slice(1).filter((column) => !isNumeric(column));
    Object.assign(this, { order, matcher, ids: columns[0].values });
    this.listed = new Set(this.ids);
    this.lower = lowered(this.ids);
    this.loose = this.lower.map(loosely);
    this.others = this.ids.map((id) => `\t${matcher.othersOf.get(id)}`);
    this.names = lowered(valuesAt(columns, "name") ?? this.ids);
    this.texts = lowered(
      this.ids.map((id, row) => [id, ...texts.map(({ values }) => values[row])].join("\t")),
    );
  }

  /** Return the rows, and the { given, meanings } of each id that was asked for. */
  find(query) {
    const entries = [...new Map(this.matcher.entries(query).map((each) => [each.given, each])).values()];
    const known = entries.filter(({ meanings }) => meanings.length),
      hasCommas = /[,\t]/.test(query);
    const list = () => {
      const ids = new Set(known.flatMap(({ meanings }) => (meanings.length === 1 ? meanings : [])));
      return { rows: this.order.filter((row) => ids.has(this.ids[row])), entries, isList: true };
    };
    if (known.length === entries.length && (known.length > 1 || hasCommas)) return list();

    const single = entries.length === 1 ? known : [],
      rows = this.containing(unquoted(query).toLowerCase(), single[0]?.meanings ?? []);
    // Among words, as in "alpha actinin 2", a number is no Entrez id.
    const hasWords = entries.some(({ given, meanings }) => !meanings.length && !isNumber(given));
    const nKnown = known.filter(({ given }) => !(hasWords && isNumber(given))).length;
    // "heart failure" is a phrase and "TTN, MYH7, x" a list. Two of these three signs make a list.
    const signs = [hasCommas, !rows.length, 2 * nKnown >= entries.length];
    const isList = signs.filter(Boolean).length > 1 && (entries.length > 1 || hasCommas);
    return isList ? list() : { rows, entries: single, isList: false };
  }

  /** Return the closest first: the ids that are `meant`, parts of ids, the name, and then any text. */
  containing(text, meant) {
    const loose = loosely(text) || text,
      words = wordsOf(text);
    const wanted = words.map((word) => new RegExp(isNumber(word) ? `(?<!\\d)${word}(?!\\d)` : word));
    const hasWords = (other) => wanted.length > 0 && wanted.every((word) => word.test(other));
    const tests = [
      (row) => meant.includes(this.ids[row]),
      (row) => this.lower[row].startsWith(text),
      (row) => hasWords(this.names[row]) && wordsOf(this.names[row]).length === words.length,
      (row) => this.lower[row].includes(text) || this.loose[row].startsWith(loose),
      (row) => this.others[row].includes(`\t${text}`),
      (row) => hasWords(this.names[row]),
      (row) => this.texts[row].includes(text),
      (row) => hasWords(this.texts[row]),
    ];
    const tiers = tests.map(() => []);
    for (const row of this.order) tiers[tests.findIndex((test) => test(row))]?.push(row);
    return tiers.flat();
  }

  /** Say what became of the ids. `whyAbsent` words one that has no row, and `settle` takes a reader's choice. */
  notice({ entries, isList }, whyAbsent, settle) {
    const single = entries.filter(({ meanings }) => meanings.length === 1);
    const absent = single.filter(({ meanings: [id] }) => !this.listed.has(id));
    const unknown = entries.filter(({ meanings }) => !meanings.length).map(({ given }) => given);
    const trouble = (heading, ...words) => html("p", {}, html("strong", {}, `${heading}: `), words);
    const choice = (given, id) => (this.listed.has(id) ? link(() => settle(given, id), id) : id);
    return [
      isList && html("p", {}, `Found ${whole(single.length - absent.length)} of ${whole(entries.length)}.`),
      entries
        .filter(({ meanings }) => meanings.length > 1)
        .map(({ given, meanings }) => {
          const choices = meanings.map((id) => choice(given, id));
          return trouble(
            isList ? "Ambiguous, so left out" : "Ambiguous",
            `${given} could be `,
            between(choices, " or "),
          );
        }),
      [...grouped(absent.map(({ meanings: [id] }) => [whyAbsent(id), id]))].map(([why, ids]) =>
        trouble(ids.join(", "), why),
      ),
      unknown.length > 0 && trouble("Not found", unknown.join(", ")),
    ];
  }
}
