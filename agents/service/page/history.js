// The log and the chart of net worth. A click on either goes to that point of the game.

import { $, capital, chip, dot, element, seatColour, shape } from "./dom.js";

let shown = []; // the log's lines that are on the page, each with its element

export function showHistory(game, colours, seek) {
  const { actions, cursor, log, record } = game;
  const kept = shown.findIndex(({ line }, place) => line !== log[place]);
  for (const { parts } of shown.splice(kept < 0 ? shown.length : kept)) {
    for (const part of parts) part.remove();
  }
  for (const line of log.slice(shown.length)) {
    const parts = lineParts(line, shown.at(-1)?.line.round, record.players, colours, seek);
    shown.push({ line, parts });
    $("log").append(...parts);
  }
  const now = shown.findLast(({ line }) => line.before < cursor || cursor === actions);
  $("log").querySelector(".now")?.classList.remove("now");
  $("log").classList.toggle("unbegun", !now);
  const item = now?.parts.at(-1);
  item?.classList.add("now");
  $("log").scrollTop = item ? item.offsetTop + item.offsetHeight - $("log").clientHeight * 0.75 : 0;

  Object.assign($("slider"), { max: actions, value: cursor });
  $("count").value = `${cursor} of ${actions}`;
  const worth = now?.line.worth ?? game.opening_worth;
  $("legend").replaceChildren(
    ...record.players.map(({ name }, seat) =>
      element("span", {}, dot(seatColour(seat)), `${name.slice(0, 24)} `, element("b", {}, worth[seat])),
    ),
  );
  showChart(game, seek);
}

function lineParts(line, lastRound, players, colours, seek) {
  const who = line.company ? chip(line.company, colours) : element("b", {}, players[line.seat].name);
  if (!line.company) who.style.color = seatColour(line.seat);
  const notes = line.notes.length ? element("small", {}, line.notes.join(" ")) : null;
  const item = element("li", { onclick: () => seek(line.after) }, who, ` ${line.text}`, notes);
  if (line.round === lastRound) return [item];
  const heading = { className: "round", onclick: () => seek(line.before) };
  return [element("li", heading, capital(line.round)), item];
}

/** Return the counts of actions at which a round begins. */
export function roundStarts(log) {
  return log.filter((line, place) => line.round !== log[place - 1]?.round).map((line) => line.before);
}

function showChart({ actions, cursor, log, opening_worth, record }, seek) {
  const { clientWidth: width, clientHeight: height } = $("chart");
  const points = [{ after: 0, worth: opening_worth }, ...log];
  const most = points.reduce((high, { worth }) => Math.max(high, ...worth), 1);
  const count = Math.max(actions, 1);
  const x = (at) => (at / count) * width;
  const y = (worth) => height - 1 - (worth / most) * (height - 8);
  const unit = 10 ** Math.floor(Math.log10(most));
  const step = most / unit > 6 ? 2 * unit : most / unit > 2.5 ? unit : unit / 2;
  const parts = [];
  for (let worth = step; worth <= most; worth += step) {
    parts.push(shape("path", { d: `M0 ${y(worth)}H${width}`, stroke: "#e6e0d0" }));
    parts.push(shape("text", { x: 0, y: y(worth) + 10 }, worth));
  }
  record.players.forEach((_, seat) => {
    const line = points.map(({ after, worth }) => [x(after).toFixed(1), y(worth[seat]).toFixed(1)]);
    const paint = { fill: "none", stroke: seatColour(seat), "stroke-width": 1.6 };
    parts.push(shape("polyline", { points: line.join(" "), ...paint }));
  });
  parts.push(shape("path", { d: `M${x(cursor)} 0V${height}`, stroke: "#23211e" }));
  $("chart").replaceChildren(shape("svg", { width, height }, ...parts));
  $("chart").onclick = (event) => {
    const across = event.clientX - $("chart").getBoundingClientRect().left;
    seek(Math.round((across / width) * count));
  };
}
