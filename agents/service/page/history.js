// The log and the slider. A click on a line goes to that point of the game.

import { showChart } from "./chart.js";
import { $, capital, chip, element, seatColour } from "./dom.js";
import { shortCost } from "./review.js";

const SLACK = 24; // pixels from the log's end, within which it follows the game
let shown = []; // the log's lines that are on the page, each with its element
let place = null; // where the log was last turned to

/** In a review `next` is the number of the line that is about to be played, if there is one. */
export function showHistory(game, next, colours, go) {
  const { actions, cursor, log, record } = game;
  const wasAtEnd = $("log").scrollHeight - $("log").scrollTop - $("log").clientHeight < SLACK;
  const kept = shown.findIndex(({ line }, number) => line !== log[number]);
  const dropped = shown.splice(kept < 0 ? shown.length : kept);
  for (const part of dropped.flatMap(({ parts }) => parts)) part.remove();
  for (const line of log.slice(shown.length)) {
    const parts = lineParts(line, shown.length, shown.at(-1)?.line.round, record.players, colours, go);
    shown.push({ line, parts });
    $("log").append(...parts);
  }
  showMarks(game.reviewing ? (game.review?.marks ?? []) : []);

  const past = shown.findLast(({ line }) => line.before < cursor || cursor === actions);
  const item = (shown[next] ?? past)?.parts.at(-1);
  $("log").querySelector(".now")?.classList.remove("now");
  $("log").classList.toggle("unbegun", !item);
  item?.classList.add("now");
  const wanted = cursor === actions && next === null ? "end" : `${cursor} ${next}`;
  if (wanted !== place || dropped.length || (wanted === "end" && wasAtEnd)) turnTo(item, wanted);

  Object.assign($("slider"), { max: actions, value: cursor });
  $("count").value = `${cursor} of ${actions}`;
  showChart(game, past?.line.worth ?? game.opening_worth, go);
}

/** A line that is in sight stays where it is, as it may lie under the pointer. */
function turnTo(item, wanted) {
  const { scrollTop, clientHeight, scrollHeight } = $("log");
  place = wanted;
  if (wanted === "end" || !item) $("log").scrollTop = item ? scrollHeight : 0;
  else if (item.offsetTop < scrollTop || item.offsetTop + item.offsetHeight > scrollTop + clientHeight) {
    $("log").scrollTop = item.offsetTop + (item.offsetHeight - clientHeight) / 2;
  }
}

function showMarks(marks) {
  const old = $("log").querySelectorAll(".cost");
  if (old.length === marks.length) return;
  for (const cost of old) cost.remove();
  for (const { mistake, line } of marks) {
    shown[line].parts.at(-1).prepend(element("b", { className: "cost", title: `Better: ${mistake.better}` }, shortCost(mistake)));
  }
}

function lineParts(line, number, lastRound, players, colours, go) {
  const who = line.company ? chip(line.company, colours) : element("b", {}, players[line.seat].name);
  if (!line.company) who.style.color = seatColour(line.seat);
  const notes = line.notes.length ? element("small", {}, line.notes.join(" ")) : null;
  const item = element("li", { onclick: () => go.toLine(number) }, who, ` ${line.text}`, notes);
  if (line.round === lastRound) return [item];
  const heading = { className: "round", onclick: () => go.toAction(line.before) };
  return [element("li", heading, capital(line.round)), item];
}

/** Return the counts of actions at which a round begins. */
export function roundStarts(log) {
  return log.filter((line, number) => line.round !== log[number - 1]?.round).map((line) => line.before);
}
