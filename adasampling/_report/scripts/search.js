// Finding rows by any of their ids, or by a word in any column.

/** The first column holds the ids, and `others` each row's other ids, in lower case and between tabs. */
class Search {
  constructor(columns, others) {
    const texts = columns.slice(1).filter((column) => !isNumeric(column));
    this.ids = columns[0].values.map((id) => id.toLowerCase());
    this.loose = this.ids.map(loosely);
    this.others = this.ids.map((_, row) => `\t${others?.[row] ?? ""}\t`);
    this.texts = this.ids.map((_, row) =>
      texts
        .map((column) => column.values[row])
        .join("\t")
        .toLowerCase(),
    );
  }

  /** Return the matching rows, the closest first, and the ids of a list that match nothing. */
  find(query) {
    const text = query.toLowerCase(),
      rows = this.containing(text);
    const words = [...new Set(query.split(/[\s,]+/).filter(Boolean))];
    if (words.length < 2 || this.named(text).length) return { rows, missing: [] };
    const found = words.map((word) => this.named(word.toLowerCase()));
    const missing = words.filter((_, at) => !found[at].length);
    // "heart failure" is a phrase, but "TTN, MYH7" is a list even where a reason names both.
    if (missing.length === words.length || (rows.length && missing.length)) return { rows, missing: [] };
    return { rows: [...new Set(found.flat())], missing };
  }

  containing(text) {
    const name = unversioned(text),
      whole = `\t${name}\t`,
      start = `\t${name}`,
      tiers = [[], [], [], [], []];
    const loose = loosely(text) || text;
    this.ids.forEach((id, row) => {
      if (id === text) tiers[0].push(row);
      else if (this.loose[row] === loose || this.others[row].includes(whole)) tiers[1].push(row);
      else if (id.startsWith(text)) tiers[2].push(row);
      else if (id.includes(text) || this.loose[row].startsWith(loose) || this.others[row].includes(start))
        tiers[3].push(row);
      else if (this.texts[row].includes(text)) tiers[4].push(row);
    });
    return tiers.flat();
  }

  /** A row's own id beats another row's alias. */
  named(name) {
    this.indexes ??= [this.ids, this.others, this.loose].map((names) => {
      const index = new Map();
      names.forEach((text, row) => {
        for (const key of text.split("\t")) index.get(key)?.push(row) ?? index.set(key, [row]);
      });
      return index;
    });
    const [byOwnId, byOtherId, byLooseId] = this.indexes;
    return byOwnId.get(name) ?? byOtherId.get(unversioned(name)) ?? byLooseId.get(loosely(name)) ?? [];
  }
}

// A site may be written AKT1S1;T318; or AKT1S1_T318 or AKT1S1 T318.
const loosely = (name) => name.replace(/[\s;_:|()-]+/g, " ").trim();
const unversioned = (name) => name.replace(/^(ens[a-z]*\d{6,})\.\d+$/, "$1");
