// Builds elements. Strings always become text, so a player's name can never be markup.

const SVG = "http://www.w3.org/2000/svg";
const SEAT_COLOURS = ["#1f6fd0", "#d1452b", "#1e9150", "#9a47c9", "#d08a00", "#0d9aa8", "#6b5b4b"];

export const $ = (id) => document.getElementById(id);
export const seatColour = (seat) => SEAT_COLOURS[seat % SEAT_COLOURS.length];
export const sleep = (time) => new Promise((done) => setTimeout(done, time));
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter((child) => child !== null));
  return made;
}

export function shape(tag, attributes = {}, ...children) {
  const made = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** Parse a drawing that the service made. */
export function drawing(svg) {
  return new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
}

export function chip(name, colours) {
  const made = element("span", { className: "chip" }, name);
  if (Object.hasOwn(colours, name)) [made.style.background, made.style.color] = colours[name];
  return made;
}

export function dot(colour) {
  const made = element("span", { className: "dot" });
  made.style.background = colour;
  return made;
}

/** A problem with a `kind` goes when that kind is cleared, as its cause has passed. */
export function showProblem(message, { kind = "", retry = null } = {}) {
  $("problem").hidden = !message;
  $("problem").dataset.kind = kind;
  $("problem").firstChild.textContent = message;
  Object.assign($("retry"), { hidden: !retry, onclick: retry });
  $("dismiss").onclick = () => clearProblem();
}

export function clearProblem(kind = $("problem").dataset.kind) {
  if ($("problem").dataset.kind === kind) showProblem("");
}

export function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]);
  return groups;
}
