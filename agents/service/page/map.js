// The map: the places that can be clicked, and the picker of tiles.

import { $, capital, chip, drawing, element, groupBy, shape } from "./dom.js";
import { keepFrame, wasDragged } from "./zoom.js";

const RADIUS = 50; // of a hex, as the service draws it

let svg = null;

export function showMap(view, play) {
  svg = drawing(view.board);
  $("table").style.background = svg.firstChild.getAttribute("fill");
  const placed = view.choices.filter((choice) => choice.place);
  const groups = [...groupBy(placed, ({ place }) => `${place.kind} ${place.name}`).values()];
  // Stops come last, so that they can be clicked on top of a hex or a link.
  groups.sort(([one], [other]) => (one.place.kind === "stop") - (other.place.kind === "stop"));
  svg.append(shape("g", { id: "advised" }), shape("g", { id: "preview" }));
  svg.append(...groups.map((choices) => spot(choices, view, play)));
  $("map").replaceChildren(svg);
  closePicker();
  keepFrame(svg, closePicker);
}

/** Mark an advised move and one that was played. Of two tiles on one hex, one lies on top. */
export function showCompared(advised, played, isPlayedOnTop = false) {
  const moves = [[played === advised ? null : played, "played"], [advised, "advised"]].filter(([choice]) => choice?.place);
  const tiles = moves.flatMap(([choice]) => (choice.lay ? [tileAt(choice)] : []));
  const marks = moves.map(([{ place }, className]) => outline(place, className));
  $("advised").replaceChildren(...(isPlayedOnTop ? tiles.reverse() : tiles), ...marks);
}

function outline({ kind, points }, className) {
  const [[x, y], end] = points;
  if (kind === "stop") return shape("circle", { cx: x, cy: y, r: 20, class: className });
  if (kind === "link") {
    const length = Math.hypot(end[0] - x, end[1] - y);
    const turn = (Math.atan2(end[1] - y, end[0] - x) * 180) / Math.PI;
    const transform = `translate(${x} ${y}) rotate(${turn})`;
    const size = { x: 22, y: -4, width: length - 44, height: 8, rx: 4 };
    return shape("rect", { ...size, transform, class: `${className} link` });
  }
  const first = Math.atan2(end[1] - y, end[0] - x);
  const corners = [0, 1, 2, 3, 4, 5].map((corner) => [
    x + (RADIUS - 3) * Math.cos(first + (corner * Math.PI) / 3),
    y + (RADIUS - 3) * Math.sin(first + (corner * Math.PI) / 3),
  ]);
  return shape("polygon", { points: corners.join(" "), class: `${className} hex` });
}

function spot(choices, view, play) {
  const [{ place, words }] = choices;
  const made = outline(place, "spot");
  // Where tiles may be laid too, a click on a city may be meant for its hex, so it only asks.
  const isSingle = place.kind === "stop" && choices.length === 1 && !view.choices.some((c) => c.lay);
  const act = (event) => {
    event.stopPropagation();
    event.preventDefault(); // or Enter would go on to press the tile that gets the focus
    if (wasDragged()) return;
    if (isSingle) play(choices[0]);
    else openPicker(made, choices, view, play);
  };
  made.append(shape("title", {}, isSingle ? capital(words) : place.name));
  made.dataset.name = place.name;
  made.setAttribute("tabindex", 0);
  made.setAttribute("role", "button");
  made.onclick = act;
  made.onkeydown = (event) => ["Enter", " "].includes(event.key) && act(event);
  return made;
}

function tileAt({ lay, place }) {
  const [[x, y]] = place.points;
  const tile = drawing(lay.picture);
  const box = { x: x - RADIUS, y: y - RADIUS, width: 2 * RADIUS, height: 2 * RADIUS };
  for (const [name, value] of Object.entries(box)) tile.setAttribute(name, value);
  return tile;
}

function tileRow(choices, view, play) {
  const [{ lay, group, label }] = choices;
  const about = element(
    "span",
    {},
    element("b", {}, `#${lay.tile}`),
    element("span", {}, label),
    element("span", { className: "faint" }, `${view.supply[lay.tile] ?? "any"} left`),
    group ? chip(group, view.colours) : null,
  );
  const distinct = [...groupBy(choices, (choice) => choice.lay.track).values()];
  const buttons = distinct.map(([choice]) => {
    const preview = () => $("preview").replaceChildren(tileAt(choice));
    const events = { onclick: () => play(choice), onpointerenter: preview, onfocus: preview };
    const properties = { className: "tile", title: capital(choice.words), ...events };
    return element("button", properties, drawing(choice.lay.picture));
  });
  return element("div", { className: "row" }, about, ...buttons);
}

function openPicker(at, choices, view, play) {
  closePicker();
  const lays = choices.filter((choice) => choice.lay);
  const rows = [...groupBy(lays, ({ lay, group }) => `${group} ${lay.tile}`).values()];
  const others = choices.filter((choice) => !choice.lay);
  const picker = $("picker");
  picker.replaceChildren(
    element("b", {}, choices[0].place.name),
    ...rows.map((row) => tileRow(row, view, play)),
    ...others.map((choice) => element("button", { onclick: () => play(choice) }, choice.label)),
  );
  picker.style.left = picker.style.top = 0;
  picker.hidden = false;
  at.classList.add("picked");
  // Beside the place, and clear of its neighbours where there is room.
  const [room, place] = [$("table"), at].map((part) => part.getBoundingClientRect());
  const gap = Math.min(place.width, 60);
  const right = place.right - room.left + gap;
  const fits = right + picker.offsetWidth < room.width;
  const left = fits ? right : place.left - room.left - gap - picker.offsetWidth;
  const level = place.top - room.top + (place.height - picker.offsetHeight) / 2;
  const isLow = place.top + place.bottom > room.top + room.bottom;
  const clear = isLow ? place.top - room.top - gap / 2 - picker.offsetHeight : place.bottom - room.top + gap / 2;
  const top = fits || left > 0 ? level : clear;
  picker.style.left = `${Math.max(left, 4)}px`;
  picker.style.top = `${Math.max(Math.min(top, room.height - picker.offsetHeight - 4), 4)}px`;
  picker.querySelector("button").focus({ preventScroll: true });
}

function closePicker() {
  $("picker").hidden = true;
  $("picker").replaceChildren();
  $("preview")?.replaceChildren();
  svg?.querySelector(".picked")?.classList.remove("picked");
}

$("map").onclick = closePicker;
addEventListener("keydown", (event) => {
  if (event.key !== "Escape") return;
  svg?.querySelector(".picked")?.focus({ preventScroll: true });
  closePicker();
});
