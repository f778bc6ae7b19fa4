// The games that the browser keeps, since the service keeps nothing. Each has a key of its own.
//
// A kept game is { format, revision, savedAt, actions, record, seats, fault }. `seats` is null for a
// record that was opened, and `fault` says why such a record stops early.

const FORMAT = 2;
const GAME = "gym18xx-game-";
const REVIEW_FORMAT = 1;
const REVIEW = "gym18xx-review-";
const PLACE = "gym18xx-2-place";
const FORMAT_1 = "gym18xx-1-"; // it had one game in play and one under review, and a copy for each tab

const same = (one, other) => JSON.stringify([one.record, one.seats]) === JSON.stringify([other.record, other.seats]);
const newId = () => [...crypto.getRandomValues(new Uint32Array(2))].map((n) => n.toString(36)).join("-");

function read(storeName, key) {
  try {
    return JSON.parse(window[storeName].getItem(key));
  } catch {
    return null;
  }
}

export function findGame(id) {
  const kept = read("localStorage", GAME + id);
  return kept?.record ? { ...kept, id } : null;
}

/** The latest comes first. */
export function listGames() {
  let keys = [];
  try {
    keys = Object.keys(localStorage).filter((key) => key.startsWith(GAME));
  } catch {
    // The browser allows no storage, as saving will say.
  }
  const games = keys.map((key) => findGame(key.slice(GAME.length))).filter(Boolean);
  return games.sort((one, other) => other.savedAt - one.savedAt);
}

export const isTooNew = (kept) => kept.format > FORMAT;
export const findSame = (game) => listGames().find((kept) => same(kept, game));

export function deleteGame(id) {
  for (const key of [GAME, REVIEW]) localStorage.removeItem(key + id);
}

/** Return the mistakes found so far, if they are of these moves and by these weights. */
export function findReview({ id, revision }, network) {
  const kept = read("localStorage", REVIEW + id);
  return kept?.format === REVIEW_FORMAT && kept.revision === revision && kept.network === network ? kept.found : null;
}

export function saveReview({ id, revision }, network, found) {
  try {
    if (findGame(id)) localStorage.setItem(REVIEW + id, JSON.stringify({ format: REVIEW_FORMAT, revision, network, found }));
  } catch {
    // It can be worked out again.
  }
}

/** Has another tab saved this game since this one read it? */
export function isStale({ id, revision }) {
  return (findGame(id)?.revision ?? revision) !== revision;
}

/** Return the game's id and revision. One that another tab has moved on is saved beside that. */
export function saveGame(game) {
  const kept = findGame(game.id);
  if (kept && same(kept, game)) return { id: kept.id, revision: kept.revision };
  const id = game.id && !isStale(game) ? game.id : newId();
  const { actions, record, seats, fault } = game;
  const entry = { format: FORMAT, revision: newId(), savedAt: Date.now(), actions, record, seats, fault };
  localStorage.setItem(GAME + id, JSON.stringify(entry));
  return { id, revision: entry.revision };
}

export function onOtherTabsChange(listener) {
  addEventListener("storage", ({ key }) => (key === null || key.startsWith(GAME)) && listener());
}

/** A tab goes back to its own place, and a new tab to the latest place of any. */
export const recallPlace = () => read("sessionStorage", PLACE) ?? read("localStorage", PLACE);

export function keepPlace(place) {
  for (const store of [sessionStorage, localStorage]) store.setItem(PLACE, JSON.stringify(place));
}

/** Move the games of format 1 here. Each is removed only once it is saved. */
export function migrate() {
  for (const storeName of ["localStorage", "sessionStorage"]) {
    const place = read(storeName, `${FORMAT_1}place`);
    for (const slot of ["reviewed", "played"]) {
      const old = read(storeName, FORMAT_1 + slot);
      if (!old?.record) continue;
      const game = { actions: old.record.actions?.length, record: old.record, seats: old.seats ?? null };
      const { id } = findSame(game) ?? saveGame(game);
      if (place?.slot === slot) {
        window[storeName].setItem(PLACE, JSON.stringify({ id, cursor: place.cursor }));
        window[storeName].removeItem(`${FORMAT_1}place`);
      }
      window[storeName].removeItem(FORMAT_1 + slot);
    }
  }
}
