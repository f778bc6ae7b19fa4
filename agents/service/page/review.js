// A game's review: the win chances, and then the search for mistakes, a slice at a time.

import { $, capital, chip, dot, element, seatColour } from "./dom.js";
import { findReview, saveReview } from "./games.js";
import { ask } from "./service.js";

let lastShown = "";

export const betterInWords = ({ better, then }) => [better, ...then].join(", then ");

/** The dearest comes first. */
function withoutRepeats(marks) {
  marks.sort((one, other) => other.mistake.cost - one.mistake.cost || one.line - other.line);
  return marks.filter((mark) => mark === marks.find(({ repeat_key }) => repeat_key === mark.repeat_key));
}

/** Fill in `game.review`, and call `onChange` as it grows. It goes on where it was left. */
export async function runReview(game, isShown, onChange) {
  const { record } = game;
  const review = (game.review = { chances: null, marks: [], done: 0, progress: {}, problem: null });
  const isWanted = () => isShown() && game.review === review;
  onChange();
  try {
    const { network, rows } = await ask("board/chances", { record }, isWanted);
    Object.assign(review, findReview(game, network), { chances: rows });
    if (isWanted()) onChange();
    while (isWanted() && review.done < 1) {
      const { marks, done, progress } = await ask("board/mistakes", { record, ...review.progress }, isWanted);
      Object.assign(review, { marks: withoutRepeats([...review.marks, ...marks]), done, progress });
      saveReview(game, network, { marks: review.marks, done, progress });
      if (!isWanted()) return;
      if (marks.length || done === 1) onChange();
      else $("progress").value = done;
    }
  } catch (error) {
    review.problem = error.message;
    if (isWanted()) onChange();
  }
}

/** A loss of under a point was made in a game that was all but decided. */
export function shortCost({ cost, interval, worth_cost }) {
  const isClear = interval[0] > 0 && cost >= 0.01;
  return isClear ? `−${Math.round(cost * 100)}` : `−${(worth_cost * 100).toFixed(1)}% worth`;
}

export function showReview({ review, record, reviewing }, line, colours, goToLine) {
  $("review").hidden = !reviewing || !review;
  if ($("review").hidden) return;
  const isWorking = review.done < 1 && !review.problem;
  $("progress").hidden = !isWorking;
  $("progress").value = review.done;
  $("review-again").hidden = !review.problem;
  $("review-state").textContent = review.problem ?? (isWorking ? "Looking for mistakes…" : "A figure is the points of win chance that the move lost.");
  const item = ({ mistake, line: own }) => {
    const words = element(
      "span",
      {},
      mistake.company ? chip(mistake.company, colours) : null,
      ` ${capital(mistake.played)}`,
      element("small", { className: "faint" }, `${capital(mistake.round)}. Better: ${betterInWords(mistake)}`),
    );
    const properties = { className: own === line ? "mistake now" : "mistake", onclick: () => goToLine(own) };
    return element("button", properties, element("b", { className: "cost" }, shortCost(mistake)), words);
  };
  const parts = record.players.flatMap(({ name }, seat) => {
    const own = review.marks.filter(({ mistake }) => mistake.seat === seat);
    if (!own.length && review.done < 1) return [];
    const none = own.length ? null : element("span", { className: "faint" }, " no mistake found");
    return [element("p", {}, dot(seatColour(seat)), element("b", {}, name), none), ...own.map(item)];
  });
  // A button that is replaced between press and release takes no click.
  const shown = JSON.stringify([record.players, review.marks, review.done === 1, line]);
  if (lastShown !== shown) $("mistakes").replaceChildren(...parts);
  lastShown = shown;
}
