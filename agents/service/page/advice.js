// What a bot or the review thinks of a move: in words, on the buttons and on the map.

import { $, drawing, element } from "./dom.js";
import { showCompared } from "./map.js";

function moveRow(className, heading, words, choice, ...more) {
  const tile = choice?.lay ? drawing(choice.lay.picture) : null;
  const text = element("span", {}, element("span", { className: "key" }, heading), " ", element("b", {}, words));
  return element("div", { className: `move ${className}` }, text, tile, ...more);
}

function chanceRows(alternatives) {
  const likely = alternatives.filter(({ chance }) => chance >= 0.005);
  return (likely.length > 1 ? likely : []).map(({ move, chance }) => {
    const bar = element("i");
    bar.style.width = `${Math.max(chance * 44, 1)}px`;
    const percent = element("span", {}, `${Math.round(chance * 100)}%`);
    return element("div", { className: "chance" }, bar, percent, element("span", {}, move));
  });
}

/**
 * Show a move, which has its words, its `choice` and its `price`, beside the log's line `played`.
 *
 * A review's mistake has a `cost`, and a bot's advice has `alternatives`.
 */
export function showAdvice(view, { move, choice, price, cost, alternatives = [] }, played, tryIt) {
  const [better, made] = [view.choices[choice], view.choices[played?.choice]];
  const isSame = made && made === better && !made.prices && !cost;
  const trial = tryIt && !isSame ? element("button", { id: "try", onclick: tryIt }, "Try it") : null;
  const rows = [moveRow("advised", cost ? "Better:" : "It would", move, better, trial)];
  if (played) {
    const row = moveRow(isSame ? "" : "played", "In the game:", `${played.who} ${played.text}`, isSame ? null : made);
    row.onpointerenter = () => showCompared(better, made, true);
    row.onpointerleave = () => showCompared(better, made);
    rows.push(row);
  }
  if (cost) rows.push(element("p", {}, element("b", { className: "cost" }, "Mistake"), `It cost ${cost}.`));
  $("advice").hidden = false;
  $("advice").classList.toggle("verdict", Boolean(cost));
  $("advice-text").replaceChildren(...rows, ...chanceRows(alternatives));
  showCompared(better, made);

  const button = $("choices").querySelector(`[data-choice="${choice}"]`);
  $("choices").querySelector(".suggested")?.classList.remove("suggested");
  button?.classList.add("suggested");
  if (button?.form) button.form.querySelector("input").value = price;
}

export function showThinking() {
  $("advice").hidden = false;
  $("advice").classList.remove("verdict");
  $("advice-text").replaceChildren(element("span", { className: "faint" }, "Thinking…"));
}
