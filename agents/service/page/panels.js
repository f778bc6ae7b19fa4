// What lies beside the map: the buttons of a turn, the sheets, the market and the tiles.

import { $, capital, chip, dot, drawing, element, groupBy } from "./dom.js";

const CLICK = { hex: "a hex", stop: "a ringed place", link: "a link" };

const isSale = (kind) => kind.startsWith("sell") || kind === "bankrupt";

export function showPanels(view, game) {
  $("facts").replaceChildren(...view.facts.map((fact) => element("span", {}, fact)));
  const name = view.seat === null ? null : game.record.players[view.seat].name;
  $("task").replaceChildren(
    ...(view.company ? [chip(view.company, view.colours), " "] : []),
    ...(name === null ? [] : [element("b", {}, `${name}: `)]),
    view.task,
  );
  $("notes").textContent = view.notes.join(" ");
  for (const part of ["sheets", "references"]) {
    $(part).replaceChildren(...view[part].flatMap((sheet) => table(sheet, view.colours)));
  }
  $("market").replaceChildren(...(view.market ? [drawing(view.market)] : []));
  $("routes").replaceChildren(
    ...(view.routes.length ? [element("div", {}, chip(view.runner, view.colours), " ran")] : []),
    ...view.routes.map(({ text, colour }) => element("div", {}, dot(colour), text)),
  );
  $("supply").hidden = !Object.keys(view.supply).length;
  for (const figure of $("supply").querySelectorAll("figure")) {
    const left = view.supply[figure.dataset.tile] ?? "∞";
    figure.className = left ? "" : "none";
    figure.lastChild.textContent = `${figure.dataset.tile} ×${left}`;
  }
}

export function showTiles(tiles) {
  const figures = tiles.map(({ tile, picture }) => {
    const figure = element("figure", {}, drawing(picture), element("figcaption"));
    figure.dataset.tile = tile;
    return figure;
  });
  $("supply").lastChild.replaceChildren(...figures);
}

function table({ name, rows: [heads, ...rows] }, colours) {
  const row = (tag) => (cells) =>
    element(
      "tr",
      {},
      ...cells.map(({ text, style, hint }) => {
        const properties = { className: style, ...(hint && { title: hint }) };
        return element(tag, properties, style === "company" ? chip(text, colours) : text);
      }),
    );
  const parts = [element("thead", {}, row("th")(heads)), element("tbody", {}, ...rows.map(row("td")))];
  const sheet = element("div", { className: "sheet" }, element("table", {}, ...parts));
  return [element("h3", {}, name), sheet];
}

export function showChoices(view, play) {
  const unplaced = view.choices.filter((choice) => !choice.place);
  const groups = groupBy(unplaced, (choice) => choice.group);
  const rank = ({ kind }) => (kind === "pass" ? 0 : isSale(kind) ? 2 : 1);
  for (const choices of groups.values()) choices.sort((one, other) => rank(one) - rank(other));
  const loose = groups.get("") ?? [];
  const kinds = new Set(view.choices.flatMap(({ place }) => (place ? [CLICK[place.kind]] : [])));
  const how = kinds.size ? `Click ${[...kinds].join(" or ")} on the map.` : "";
  groups.delete("");
  $("choices").className = "";
  $("choices").replaceChildren(
    element(
      "div",
      { className: "row loose" },
      ...loose.map((choice) => control(choice, play)),
      element("span", { className: "how" }, how),
    ),
    ...[...groups].map(([name, choices]) =>
      element(
        "div",
        { className: "row" },
        chip(name, view.colours),
        ...choices.map((choice) => control(choice, play)),
      ),
    ),
  );
}

function control(choice, play) {
  const label = choice.is_deal ? `${choice.label} (offer)` : choice.label;
  const className = choice.kind === "pass" ? "main" : isSale(choice.kind) ? "sale" : "";
  const properties = { className, title: capital(choice.words) };
  const button = element("button", properties, label);
  button.dataset.choice = choice.number;
  if (!choice.prices) {
    button.onclick = () => play(choice);
    return button;
  }
  const [min, max, step] = choice.prices;
  const limits = { min, max, step, value: min, required: true };
  const price = element("input", { type: "number", ariaLabel: "Price", ...limits });
  const limit = (value) =>
    element("button", { type: "button", className: "limit", onclick: () => (price.value = value) }, value);
  const onsubmit = (event) => {
    event.preventDefault();
    play(choice, price.valueAsNumber);
  };
  return element("form", { onsubmit }, button, price, limit(min), "–", limit(max));
}

/** `played` is the log's line for what happened next, if anything did. */
export function showAdvice(suggestion, played) {
  const likely = suggestion.alternatives.filter(({ chance }) => chance >= 0.005);
  const chances = likely.map(({ move, chance }) => {
    const bar = element("i");
    bar.style.width = `${Math.max(chance * 44, 1)}px`;
    const percent = element("span", {}, `${Math.round(chance * 100)}%`);
    return element("div", { className: "chance" }, bar, percent, element("span", {}, move));
  });
  $("advice-text").replaceChildren(
    element("div", {}, "It would ", element("b", {}, suggestion.move), "."),
    ...(played ? [element("div", { className: "faint" }, `In the game: ${played}.`)] : []),
    ...chances,
  );
}

/** Mark the suggested move's button, fill in its price, and return its choice. */
export function markAdvised(view, { move, actions }) {
  const unpriced = (words) => words.replace(/[$£M]\d[\d,]*/, "");
  const choice = view.choices.find(({ words, prices }) =>
    prices ? unpriced(words) === unpriced(move) : words === move,
  );
  const button = $("choices").querySelector(`[data-choice="${choice?.number}"]`);
  $("choices").querySelector(".suggested")?.classList.remove("suggested");
  button?.classList.add("suggested");
  if (button?.form) button.form.querySelector("input").value = actions[0].price;
  return choice;
}
