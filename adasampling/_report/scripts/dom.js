// Building elements. Text only ever becomes a text node, so nothing that a user wrote is read as markup.

const BLUE = "#0072b2",
  ORANGE = "#e69f00",
  GREEN = "#009e73",
  RED = "#d55e00",
  PURPLE = "#cc79a7",
  GREY = "#8c8c8c";

const byId = (id) => document.getElementById(id);
const isGiven = (value) => value !== null && value !== undefined && value !== false;

function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter(isGiven));
  return node;
}

function dress(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node[name] = value;
    else if (isGiven(value)) node.setAttribute(name, value);
  }
  return fill(node, children);
}

const html = (tag, attributes = {}, ...children) => dress(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  dress(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const button = (kind, onclick, ...children) =>
  html("button", { type: "button", class: kind, onclick }, children);
const tag = (word) => html("span", { class: "tag", "data-word": word }, word);
const aside = (...children) => html("p", { class: "aside" }, children);

/** A window of residues, with its site marked. */
function sequence(text) {
  const middle = Math.floor(text.length / 2);
  return html(
    "code",
    {},
    text.slice(0, middle),
    html("mark", {}, text.charAt(middle)),
    text.slice(middle + 1),
  );
}

/** Entries are [colour, text, class]. */
function legend(entries) {
  return html(
    "ul",
    { class: "legend" },
    entries.map(([colour, text, shape]) => {
      const mark = html("i", { class: shape });
      mark.style.backgroundColor = colour;
      return html("li", {}, mark, text);
    }),
  );
}

const whole = (number) => number.toLocaleString("en");
const range = (length) => Array.from({ length }, (_, at) => at);
const between = (parts, joint) => parts.flatMap((part, at) => (at ? [joint, part] : [part]));

/** Names that begin alike often differ at their end, so the middle gives way. */
function shortened(text, most) {
  const half = Math.floor((most - 1) / 2);
  return text.length > most ? `${text.slice(0, most - 1 - half)}…${text.slice(-half)}` : text;
}

/** Return a map from each key to its values. */
function grouped(pairs) {
  const groups = new Map();
  for (const [key, value] of pairs) groups.get(key)?.push(value) ?? groups.set(key, [value]);
  return groups;
}

/** Rows are lists of cells. */
function tableOf(attributes, headings, rows) {
  const line = (cells) => html("tr", {}, cells);
  return html("table", attributes, html("thead", {}, line(headings)), html("tbody", {}, rows.map(line)));
}
