// The chart of each player's win chance or net worth. A click goes to that point of the game.

import { $, dot, element, seatColour, shape } from "./dom.js";
import { shortCost } from "./review.js";

const MARGIN = 7; // pixels above and below, so that a mark is whole
let prefersWorth = false;

const steadiedRows = new WeakMap();

/** The network wavers from one action to the next. A running median drops that, and keeps a true fall. */
function steadied(chances) {
  if (!steadiedRows.has(chances)) {
    const rows = chances.map((row, at) => {
      const reach = Math.min(Math.floor(chances.length / 100), at, chances.length - 1 - at);
      const near = chances.slice(at - reach, at + reach + 1);
      return row.map((_, seat) => near.map((own) => own[seat]).sort((one, other) => one - other)[reach]);
    });
    steadiedRows.set(chances, rows);
  }
  return steadiedRows.get(chances);
}

/** `worth` is that at the cursor. */
export function showChart(game, worth, go) {
  const { actions, cursor, record } = game;
  const chances = game.reviewing ? game.review?.chances : null;
  const ofChances = Boolean(chances) && !prefersWorth;
  $("charts").hidden = !chances;
  for (const [id, isWorth] of [["of-chances", false], ["of-worth", true]]) {
    $(id).ariaPressed = isWorth === prefersWorth;
    $(id).onclick = () => {
      prefersWorth = isWorth;
      showChart(game, worth, go);
    };
  }
  $("chart").ariaLabel = `${ofChances ? "Win chance" : "Net worth"} over the game`;
  $("legend").replaceChildren(
    ...record.players.map(({ name }, seat) => {
      const chance = chances ? element("i", {}, ` ${Math.round(chances[cursor][seat] * 100)}%`) : null;
      return element("span", {}, dot(seatColour(seat)), `${name.slice(0, 24)} `, element("b", {}, worth[seat]), chance);
    }),
  );

  const { clientWidth: width, clientHeight: height } = $("chart");
  const points = ofChances
    ? steadied(chances).map((row, at) => [at, row.map((chance) => chance * 100)])
    : [[0, game.opening_worth], ...game.log.map((line) => [line.after, line.worth])];
  const most = ofChances ? 100 : points.reduce((high, [, values]) => Math.max(high, ...values), 1);
  const count = Math.max(actions, 1);
  const x = (at) => (at / count) * width;
  const y = (value) => height - MARGIN - (value / most) * (height - 2 * MARGIN);
  const unit = 10 ** Math.floor(Math.log10(most));
  const step = most / unit > 6 ? 2 * unit : most / unit > 2.5 ? unit : unit / 2;
  const [parts, labels] = [[], []];
  for (let value = step; value <= most; value += step) {
    parts.push(shape("path", { d: `M0 ${y(value)}H${width}`, stroke: "#e6e0d0" }));
    labels.push(shape("text", { x: 0, y: y(value) + 10 }, ofChances ? `${value}%` : value));
  }
  record.players.forEach((_, seat) => {
    const line = points.map(([at, values]) => [x(at).toFixed(1), y(values[seat]).toFixed(1)]);
    const paint = { fill: "none", stroke: seatColour(seat), "stroke-width": 1.5, "stroke-linejoin": "round" };
    parts.push(shape("polyline", { points: line.join(" "), ...paint }));
  });
  parts.push(...labels, shape("path", { d: `M${x(cursor)} 0V${height}`, stroke: "#23211e" }));
  for (const { mistake, line } of chances ? game.review.marks : []) {
    const { action, seat, played } = mistake;
    const [, values] = points.findLast(([at]) => at <= action);
    const about = shape("title", {}, `${record.players[seat].name}: ${played} (${shortCost(mistake)})`);
    const place = { cx: x(action), cy: y(values[seat]), r: 4 + Math.min(mistake.cost * 10, 3) };
    parts.push(shape("circle", { ...place, class: "mark", fill: seatColour(seat), "data-line": line }, about));
  }
  $("chart").replaceChildren(shape("svg", { width, height }, ...parts));
  // The press picks the place, since a review at work may draw the chart anew before the release.
  $("chart").onpointerdown = (down) => {
    const { line } = down.target.dataset;
    const at = Math.round(((down.clientX - $("chart").getBoundingClientRect().left) / width) * count);
    $("chart").onpointerup = () => (line ? go.toLine(Number(line)) : go.toAction(at));
  };
  $("chart").onpointerleave = () => ($("chart").onpointerup = null);
}
