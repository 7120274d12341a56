// One set's listed rows, and why each of them stands where it does.

const STATUS_MEANINGS = {
  "first-time": "HPO ties it to no disease yet.",
  "has a disease": "HPO ties it to a disease already, which may be this one.",
};
const TOLD_WITH_THE_RANK = ["rank_low", "rank_high", "held_out_rank"];

const isCandidate = (status) => !status.startsWith("known");

/** A row counts among the rows of the page, and a place among those that the set lists. */
class RankedSet {
  constructor(packed, signal) {
    Object.assign(this, packed, { signal, rows: valuesOf(packed.rows), columns: columnsOf(packed.columns) });
  }

  value(key, place) {
    return valuesAt(this.columns, key)?.[place] ?? null;
  }

  text(key, place) {
    return textOf(columnAt(this.columns, key), place);
  }

  standing(place) {
    const isHeldOut = this.value("held_out_rank", place) !== null,
      isSpread = this.value("rank_low", place) !== this.value("rank_high", place);
    const meaning = STATUS_MEANINGS[this.value("status", place)];
    return [
      html(
        "p",
        {},
        html("strong", {}, `Rank ${this.text("rank", place)}`),
        ` of ${whole(this.ranked)}`,
        this.signal && [` for ${this.name}`, doubt(this.signal)],
        isHeldOut
          ? `. It was learnt from; when held out, it ranked ${this.text("held_out_rank", place)}.`
          : isSpread && ` (${this.text("rank_low", place)}–${this.text("rank_high", place)} in the ensemble)`,
      ),
      meaning && aside(meaning),
    ];
  }

  /** What the table has no room for. */
  facts(place) {
    const isWanted = ({ shown, key, values }) => !shown && !TOLD_WITH_THE_RANK.includes(key) && values[place];
    return facts(this.columns.filter(isWanted), place);
  }

  evidence(place, heading = "What speaks for it (+) and against it (−)") {
    const at = valuesOf(this.explained.places).indexOf(place);
    const entries = this.explained.sources.map(({ name, lifts, reasons }) => {
      const value = valuesOf(lifts)[at],
        text = `${value < 0 ? "−" : "+"}${Math.abs(value).toFixed(2)}`;
      return { name, value, text, remark: valuesOf(reasons)[at] };
    });
    entries.sort((a, b) => b.value - a.value);
    const call = `${this.signal ? "result[name]" : "ranking"}.explain(id)`;
    return [
      html("h4", {}, heading),
      at < 0
        ? aside(
            this.value("why", place) || `The page has no room for its evidence. In Python, ${call} gives it.`,
          )
        : [
            bars(entries, 2),
            aside("A bar is what the log-odds of its score lose if that source is average."),
          ],
      this.motif && [html("h4", {}, this.name ? `The motif of ${this.name}` : "The motif"), logo(this.motif)],
    ];
  }

  /** Each source's part, as columns to export. */
  evidenceColumns() {
    const at = new Map(valuesOf(this.explained.places).map((place, at) => [place, at]));
    const column = (key, packed) => ({
      key,
      values: this.rows.map((_, place) => valuesOf(packed)[at.get(place)] ?? null),
    });
    return this.explained.sources.flatMap(({ name, lifts, reasons }) => [
      column(`${name}: lift`, lifts),
      column(`${name}: reason`, reasons),
    ]);
  }
}
