// The embedding, once by given label and once by what the reader chooses.

const MAP_WIDTH = 1200,
  MAP_HEIGHT = 900,
  MAP_MARGIN = 30;
const CLASS_COLOURS = [
  BLUE,
  ORANGE,
  GREEN,
  RED,
  PURPLE,
  "#56b4e9",
  "#b8a800",
  "#5d3a9b",
  "#8c564b",
  "#1b2430",
];
const UNCOLOURED = "#aab3be",
  LEFT_OUT = "#e9ecf0";

const blankMap = (more) => html("canvas", { width: MAP_WIDTH, height: MAP_HEIGHT, ...more });

/** A pick of a point chooses its row, and the words under the maps then open it. */
class LabelMap {
  constructor({ map, classes }, columns, onPick, onOpen) {
    const [label, suggested, status, quality, novelty] = [
      "label",
      "suggested",
      "status",
      "label_quality",
      "novelty",
    ].map((key) => valuesAt(columns, key));
    this.x = valuesOf(map.x).map((x) => (x === null ? NaN : MAP_MARGIN + x * (MAP_WIDTH - 2 * MAP_MARGIN)));
    this.y = valuesOf(map.y).map((y) =>
      y === null ? NaN : MAP_HEIGHT - MAP_MARGIN - y * (MAP_HEIGHT - 2 * MAP_MARGIN),
    );
    // The doubtful rows come first, and are drawn last.
    this.sample = range(label.length)
      .filter((row) => valuesOf(map.sampled)[row])
      .reverse();
    this.onOpen = onOpen;
    this.describe = (row) =>
      `${columns[0].values[row]}: ${label[row] || "no label"} → ${suggested[row] || "no suggestion"}`;

    const colourOf = new Map(
      classes.map((name, at) => [
        name,
        valuesOf(map.colours)[at] || CLASS_COLOURS[at] || `hsl(${at * 137.5} 60% ${at % 2 ? 40 : 62}%)`,
      ]),
    );
    const names = [...colourOf].map(([name, colour]) => [colour, name]);
    const byClass = (words) => ({
      colour: (row) => colourOf.get(words[row]) ?? UNCOLOURED,
      key: (rows) => {
        const seen = new Set(rows.map((row) => (colourOf.has(words[row]) ? words[row] : null)));
        return [
          ...names.filter(([, name]) => seen.has(name)),
          ...(seen.has(null) ? [[UNCOLOURED, "none"]] : []),
        ];
      },
    });
    const shade = (doubt) =>
      doubt === null ? UNCOLOURED : `hsl(24 ${10 + 90 * doubt}% ${85 - 50 * doubt}%)`;
    const byDoubt = (doubt, low, high) => ({
      colour: (row) => shade(doubt(row)),
      key: () => [
        [shade(0), low],
        [shade(1), high],
      ],
    });
    this.views = {
      "Given label": byClass(label),
      "Suggested label": byClass(suggested),
      Flagged: byDoubt((row) => +(status[row] === "flagged"), "not flagged", "flagged"),
      "Label quality": byDoubt(
        (row) => (quality[row] === null ? null : 1 - quality[row]),
        "sound",
        "doubtful",
      ),
      Novelty: byDoubt((row) => novelty[row], "usual", "unlike every class"),
    };

    this.panels = [this.panel(onPick), this.panel(onPick)];
    this.menu = html(
      "select",
      { "aria-label": "Colour the second map by", onchange: () => this.paint() },
      Object.keys(this.views)
        .slice(1)
        .map((name) => html("option", {}, name)),
    );
    this.shown = html("p", { class: "aside", role: "status" });
    this.chosen = html("p", { class: "aside", role: "status" });
    fill(
      byId("map-plot"),
      this.shown,
      this.chosen,
      html(
        "div",
        { class: "pair" },
        this.panels.map((panel, at) =>
          figure(html("div", { class: "bar" }, panel.title, at > 0 && this.menu), panel.canvas, panel.key),
        ),
      ),
      aside(`Across: ${map.axes[0]}. Up: ${map.axes[1]}.`),
    );
    parts.set("map", this);
  }

  state() {
    return { colour: this.menu.selectedIndex > 0 && this.menu.value };
  }

  restore({ colour }) {
    this.menu.selectedIndex = Math.max(Object.keys(this.views).indexOf(colour) - 1, 0);
    this.paint();
  }

  /** Colour only the rows of the table, over a grey sample of the rest. */
  narrow(rows, narrowing) {
    const points = narrowing ? rows.toSorted((a, b) => b - a) : this.sample;
    fill(
      this.shown,
      Boolean(narrowing) && `In colour: ${whole(rows.length)} of the rows (${narrowing}). The rest are grey.`,
    );
    if (points === this.points) return;
    this.points = points;
    this.paint();
  }

  panel(onPick) {
    const canvas = blankMap({ role: "img" });
    const nearest = (event) => {
      const scale = MAP_WIDTH / canvas.clientWidth,
        x = event.offsetX * scale,
        y = event.offsetY * scale;
      let best,
        least = 30 ** 2;
      for (const row of this.points) {
        const distance = (this.x[row] - x) ** 2 + (this.y[row] - y) ** 2;
        if (distance <= least) [best, least] = [row, distance];
      }
      return best;
    };
    canvas.onmousemove = (event) => {
      const row = nearest(event);
      canvas.title = row === undefined ? "" : this.describe(row);
    };
    canvas.onclick = (event) => {
      const row = nearest(event);
      if (row !== undefined) onPick(row);
    };
    return {
      canvas,
      title: html("strong"),
      key: html("div"),
    };
  }

  /** The points are drawn off the screen, so that marking another row is quick. */
  paint() {
    const draw = (canvas, rows, colour) => {
      const pen = canvas.getContext("2d"),
        radius = Math.min(9, Math.max(2.5, 250 / Math.sqrt(rows.length)));
      for (const row of rows) {
        pen.fillStyle = colour(row);
        pen.beginPath();
        pen.arc(this.x[row], this.y[row], radius, 0, 2 * Math.PI);
        pen.fill();
      }
      return canvas;
    };
    const isNarrowed = this.points !== this.sample;
    if (isNarrowed) this.backdrop ??= draw(blankMap(), this.sample, () => LEFT_OUT);
    ["Given label", this.menu.value].forEach((title, at) => {
      const panel = this.panels[at],
        { colour, key } = this.views[title];
      panel.points = blankMap();
      if (isNarrowed) panel.points.getContext("2d").drawImage(this.backdrop, 0, 0);
      draw(panel.points, this.points, colour);
      fill(panel.title, title);
      fill(panel.key, legend(key(this.points)));
      panel.canvas.ariaLabel = `The rows, coloured by ${title.toLowerCase()}`;
      this.show(panel.canvas, panel.points, this.marked);
    });
  }

  show(canvas, points, row) {
    const pen = canvas.getContext("2d");
    pen.clearRect(0, 0, MAP_WIDTH, MAP_HEIGHT);
    pen.drawImage(points, 0, 0);
    for (const [colour, width] of [
      ["#fff", 11],
      ["#000", 5],
    ]) {
      Object.assign(pen, { strokeStyle: colour, lineWidth: width }).beginPath();
      pen.arc(this.x[row], this.y[row], 22, 0, 2 * Math.PI);
      pen.stroke();
    }
    return canvas;
  }

  mark(row) {
    this.marked = row;
    for (const { canvas, points } of this.panels) this.show(canvas, points, row);
    const open = link(() => this.onOpen(row), "See its details");
    fill(this.chosen, row !== undefined && [`The ring marks ${this.describe(row)}. `, open]);
  }

  inset(row) {
    const canvas = blankMap({ role: "img", "aria-label": "Its place on the map" });
    return [
      html("h4", {}, "Its place among the given labels"),
      this.show(canvas, this.panels[0].points, row),
    ];
  }
}
