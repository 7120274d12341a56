// A row's neighbourhood: its known partners first, then its best-ranked ones.

const MOST_PARTNERS = 14,
  MOST_KNOWN_PARTNERS = 10;
const EDGE_COLOURS = [GREEN, PURPLE, ORANGE, "#56b4e9"];

/** Return each row's partners. */
function partnersIn(network) {
  if (!network.partners) {
    network.partners = network.counts.map(() => []);
    let edge = 0;
    network.counts.forEach((count, first) => {
      for (let second = first, end = edge + count; edge < end; edge++) {
        second += network.gaps[edge];
        network.partners[first].push(second);
        network.partners[second].push(first);
      }
    });
  }
  return network.partners;
}

/** `standing(row)` gives { id, isKnown, rank }, with no rank for a row that cannot be opened. */
function neighbourhood(networks, centre, standing, open, knownAs) {
  const own = networks.map((network) => new Set(partnersIn(network)[centre]));
  const all = [...new Set(own.flatMap((partners) => [...partners]))].map((row) => ({
    row,
    ...standing(row),
  }));
  all.sort((a, b) => b.isKnown - a.isKnown || (a.rank ?? Number.MAX_VALUE) - (b.rank ?? Number.MAX_VALUE));
  const totals = networks.map((network) => `${whole(network.links[centre])} in ${network.name}`).join(", ");
  if (!all.length) return aside(`Partners: ${totals}. None is on this page.`);

  const known = all.filter((node) => node.isKnown),
    others = all.slice(known.length);
  const nKnown = Math.max(MOST_PARTNERS - others.length, MOST_KNOWN_PARTNERS);
  const ring = [...known.slice(0, nKnown), ...others].slice(0, MOST_PARTNERS);
  const middle = { row: centre, ...standing(centre), x: 200, y: 112 };
  ring.forEach((node, at) => {
    node.angle = (2 * Math.PI * (at + 0.5)) / ring.length - Math.PI / 2;
    Object.assign(node, {
      x: middle.x + 112 * Math.cos(node.angle),
      y: middle.y + 92 * Math.sin(node.angle),
    });
  });
  const isLinked = (a, b) => networks.some((network) => partnersIn(network)[a.row].includes(b.row));
  const chords = ring.flatMap((a, at) =>
    ring
      .slice(0, at)
      .filter((b) => isLinked(a, b))
      .map((b) => line(a.x, a.y, b.x, b.y, "#dfe4e9")),
  );
  const colourOf = (at) => EDGE_COLOURS[at % EDGE_COLOURS.length];
  const spokes = ring.map((node) => {
    const holding = range(networks.length).filter((at) => own[at].has(node.row));
    return holding.map((at, turn) => {
      const shift = 3 * (turn - (holding.length - 1) / 2),
        dx = -shift * Math.sin(node.angle),
        dy = shift * Math.cos(node.angle);
      return line(middle.x + dx, middle.y + dy, node.x + dx, node.y + dy, colourOf(at), {
        "stroke-width": 1.6,
      });
    });
  });
  const dot = (node, r, colour) =>
    svg("circle", { cx: node.x, cy: node.y, r, fill: node.isKnown ? BLUE : colour, stroke: "#566170" });
  const nodes = ring.map((node) => {
    const side = node.x < middle.x - 1 ? -1 : 1,
      opens = node.rank !== undefined && {
        role: "button",
        tabindex: 0,
        onclick: () => visit(() => open(node.row)),
        onkeydown: (event) => {
          if (!["Enter", " "].includes(event.key)) return;
          event.preventDefault();
          visit(() => open(node.row));
        },
      };
    return svg(
      "g",
      { class: "node", ...opens },
      svg("title", {}, node.id, node.isKnown && `, ${knownAs}`, opens && `, rank ${whole(node.rank)}`),
      dot(node, 6.5, "#fff"),
      label(node.x + 10 * side, node.y + 4, side < 0 ? "end" : "start", shortened(node.id, 12)),
    );
  });
  const name = svg(
    "g",
    { class: "node", "font-weight": 700 },
    dot(middle, 9, "#1b2430"),
    label(middle.x, middle.y - 14, "middle", shortened(middle.id, 16)),
  );
  return figure(
    canvasOf(400, 222, `The partners of ${middle.id}`, chords, spokes, nodes, name),
    legend([
      [BLUE, knownAs],
      ["#fff", "other"],
      ...networks.map((network, at) => [colourOf(at), network.name, "line"]),
    ]),
    caption(
      `Partners: ${totals}. This page has ${whole(all.length)}, ${whole(known.length)} of them ${knownAs}.`,
      ring.length < all.length && " The best-ranked are drawn.",
    ),
  );
}
