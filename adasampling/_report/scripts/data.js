// Unpacking what page.py and tables.py packed.

async function unpack(text) {
  const binary = atob(text),
    bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

/** Return the numbers or texts of a packed list. A missing number is null. */
function valuesOf(packed) {
  const { scale, steps, multiples, words, codes } = packed;
  let sum = 0;
  packed.values ??=
    steps?.map((step) => (sum += step) / scale) ??
    multiples?.map((multiple) => (multiple === null ? null : multiple / scale)) ??
    codes?.map((code) => words[code]) ??
    words;
  return packed.values;
}

const columnsOf = (table) => table.map((column) => ({ ...column, values: valuesOf(column.values) }));
const valuesAt = (columns, key) => columns.find((column) => column.key === key)?.values;

const FORMATS = {
  whole,
  decimal: (number) => number.toFixed(3),
  score: (number, decimals = 4) => number.toFixed(decimals),
  factor: (number) => number.toFixed(1),
  percent: (number) => `${Math.round(100 * number)}%`,
};
const isNumeric = (column) => column.kind in FORMATS;

function textOf(column, row) {
  const value = column.values[row];
  return value === null ? "" : isNumeric(column) ? FORMATS[column.kind](value, column.decimals) : value;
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
