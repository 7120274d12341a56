// Small plots.

const figure = (plot, ...below) => html("figure", {}, plot, below);
const caption = (...text) => html("figcaption", {}, text);
const canvasOf = (width, height, label, ...marks) =>
  svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "group", "aria-label": label }, marks);
const line = (x1, y1, x2, y2, stroke, more) => svg("line", { x1, y1, x2, y2, stroke, ...more });
const label = (x, y, anchor, text) => svg("text", { x, y, "text-anchor": anchor }, text);

/** Entries are { name, value, text, remark }. Negative values point left. */
function bars(entries, reach, kind = "") {
  const low = Math.min(0, ...entries.map(({ value }) => value));
  const span = Math.max(reach, Math.max(0, ...entries.map(({ value }) => value)) - low);
  return html(
    "ul",
    { class: `lifts ${kind}` },
    entries.map(({ name, value, text, remark }) => {
      const place = `left: ${(100 * (Math.min(value, 0) - low)) / span}%; width: ${(100 * Math.abs(value)) / span}%`;
      return html(
        "li",
        {},
        html("strong", {}, name),
        html("div", { class: "track" }, html("span", { class: value < 0 && "against", style: place })),
        html("span", { class: "number" }, text),
        remark ? html("span", { class: "aside" }, remark) : null,
      );
    }),
  );
}

function recoveryPlot(set, noun) {
  const last = set.compared + 1,
    colours = [BLUE, ORANGE, GREEN, RED, PURPLE];
  const x = (rank) => 42 + (370 * Math.log(rank)) / Math.log(last),
    y = (share) => 190 - 180 * share;
  const curves = set.curves.map(([, packed], at) => {
    const ranks = valuesOf(packed),
      steps = ranks.map((rank, found) => `H${x(rank)}V${y((found + 1) / ranks.length)}`);
    return svg("path", {
      d: `M${x(1)} ${y(0)}${steps.join("")}H${x(last)}`,
      fill: "none",
      stroke: colours[at],
      "stroke-width": at ? 1.5 : 2.5,
    });
  });
  const chance = range(51)
    .map((step) => last ** (step / 50))
    .map((rank) => `${x(rank)},${y(rank / last)}`);
  const plot = canvasOf(
    430,
    228,
    "The share of held-out positives found, by the number of candidates looked at",
    [0, 0.25, 0.5, 0.75, 1].map((share) => [
      line(x(1), y(share), x(last), y(share), "#e6eaee"),
      label(36, y(share) + 4, "end", percent(share)),
    ]),
    range(Math.floor(Math.log10(last)) + 1)
      .map((power) => 10 ** power)
      .map((rank) => [
        line(x(rank), y(0), x(rank), y(0) + 4, GREY),
        label(x(rank), 207, "middle", whole(rank)),
      ]),
    label(227, 224, "middle", "Top candidates looked at"),
    svg("polyline", { points: chance.join(" "), fill: "none", stroke: GREY, "stroke-dasharray": "3 3" }),
    curves.reverse(),
    set.cuts.map(([share, rank]) => {
      // The curves rise to the right, so the words go to whichever edge is further from the dot.
      const [edge, anchor] = rank > last ** 0.4 ? [x(1) + 3, "start"] : [x(last), "end"];
      return [
        line(edge, y(share), x(rank), y(share), GREY),
        svg("circle", { cx: x(rank), cy: y(share), r: 3.5 }),
        label(edge, y(share) - 4, anchor, `${percent(share)} in the best ${whole(rank)}`),
      ];
    }),
  );
  const names = [...set.curves.map(([name], at) => [colours[at], name, "line"]), [GREY, "chance", "line"]];
  return figure(
    plot,
    legend(names),
    caption(
      `The share of held-out ${noun}s that are found again. Higher is better.`,
      set.cuts.length > 0 && " The dots mark where to cut the list.",
    ),
  );
}

const RESIDUE_COLOURS = [
  ["KRH", BLUE],
  ["DE", RED],
  ["STYNQ", GREEN],
  ["P", ORANGE],
];

/** Stacks are [position, [[letter, height]]]. */
function logo(stacks) {
  const font = "bold 100px sans-serif",
    ruler = Object.assign(html("canvas").getContext("2d"), { font });
  const tallest = Math.max(
    ...stacks.map(([, letters]) => letters.reduce((sum, [, height]) => sum + height, 0)),
  );
  const width = 420 / stacks.length;
  const marks = stacks.map(([position, letters], at) => {
    const middle = 5 + (at + 0.5) * width;
    let base = 110;
    const drawn = letters.map(([letter, value]) => {
      const box = ruler.measureText(letter),
        height = (105 * value) / tallest;
      const stretch = height / (box.actualBoundingBoxAscent + box.actualBoundingBoxDescent);
      const place = `translate(${middle} ${base - stretch * box.actualBoundingBoxDescent}) scale(${width / Math.max(box.width, 60)} ${stretch})`;
      const colour = RESIDUE_COLOURS.find(([residues]) => residues.includes(letter))?.[1] ?? "#333";
      base -= height;
      return svg(
        "text",
        { transform: place, "text-anchor": "middle", style: `font: ${font}; fill: ${colour}` },
        letter,
      );
    });
    const isNumbered = stacks.length < 20 || position % 5 === 0;
    return [drawn, isNumbered && label(middle, 126, "middle", `${position > 0 ? "+" : ""}${position}`)];
  });
  const plot = canvasOf(430, 130, "The sequence motif", line(5, 111, 425, 111, GREY), marks);
  plot.classList.add("logo");
  return figure(
    plot,
    caption("The motif, by position from the site. A taller letter adds more to the known sites' scores."),
  );
}
