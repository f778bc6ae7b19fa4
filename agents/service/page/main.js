// The board: one game, which is either played (it has seats) or reviewed, and a cursor in it.

import { $, element, showProblem } from "./dom.js";
import * as games from "./games.js";
import { roundStarts, showHistory } from "./history.js";
import { download, showLibrary } from "./library.js";
import { showAdvised, showMap } from "./map.js";
import { markAdvised, showAdvice, showChoices, showPanels, showTiles } from "./panels.js";
import { ask, keep, recall } from "./service.js";
import { agentOptions, openSetup } from "./setup.js";

const PAUSE = 550; // milliseconds between bots' turns
const ROUTES_PAUSE = 1300;
const ADVICE_PAUSE = 150; // so that stepping quickly asks for none
const USUAL_TITLE = "1830";
// A record spells its title as 18xx.games does.
const titleOf = ({ record }) => record.title.toLowerCase();
const CANNOT_STORE = "The browser cannot store this game. Delete some under Games, or download it before you reload.";
const FORKED = "Another tab moved in this game at the same time. Both are kept, under Games.";

const offer = {}; // the service's titles and agents
let game = null;
let view = null;
let paused = false;
let errand = 0; // counts the user's wishes. An answer to an older one is dropped.
let drawing = Promise.resolve();

const sleep = (time) => new Promise((done) => setTimeout(done, time));
const isLive = () => game.seats !== null && game.cursor === game.actions;
const lastDecision = () => game.log.findLast((line) => !line.forced && game.seats[line.seat] === null);
const isInPlay = (kept) => kept.seats && kept.record.status !== "finished" && !games.isTooNew(kept);

/** Run a wish. It is given a check that no later one has come. */
async function wish(work) {
  const own = ++errand;
  document.body.ariaBusy = true;
  try {
    await work(() => own === errand);
  } catch (error) {
    if (own === errand) showProblem(error.message);
  }
  if (own !== errand) return;
  document.body.ariaBusy = false;
  $("choices").classList.remove("busy");
}

/** `kept` has the game's id and revision, if the browser has it already. */
function adopt(opened, seats, kept, cursor = opened.actions) {
  game = { ...opened, seats, cursor: Math.min(cursor, opened.actions), id: kept?.id, revision: kept?.revision };
  const { title } = game.record;
  $("name").textContent = offer.titles.find(({ id }) => id === title).name;
  $("adviser").replaceChildren(...agentOptions(offer.agents, title));
  showTiles(game.tiles);
  showProblem("");
}

function begin(opened, seats, kept, cursor) {
  adopt(opened, seats, kept, cursor);
  paused = false;
  save(!kept);
  return seek(game.cursor);
}

function save(withRecord) {
  try {
    if (withRecord) {
      const saved = games.saveGame(game);
      if (game.id && saved.id !== game.id) showProblem(FORKED);
      Object.assign(game, saved);
    }
    if (game.id) games.keepPlace({ id: game.id, cursor: isLive() ? null : game.cursor });
  } catch {
    showProblem(CANNOT_STORE);
  }
}

/** Show the moves that another tab has made in this game, and leave the bots to that tab. */
function follow() {
  $("choices").classList.add("busy");
  return wish(async (isCurrent) => {
    const kept = games.findGame(game.id);
    if (!kept) return;
    const wanted = isLive() ? undefined : game.cursor;
    const { opened, seats } = await reopen(kept);
    const upto = wanted < opened.actions ? wanted : null;
    const seen = await ask("board/view", { record: opened.record, upto });
    if (!isCurrent()) return;
    adopt(opened, seats, kept, wanted);
    const hasChoice = seen.choices.length > 1 || Boolean(seen.choices[0]?.prices);
    const isYours = isLive() && seats[seen.seat] === null && hasChoice;
    paused = !isYours;
    show(seen, isYours);
  });
}

function followIfStale() {
  if (game && !document.hidden && games.isStale(game)) follow();
  if ($("library").open) showLibrary(openKept);
}

function seek(wanted) {
  game.cursor = Math.max(Math.min(wanted, game.actions), 0);
  save(false);
  if (isLive()) return playOn();
  if (view) showHistory(game, view.colours, seek);
  $("choices").classList.add("busy");
  return wish(async (isCurrent) => {
    // One view is asked for at a time, so that a key held down does not swamp the service.
    await drawing;
    if (!isCurrent()) return;
    const { record, cursor } = game;
    const asked = ask("board/view", { record, upto: cursor < game.actions ? cursor : null });
    drawing = asked.catch(() => {});
    const seen = await asked;
    if (game.record === record && !isLive()) show(seen);
    if (!game.seats) await sleep(ADVICE_PAUSE);
    if (!game.seats && isCurrent()) await advise(isCurrent);
  });
}

/** Send a person's move or an undo, if there is one, and let the bots play. */
function playOn(first = {}) {
  if (games.isStale(game)) return follow();
  if ("choice" in first || "upto" in first) paused = false;
  $("choices").classList.add("busy");
  return wish(async (isCurrent) => {
    for (let extra = first; ; extra = {}) {
      const { record, seats } = game;
      const turn = await ask("board/turn", { record, seats, hurry: $("hurry").checked, ...extra });
      if (!isCurrent()) return;
      // Bots' moves are not worth a second copy of the game, as a person's move is.
      if (games.isStale(game) && !("choice" in extra)) return follow();
      const kept = game.log.filter((line) => line.before < (extra.upto ?? Infinity));
      const { actions } = turn.view;
      Object.assign(game, { record: turn.record, log: [...kept, ...turn.log], actions, cursor: actions });
      save(true);
      show(turn.view, turn.awaits_person);
      if (turn.awaits_person || turn.view.seat === null) return;
      if (!$("hurry").checked) await sleep(turn.view.routes.length ? ROUTES_PAUSE : PAUSE);
      if (!isCurrent() || paused) return;
    }
  });
}

function play(choice, price = null) {
  if (!isLive() || $("choices").classList.contains("busy")) return;
  showProblem("");
  playOn({ choice: choice.number, price });
}

function show(seen, isYours = false) {
  view = { ...seen, choices: seen.choices.map((choice, number) => ({ ...choice, number })) };
  const isOver = view.seat === null;
  const open = isYours ? view : { ...view, choices: [] };
  $("welcome").hidden = true;
  document.querySelector("main").hidden = $("download").hidden = false;
  $("resume").hidden = Boolean(game.seats) || !games.listGames().some(isInPlay);
  $("take-over").hidden = isLive() || isOver;
  $("pace").hidden = !game.seats;
  $("undo").hidden = !isLive();
  $("undo").disabled = !isLive() || !lastDecision();
  $("hint").hidden = !isYours || !$("adviser").length;
  $("pause").hidden = !isLive() || isYours || isOver;
  $("pause").textContent = paused ? "Go on" : "Pause";
  $("advice").hidden = Boolean(game.seats) || isOver || !$("adviser").length;
  $("advice-text").replaceChildren();
  $("turn").className = isYours ? "yours" : "";
  showPanels(view, game);
  showChoices(open, play);
  if (game.seats && !isLive()) {
    const onclick = () => seek(Infinity);
    $("choices").append(element("button", { className: "main", onclick }, "Back to the present"));
  }
  showMap(open, play);
  showHistory(game, view.colours, seek);
}

async function advise(isCurrent) {
  if (view.seat === null || !$("adviser").length) return;
  const { record, cursor, log } = game;
  const upto = cursor < game.actions ? cursor : null;
  $("advice").hidden = false;
  $("advice-text").replaceChildren(element("span", { className: "faint" }, "Thinking…"));
  const suggestion = await ask("v1/suggest", { record, upto, agent: $("adviser").value });
  if (!isCurrent()) return;
  const next = upto === null ? null : log.find((line) => line.before === upto);
  const who = next && (next.company ?? record.players[next.seat].name);
  showAdvice(suggestion, next && `${who} ${next.text}`);
  showAdvised(markAdvised(view, suggestion));
}

async function review(file) {
  if (!file) return;
  try {
    const opened = await ask("board/open", file);
    await begin(opened, null, games.findSame({ record: opened.record, seats: null }), 0);
  } catch (error) {
    showProblem(`${file.name}: ${error.message}`);
  }
}

async function reopen(kept) {
  if (games.isTooNew(kept)) throw new Error("A newer gym18xx saved this game. Update it, or download the game under Games.");
  const opened = await ask("board/open", kept.record);
  const offered = agentOptions(offer.agents, titleOf(opened)).map(({ value }) => value);
  // The service may have been started again with other agents.
  const seats = kept.seats?.map((name) => (name === null || offered.includes(name) ? name : offered[0] ?? null));
  return { opened, seats: seats ?? null };
}

async function restore(id, cursor, isCurrent) {
  const kept = games.findGame(id);
  if (!kept) return;
  const { opened, seats } = await reopen(kept);
  if (isCurrent()) await begin(opened, seats, kept, cursor ?? undefined);
}

const openKept = (id) => wish((isCurrent) => restore(id, null, isCurrent));

function newGame(title) {
  openSetup(offer, { title }, async (rules, seats) => {
    const seed = Math.floor(Math.random() * 2 ** 32);
    begin(await ask("board/start", { ...rules, seed }), seats);
  });
}

function takeOver() {
  const { record, cursor } = game;
  const names = record.players.map(({ name }) => name);
  openSetup(offer, { title: titleOf({ record }), names, person: view.seat }, async (_, seats) => {
    const turn = await ask("board/turn", { record, seats, upto: cursor });
    begin(await ask("board/open", turn.record), seats);
  });
}

const STEPS = {
  first: ["Home", () => 0],
  "round-back": ["PageUp", () => roundStarts(game.log).findLast((at) => at < game.cursor) ?? 0],
  back: ["ArrowLeft", () => game.cursor - 1],
  forward: ["ArrowRight", () => game.cursor + 1],
  "round-forward": ["PageDown", () => roundStarts(game.log).find((at) => at > game.cursor) ?? Infinity],
  last: ["End", () => Infinity],
};

function listen() {
  for (const [id, [, target]] of Object.entries(STEPS)) $(id).onclick = () => seek(target());
  addEventListener("keydown", (event) => {
    const step = Object.values(STEPS).find(([key]) => key === event.key);
    const isTyping = event.target.closest?.("input, select, dialog");
    if (!step || !view || isTyping || event.altKey || event.metaKey || event.ctrlKey) return;
    event.preventDefault();
    seek(step[1]());
  });
  $("slider").oninput = () => seek($("slider").valueAsNumber);
  $("new").onclick = () => newGame(game ? titleOf(game) : USUAL_TITLE);
  $("open").onclick = () => $("file").click();
  $("file").onchange = () => review($("file").files[0]).then(() => ($("file").value = ""));
  $("download").onclick = () => download(game);
  $("games").onclick = () => {
    showLibrary(openKept);
    $("library").showModal();
  };
  games.onOtherTabsChange(followIfStale);
  document.addEventListener("visibilitychange", followIfStale);
  $("take-over").onclick = takeOver;
  $("resume").onclick = () => openKept(games.listGames().find(isInPlay)?.id);
  $("undo").onclick = () => lastDecision() && playOn({ upto: lastDecision().before });
  $("hint").onclick = $("adviser").onchange = () => {
    if (!$("choices").classList.contains("busy")) wish(advise);
  };
  $("pause").onclick = () => {
    paused = !paused;
    $("pause").textContent = paused ? "Go on" : "Pause";
    if (!paused) playOn();
  };
  $("hurry").checked = recall("hurry") === true;
  $("hurry").onchange = () => keep("hurry", $("hurry").checked);
  $("problem").lastChild.onclick = () => showProblem("");
  addEventListener("resize", () => view && showHistory(game, view.colours, seek));
  addEventListener("dragover", (event) => {
    event.preventDefault();
    document.body.className = "dropping";
  });
  addEventListener("dragleave", () => (document.body.className = ""));
  addEventListener("drop", (event) => {
    event.preventDefault();
    document.body.className = "";
    review(event.dataTransfer.files[0]);
  });
}

wish(async (isCurrent) => {
  offer.titles = await ask("v1/titles");
  offer.agents = await ask("v1/agents");
  listen();
  $("titles").replaceChildren(
    ...offer.titles.map(({ id, name, players }) => {
      const count = element("span", { className: "faint" }, `${players[0]} to ${players.at(-1)} players`);
      return element("button", { onclick: () => newGame(id) }, element("b", {}, name), count);
    }),
  );
  try {
    games.migrate();
    const place = games.recallPlace();
    if (place) await restore(place.id, place.cursor, isCurrent);
  } finally {
    $("welcome").hidden = view !== null;
  }
});
