// Unpacking what page.py and tables.py packed.

async function unpack(text) {
  const binary = atob(text),
    bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

/** Return the numbers or texts of a packed list. A missing number is null. */
function valuesOf(packed) {
  if (packed.values) return packed.values;
  const { scale, steps, multiples, words, codes, halfway = [] } = packed;
  let sum = 0;
  packed.values =
    steps?.map((step) => (sum += step) / scale) ??
    multiples?.map((multiple) => (multiple === null ? null : multiple / scale)) ??
    codes?.map((code) => words[code]) ??
    words;
  // A nudge makes these round as they do in Python. Exports undo it.
  for (const [row, way] of halfway) packed.values[row] += way / 1000 / scale;
  return packed.values;
}

const columnsOf = (table) => table.map((column) => ({ ...column, values: valuesOf(column.values) }));
const columnAt = (columns, key) => columns.find((column) => column.key === key);
const valuesAt = (columns, key) => columnAt(columns, key)?.values;
const isNumeric = (column) => "decimals" in column || "digits" in column;
const percent = (share) => `${Math.round(100 * share)}%`;

const numberFormats = [];

function formatted(value, { kind, decimals, digits }) {
  if (kind === "percent") return percent(value);
  if (digits) {
    if (Number.isInteger(value)) return `${value}`;
    const rounded = +value.toPrecision(digits);
    return Math.abs(rounded) < 1e-4 ? rounded.toExponential() : `${rounded}`;
  }
  numberFormats[decimals] ??= new Intl.NumberFormat("en", {
    minimumFractionDigits: decimals,
    maximumFractionDigits: decimals,
    signDisplay: "negative",
  });
  return numberFormats[decimals].format(value);
}

function textOf(column, row) {
  const value = column.values[row];
  return value === null ? "" : isNumeric(column) ? formatted(value, column) : value;
}

/** A number has two decimals more than the page shows. */
function exported(column, row) {
  const value = column.values[row];
  return value !== null && "decimals" in column ? +value.toFixed(column.decimals + 2) : value;
}

/** List what these columns hold for a row, where they hold anything. */
function facts(columns, row) {
  return html(
    "dl",
    {},
    columns
      .filter((column) => textOf(column, row))
      .map((column) => [
        html("dt", { title: column.help }, column.label),
        html("dd", {}, textOf(column, row)),
      ]),
  );
}
