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
    this.names = lowered(valuesAt(columns, "name") ?? this.ids).map(wordsOf);
    this.texts = lowered(
      this.ids.map((id, row) => [id, ...texts.map(({ values }) => values[row])].join("\t")),
    );
  }

  /** Return the rows, and the { given, meanings } of each id that was asked for. */
  find(query) {
    const entries = this.entriesOf(query),
      hasCommas = /[,\t]/.test(query);
    const known = entries.filter(({ meanings }) => meanings.length),
      isAllKnown = known.length === entries.length;
    const list = () => {
      const ids = new Set(known.flatMap(({ meanings }) => (meanings.length === 1 ? meanings : [])));
      return { rows: this.order.filter((row) => ids.has(this.ids[row])), entries, isList: true };
    };
    if (isAllKnown && (entries.length > 1 || hasCommas)) return list();

    // "IL 6" is IL6.
    const joined = hasCommas ? [] : this.matcher.meanings(query.replace(/[\s-]+/g, ""));
    const single = entries.length === 1 ? known : [],
      text = unquoted(query).toLowerCase(),
      words = wordsOf(text);
    const rows = this.containing(text, single[0]?.meanings ?? joined);
    const isName =
      joined.length > 0 || rows.some((row) => words.every((word) => this.names[row].includes(word)));
    // "heart failure" is a phrase and "TTN, MYH7, x" a list. Two of these three signs make a list.
    const signs = [hasCommas, !rows.length, 2 * known.length >= entries.length];
    const isList = !isName && signs.filter(Boolean).length > 1 && (entries.length > 1 || hasCommas);
    return isList ? list() : { rows, entries: single, isList: false };
  }

  entriesOf(query) {
    const entries = [...new Map(this.matcher.entries(query).map((each) => [each.given, each])).values()];
    // Beside a word, as in "alpha actinin 2" or "ERK 2", a small number is no Entrez id.
    const isPhrase =
      !/[,;\t]/.test(query) && entries.length < 5 && entries.some(({ given }) => !isNumber(given));
    return entries.flatMap(({ given, meanings }) => {
      if (meanings.length) return { given, meanings: isPhrase && /^\d\d?$/.test(given) ? [] : meanings };
      // In a list, a protein stands for all its sites.
      const proteins = given.split(" "),
        sites = proteins.map((protein) => this.matcher.sitesOn(protein));
      if (entries.length + proteins.length < 3 || !sites.every((ids) => ids.length))
        return { given, meanings };
      return sites.flatMap((ids, at) => ids.map((id) => ({ given: proteins[at], meanings: [id] })));
    });
  }

  /** Return the closest first: the ids that are `meant`, the name, parts of ids, and then any text. */
  containing(text, meant) {
    const loose = loosely(text) || text,
      words = wordsOf(text);
    const parts = words.map((word) => new RegExp(isNumber(word) ? `(?<!\\d)${word}(?!\\d)` : word));
    const isInName = (row) => words.length > 0 && words.every((word) => this.names[row].includes(word));
    const tests = [
      (row) => meant.includes(this.ids[row]),
      (row) => this.lower[row].startsWith(text),
      (row) => this.names[row].length === words.length && isInName(row),
      (row) => this.lower[row].includes(text) || this.loose[row].startsWith(loose),
      (row) => this.others[row].includes(`\t${text}`),
      isInName,
      (row) => this.texts[row].includes(text),
      (row) => parts.length > 0 && parts.every((part) => part.test(this.texts[row])),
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
    const ambiguous = entries.filter(({ meanings }) => meanings.length > 1);
    const count = (some) => whole(new Set(some.map(({ given }) => given)).size);
    return [
      isList &&
        html(
          "p",
          {},
          `Found ${count(single.filter(({ meanings: [id] }) => this.listed.has(id)))} of ${count(entries)}.`,
          ambiguous.length > 0 && ` Left out ${count(ambiguous)} as ambiguous.`,
        ),
      unknown.length > 0 && trouble("Not found", unknown.join(", ")),
      ambiguous.map(({ given, meanings }) => {
        const choices = meanings.map((id) => choice(given, id));
        return trouble("Ambiguous", `${given} could be `, between(choices, " or "));
      }),
      [...grouped(absent.map(({ meanings: [id] }) => [whyAbsent(id), id]))].map(([why, ids]) =>
        trouble(ids.join(", "), why),
      ),
    ];
  }
}
