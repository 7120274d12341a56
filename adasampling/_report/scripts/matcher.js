// Which id a text stands for, by the rules of _ids/matching.py. Python has settled the aliases already.

const bare = (text) =>
  text
    .replace(/[\u200b\ufeff]/g, "")
    .trim()
    .replace(/\s+/g, " ")
    .toLowerCase()
    .replace(/^(ens[a-z]*\d{6,})\.\d+/, "$1");
const unquoted = (text) => text.replace(/^[\s"'“”‘’`]+|[\s"'“”‘’`]+$/g, "");
// As R and Python print a list.
const unbracketed = (text) => text.replace(/^\s*(?:c?\(|[[{])|[)\]}]\s*$/g, "");
const RESIDUES = { SER: "S", THR: "T", TYR: "Y" };

class Matcher {
  /** Patterns of a site's id, which the page brings along. */
  static siteSpellings = [];

  /** `others` has each id's other names between tabs, and `further` pairs of a name and its meanings. */
  constructor(ids, others = [], further = []) {
    this.othersOf = new Map(ids.map((id, at) => [id, others[at] ?? ""]));
    this.further = new Map(further);
  }

  /** Return the ids that a text could mean. Only a single one is a match. */
  meanings(text) {
    if (this.othersOf.has(text)) return [text];
    this.byId ??= grouped([...this.othersOf.keys()].map((id) => [bare(id), id]));
    this.byName ??= grouped(
      [...this.othersOf].flatMap(([id, names]) => (names ? names.split("\t").map((name) => [name, id]) : [])),
    );
    const name = bare(text);
    return this.byName.get(name) ?? this.further.get(name) ?? this.byId.get(name) ?? this.asSite(name);
  }

  /** S318 and T318 are different claims, but a bare 318 agrees with either. */
  asSite(name) {
    const site = siteOf(name);
    if (!site) return [];
    this.bySite ??= [this.byId, this.byName].map((names) =>
      grouped(
        [...names].flatMap(([spelling, ids]) => {
          const own = siteOf(spelling);
          return own ? ids.map((id) => [own.key, { id, residue: own.residue }]) : [];
        }),
      ),
    );
    const agrees = ({ residue }) => !residue || !site.residue || residue === site.residue;
    const found = this.bySite
      .map((sites) => sites.get(site.key)?.filter(agrees))
      .find((some) => some?.length);
    return [...new Set(found?.map(({ id }) => id))];
  }

  /** Return the ids of a protein's sites. */
  sitesOn(protein) {
    this.byProtein ??= grouped([...this.othersOf.keys()].map((id) => [siteOf(bare(id))?.protein, id]));
    return this.byProtein.get(bare(protein)) ?? [];
  }

  /** Part a pasted list into { given, meanings }. Spaces and semicolons part only where that finds an id. */
  entries(text, joints = [/[,\t|]/, / (?!p?(?:ser|thr|tyr|[sty])\d+\b)/i, /;/, / /]) {
    const forms = [text.trim(), unquoted(text), unquoted(unbracketed(text))];
    const given = forms.find((form) => this.meanings(form).length);
    if (given !== undefined) return [{ given, meanings: this.meanings(given) }];
    const name = siteOf(forms[1]) ? forms[1] : forms[2].replace(/;+$/, "");
    const unknown = name ? [{ given: name, meanings: [] }] : [];
    if (!joints.length) return unknown;
    const pieces = text.split(joints[0]).flatMap((piece) => this.entries(piece, joints.slice(1)));
    return joints[0].test(",") || pieces.some(({ meanings }) => meanings.length) ? pieces : unknown;
  }
}

function siteOf(name) {
  for (const spelling of Matcher.siteSpellings) {
    const { protein, residue, position, after } = spelling.exec(name)?.groups ?? {};
    const letters = (residue ?? after ?? "").toUpperCase();
    if (protein) return { protein, key: `${protein} ${+position}`, residue: RESIDUES[letters] ?? letters };
  }
  return null;
}
