// Keeps one gesture to one move, and the stepping keys for the game.

const MOVES = "#turn, #map, #picker, #trial, dialog";
const TYPING = "input:is([type=text], [type=number], [type=password]), dialog";

/** `steps` maps a key to what it does. */
export function listenToKeys(steps, hasGame) {
  addEventListener("keydown", (event) => {
    const isChord = event.altKey || event.metaKey || event.ctrlKey;
    if (!steps.has(event.key) || !hasGame() || isChord || event.target.closest?.(TYPING)) return;
    event.preventDefault(); // or a slider or a list that has the focus would move too
    steps.get(event.key)();
  });
}

function ignore(event) {
  event.preventDefault();
  event.stopPropagation();
}

// The service answers between the halves of a double click, whose second would then make a move in
// the next position. So would a key that is held.
const isOnMove = ({ target }) => target.closest?.(MOVES) && !target.matches("input, select, option, label, label *");
addEventListener("click", (event) => event.detail > 1 && isOnMove(event) && ignore(event), true);
addEventListener(
  "keydown",
  (event) => event.repeat && (event.key === "Enter" || (event.key === " " && isOnMove(event))) && ignore(event),
  true,
);
