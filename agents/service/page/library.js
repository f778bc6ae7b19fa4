// The dialog that lists the kept games, each to open, review, download or delete.

import { $, element } from "./dom.js";
import { deleteGame, isTooNew, listGames } from "./games.js";

export function download({ record, actions }) {
  const file = new Blob([JSON.stringify(record)], { type: "application/json" });
  const link = element("a", { href: URL.createObjectURL(file) });
  link.download = `${record.title}-${actions}-actions.json`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

function status(kept) {
  if (isTooNew(kept)) return "Saved by a newer gym18xx";
  if (!kept.seats) return "Under review";
  return kept.record.status === "finished" ? "Finished" : "In play";
}

function row(kept, open) {
  const button = (className, text, onclick) => element("button", { type: "button", className, onclick }, text);
  const names = [kept.record.players].flat().map((player) => String(player?.name).slice(0, 24));
  const count = `${kept.actions} ${kept.actions === 1 ? "action" : "actions"}`;
  const facts = [status(kept), count, new Date(kept.savedAt).toLocaleString()];
  const words = element(
    "span",
    {},
    element("b", {}, `${kept.record.title}: `),
    names.join(", "),
    element("small", { className: "faint" }, facts.join(" · ")),
  );
  const openers = [["open", "Open"], ["review", "Review"]].map(([className, text]) => {
    const opener = button(className, text, () => {
      $("library").close();
      open(kept.id, className === "review");
    });
    return Object.assign(opener, { disabled: isTooNew(kept) });
  });
  const remover = button("delete", "Delete", () => {
    if (!confirm("Delete this game from the browser?")) return;
    deleteGame(kept.id);
    showLibrary(open);
  });
  return element("li", {}, words, ...openers, button("download", "Download", () => download(kept)), remover);
}

export function showLibrary(open) {
  const rows = listGames().map((kept) => row(kept, open));
  $("kept").replaceChildren(...rows);
  $("none-kept").hidden = rows.length > 0;
}
