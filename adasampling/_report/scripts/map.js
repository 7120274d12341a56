// The embedding, once by given label and once by what the reader chooses.

const MAP_WIDTH = 1200,
  MAP_HEIGHT = 900,
  MAP_MARGIN = 30;
const CLASS_COLOURS = [
  BLUE,
  ORANGE,
  GREEN,
  RED,
  "#cc79a7",
  "#56b4e9",
  "#b8a800",
  "#5d3a9b",
  "#8c564b",
  "#1b2430",
];
const UNCOLOURED = "#d5dae0";

class LabelMap {
  constructor({ map, classes }, columns, onPick) {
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
    this.points = range(label.length)
      .filter((row) => valuesOf(map.sampled)[row])
      .reverse();
    this.radius = Math.min(8, Math.max(2, 200 / Math.sqrt(this.points.length)));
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
      key: words.every((word) => colourOf.has(word)) ? names : [...names, [UNCOLOURED, "none"]],
    });
    const shade = (doubt) =>
      doubt === null ? UNCOLOURED : `hsl(24 ${10 + 90 * doubt}% ${85 - 50 * doubt}%)`;
    const byDoubt = (doubt, low, high) => ({
      colour: (row) => shade(doubt(row)),
      key: [
        [shade(0), low],
        [shade(1), high],
      ],
    });
    const views = {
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
    const [left, right] = this.panels,
      axes = `Across: ${map.axes[0]}. Up: ${map.axes[1]}.`;
    const menu = html(
      "select",
      {
        "aria-label": "Colour the second map by",
        onchange: () => this.paint(right, views[menu.value], menu.value),
      },
      Object.keys(views).map((name) => html("option", {}, name)),
    );
    this.chosen = html("p", { class: "aside", role: "status" });
    fill(
      byId("map-plot"),
      html(
        "div",
        { class: "pair" },
        this.panels.map((panel) =>
          figure(
            html("div", { class: "bar" }, panel.title, panel === right && menu),
            panel.canvas,
            panel.key,
          ),
        ),
      ),
      this.chosen,
      aside(axes),
    );
    this.paint(left, byClass(label), "Given label");
    menu.onchange();
  }

  panel(onPick) {
    const canvas = html("canvas", { width: MAP_WIDTH, height: MAP_HEIGHT, role: "img" });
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
      points: html("canvas", { width: MAP_WIDTH, height: MAP_HEIGHT }),
    };
  }

  /** The points are drawn once, off the screen, so that marking another row is quick. */
  paint(panel, { colour, key }, title) {
    const pen = panel.points.getContext("2d");
    pen.clearRect(0, 0, MAP_WIDTH, MAP_HEIGHT);
    for (const row of this.points) {
      pen.fillStyle = colour(row);
      pen.beginPath();
      pen.arc(this.x[row], this.y[row], this.radius, 0, 2 * Math.PI);
      pen.fill();
    }
    fill(panel.title, title);
    fill(panel.key, legend(key));
    panel.canvas.ariaLabel = `The rows, coloured by ${title.toLowerCase()}`;
    this.show(panel.canvas, panel.points, this.marked);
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
    fill(this.chosen, row !== undefined && `The ring marks ${this.describe(row)}.`);
  }

  inset(row) {
    const canvas = html("canvas", {
      width: MAP_WIDTH,
      height: MAP_HEIGHT,
      role: "img",
      "aria-label": "Its place on the map",
    });
    return [
      html("h4", {}, "Its place among the given labels"),
      this.show(canvas, this.panels[0].points, row),
    ];
  }
}
