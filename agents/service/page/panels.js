// What lies beside the map: the buttons of a turn, the sheets, the market and the tiles.

import { $, capital, chip, dot, drawing, element, groupBy } from "./dom.js";

const CLICK = { hex: "a hex", stop: "a ringed place", link: "a link" };

const LONG = 7; // letters, beyond which a cell is no sum, and may be broken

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
  for (const part of ["ranking", "sheets", "references"]) {
    $(part).replaceChildren(...view[part].flatMap((sheet) => table(sheet, view.colours, game.record.players)));
  }
  fitSheets();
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

/** Squeeze each table until all its columns are in sight. Only then may it scroll. */
function fitSheets() {
  for (const sheet of document.querySelectorAll(".sheet")) {
    sheet.className = "sheet";
    for (const squeeze of ["tight", "tighter", "broken", "all-broken"]) {
      if (sheet.scrollWidth > sheet.clientWidth) sheet.classList.add(squeeze);
    }
  }
}
addEventListener("resize", fitSheets);

export function showTiles(tiles) {
  const figures = tiles.map(({ tile, picture }) => {
    const figure = element("figure", {}, drawing(picture), element("figcaption"));
    figure.dataset.tile = tile;
    return figure;
  });
  $("supply").lastChild.replaceChildren(...figures);
}

function table({ name, rows: [heads, ...rows] }, colours, players) {
  const row = (tag) => (cells) =>
    element(
      "tr",
      {},
      ...cells.map(({ text, style, hint }) => {
        const isLong = tag === "th" ? players.some((player) => player.name === text) : text.length > LONG;
        const properties = { className: isLong ? `${style} long` : style, ...(hint && { title: hint }) };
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
  const [label, smallPrint] = choice.label.split("\n");
  const className = choice.kind === "pass" ? "main" : isSale(choice.kind) ? "sale" : "";
  const properties = { className, title: capital(choice.words) };
  const button = element("button", properties, label, choice.is_deal ? " (offer)" : null);
  if (smallPrint) button.append(element("small", {}, smallPrint));
  button.dataset.choice = choice.number;
  if (!choice.prices) {
    button.onclick = () => play(choice);
    return button;
  }
  const [min, max, step] = choice.prices;
  const limits = { min, max, step, value: min, required: true };
  const price = element("input", { type: "number", ariaLabel: "Price", ...limits });
  const limit = (value) => {
    const onclick = () => {
      price.value = value;
      price.focus(); // so that Enter makes the move
    };
    return element("button", { type: "button", className: "limit", onclick }, value);
  };
  const onsubmit = (event) => {
    event.preventDefault();
    play(choice, price.valueAsNumber);
  };
  return element("form", { onsubmit }, button, price, limit(min), "–", limit(max));
}
