// Zooms and moves the map, and leaves the page free to scroll.

import { $ } from "./dom.js";

const MOST_ZOOM = 5;
const DRAG = 5; // pixels that a click may slip

const pointers = new Map(); // those that are down on the map, each at its last place
let svg = null;
let whole = [];
let frame = null; // the part that is shown: x, y, width, height
let travelled = 0;
let onZoom = () => {};

export const wasDragged = () => travelled > DRAG;

/** Show a new drawing of the map as the last one was shown. */
export function keepFrame(drawing, listener) {
  const box = drawing.getAttribute("viewBox").split(" ").map(Number);
  if (String(box) !== String(whole)) [whole, frame] = [box, null];
  [svg, onZoom] = [drawing, listener];
  setFrame(frame);
}

function setFrame(wanted) {
  const [, , width, height] = whole;
  const [x, y, wide, high] = wanted && wanted[2] < width ? wanted : [0, 0, width, height];
  const within = (value, most) => Math.max(Math.min(value, most), 0);
  frame = [within(x, width - wide), within(y, height - high), wide, high];
  svg.setAttribute("viewBox", frame.join(" "));
  $("map").classList.toggle("zoomed", wide < width);
}

function zoom(factor, onScreen) {
  const [x, y, width, height] = frame;
  const centre = onScreen?.matrixTransform(svg.getScreenCTM().inverse()) ?? { x: x + width / 2, y: y + height / 2 };
  const scale = Math.max(1 / factor, whole[2] / MOST_ZOOM / width);
  const corner = [centre.x + (x - centre.x) * scale, centre.y + (y - centre.y) * scale];
  setFrame([...corner, width * scale, height * scale]);
  onZoom();
}

/** Return the pixels of the move downward that the map's edge left over. */
function pan(across, down) {
  const [x, y, ...size] = frame;
  const scale = svg.getScreenCTM().a;
  setFrame([x - across / scale, y - down / scale, ...size]);
  return down - (y - frame[1]) * scale;
}

const placeOf = ({ clientX, clientY }) => new DOMPoint(clientX, clientY);
const distance = (one, other) => Math.hypot(one.x - other.x, one.y - other.y);

$("zoom-in").onclick = () => zoom(1.4);
$("zoom-out").onclick = () => zoom(1 / 1.4);
$("zoom-fit").onclick = () => setFrame(null);
$("map").onwheel = (event) => {
  const { scrollHeight, clientHeight } = document.documentElement;
  if (scrollHeight > clientHeight && !event.ctrlKey) return; // a touchpad's pinch sets ctrlKey
  event.preventDefault();
  zoom(Math.exp(-event.deltaY / (event.ctrlKey && Math.abs(event.deltaY) < 50 ? 100 : 500)), placeOf(event));
};
$("map").onpointerdown = (event) => {
  if (event.isPrimary) {
    pointers.clear();
    travelled = 0;
  }
  pointers.set(event.pointerId, placeOf(event));
};
// Two fingers are the map's. Otherwise the browser would take them for a scroll.
for (const type of ["touchstart", "touchmove"]) {
  $("map").addEventListener(type, (event) => event.touches.length > 1 && event.cancelable && event.preventDefault(), { passive: false });
}
addEventListener("pointermove", (event) => {
  const [old, now] = [pointers.get(event.pointerId), placeOf(event)];
  if (!old) return;
  const other = [...pointers.values()].find((place) => place !== old);
  pointers.set(event.pointerId, now);
  travelled += distance(old, now);
  if (other) {
    zoom(distance(now, other) / (distance(old, other) || 1), other);
  } else if (wasDragged() && $("map").classList.contains("zoomed")) {
    const left = pan(now.x - old.x, now.y - old.y);
    if (event.pointerType === "touch") scrollBy(0, -left);
  }
});
for (const type of ["pointerup", "pointercancel"]) {
  addEventListener(type, (event) => {
    pointers.delete(event.pointerId);
    if (!pointers.size) setTimeout(() => (travelled = 0));
  });
}
