// The board: one game, which is either played or reviewed, and a cursor in it.
//
// A game that has `seats` can be played. The `cursor` counts standing actions. Offers and refusals
// are none, so in a review `line` may pick one of the log's lines at the cursor.

import { showAdvice, showThinking } from "./advice.js";
import { $, clearProblem, element, showProblem, sleep } from "./dom.js";
import * as games from "./games.js";
import { roundStarts, showHistory } from "./history.js";
import { listenToKeys } from "./input.js";
import { download, showLibrary } from "./library.js";
import { showMap } from "./map.js";
import { showChoices, showPanels, showTiles } from "./panels.js";
import { betterInWords, runReview, showReview } from "./review.js";
import { ask, keep, recall } from "./service.js";
import { agentOptions, openSetup } from "./setup.js";

const PAUSE = 550; // milliseconds between bots' turns
const ROUTES_PAUSE = 1300;
const ADVICE_PAUSE = 150; // so that stepping quickly asks for none
const USUAL_TITLE = "1830";
const CANNOT_STORE = "The browser cannot store this game. Delete some under Games, or download it before you reload.";
const FORKED = "Another tab moved in this game at the same time. Both are kept, under Games.";

const offer = {}; // the service's titles and agents
let game = null;
let view = null;
let errand = 0; // counts the user's wishes. An answer to an older one is dropped.
let drawing = Promise.resolve();

const isLive = () => !game.reviewing && game.cursor === game.actions;
const lastDecision = () => game.log.findLast((line) => !line.forced && game.seats[line.seat] === null);
const isInPlay = (kept) => kept.seats && kept.record.status !== "finished" && !games.isTooNew(kept);
const firstLine = () => game.log.findIndex((line) => line.before === game.cursor);
const hasChoice = ({ choices }) => choices.length > 1 || Boolean(choices[0]?.prices);
const awaitsPerson = (seen) => isLive() && game.seats[seen.seat] === null && hasChoice(seen);

/** Return the number of the log's line that is played next, if a review has one. */
const nextLine = () => (game.reviewing ? (game.line ?? (game.cursor < game.actions ? firstLine() : null)) : null);

/** Return the cursor's position as the service names it. */
function position() {
  const { record, cursor, line } = game;
  if (line !== null) return { record, upto: cursor, offers: line - firstLine() };
  return { record, upto: cursor < game.actions ? cursor : null };
}

/** Run a wish. It is given a check that no later one has come. */
async function wish(work) {
  const own = ++errand;
  document.body.ariaBusy = true;
  clearProblem("wish");
  try {
    await work(() => own === errand);
  } catch (error) {
    if (own === errand) showProblem(error.message, { kind: "wish", retry: () => wish(work) });
  }
  if (own !== errand) return;
  document.body.ariaBusy = false;
  $("choices").classList.remove("busy");
}

/** `kept` has the game's id, revision and fault, if the browser has it already. */
function adopt(opened, seats, kept, { cursor, line = null, paused = false, reviewing = false, trial = null } = {}) {
  const place = { cursor: Math.min(cursor ?? Infinity, opened.actions), paused, reviewing: reviewing || !seats };
  game = { ...opened, ...place, seats, trial, review: null, id: kept?.id, revision: kept?.revision };
  game.line = game.reviewing && game.log[line]?.before === game.cursor ? line : null;
  game.fault ??= kept?.fault ?? null;
  $("name").textContent = offer.titles.find(({ id }) => id === game.title).name;
  const adviser = $("adviser").value;
  $("adviser").replaceChildren(...agentOptions(offer.agents, game.title));
  for (const option of $("adviser")) option.selected ||= option.value === adviser;
  showTiles(game.tiles);
  clearProblem();
}

function begin(opened, seats, kept, place) {
  adopt(opened, seats, kept, place);
  save(!kept);
  startReview();
  return seek(game.cursor, game.line);
}

function startReview() {
  const own = game;
  const onChange = () => {
    showCourse();
    const isUntold = view?.game === game && markHere() && !$("advice").classList.contains("verdict");
    if (isUntold && document.body.ariaBusy !== "true") wish(advise);
  };
  if (game.reviewing) runReview(game, () => game === own, onChange);
}

/** A trial of a better move is kept only once the person makes a move of their own in it. */
function save(withRecord) {
  if (game.trial && !game.trial.isKept) return;
  try {
    if (withRecord) {
      const saved = games.saveGame(game);
      if (game.id && saved.id !== game.id) showProblem(FORKED);
      Object.assign(game, saved);
    }
    const { id, cursor, line, paused, reviewing } = game;
    if (id) games.keepPlace({ id, cursor: isLive() ? null : cursor, line, paused, reviewing });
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
    const cursor = isLive() ? undefined : game.cursor;
    const { opened, seats } = await reopen(kept, isCurrent);
    const upto = cursor < opened.actions ? cursor : null;
    const seen = await ask("board/view", { record: opened.record, upto }, isCurrent);
    if (!isCurrent()) return;
    adopt(opened, seats, kept, { cursor, paused: true, reviewing: game.reviewing });
    startReview();
    show(seen, awaitsPerson(seen));
  });
}

function followIfStale() {
  if (game && !document.hidden && games.isStale(game)) follow();
  if ($("library").open) showLibrary(openKept);
}

function seek(wanted, line = null) {
  Object.assign(game, { cursor: Math.max(Math.min(wanted, game.actions), 0), line });
  save(false);
  if (isLive() && !game.paused) return playOn();
  showCourse();
  $("choices").classList.add("busy");
  return wish(async (isCurrent) => {
    // One view is asked for at a time, so that a key held down does not swamp the service.
    await drawing;
    if (!isCurrent()) return;
    const own = game;
    const asked = ask("board/view", position(), isCurrent);
    drawing = asked.catch(() => {});
    const seen = await asked;
    if (isCurrent() || (game === own && !isLive())) show(seen, awaitsPerson(seen));
    if (game.reviewing && !markHere()) await sleep(ADVICE_PAUSE);
    if (game.reviewing && isCurrent()) await advise(isCurrent);
  });
}

const go = {
  toAction: (count) => seek(count),
  toLine(number) {
    const { before, after } = game.log[number];
    return game.reviewing ? seek(before, number) : seek(after);
  },
};

/** Send a person's move or an undo, if there is one, and let the bots play. */
function playOn(first = {}) {
  if (games.isStale(game)) return follow();
  game.paused = false;
  if (game.trial && "choice" in first) game.trial.isKept = true;
  $("choices").classList.add("busy");
  let extra = first; // it outlives a failure, so that a retry sends the move once
  return wish(async (isCurrent) => {
    for (;;) {
      const { record, seats } = game;
      const turn = await ask("board/turn", { record, seats, hurry: $("hurry").checked, ...extra }, isCurrent);
      if (!isCurrent()) return;
      // Bots' moves are not worth a second copy of the game, as a person's move is.
      if (games.isStale(game) && !("choice" in extra)) return follow();
      const kept = game.log.filter((line) => line.before < (extra.upto ?? Infinity));
      const { actions } = turn.view;
      Object.assign(game, { record: turn.record, log: [...kept, ...turn.log], actions, cursor: actions });
      extra = {};
      save(true);
      show(turn.view, turn.awaits_person);
      if (turn.awaits_person || turn.view.seat === null) return;
      if (!$("hurry").checked) await sleep(turn.view.routes.length ? ROUTES_PAUSE : PAUSE);
      if (!isCurrent() || game.paused) return;
    }
  });
}

function play(choice, price = null) {
  if (!isLive() || $("choices").classList.contains("busy")) return;
  clearProblem();
  playOn({ choice: choice.number, price });
}

/** Show the game's course: the log, the chart and the review. */
function showCourse() {
  if (view?.game !== game) return;
  showHistory(game, nextLine(), view.colours, go);
  showReview(game, nextLine(), view.colours, (number) => {
    $("turn").scrollIntoView({ block: "nearest" });
    go.toLine(number);
  });
}

function show(seen, isYours = false) {
  view = { ...seen, game, choices: seen.choices.map((choice, number) => ({ ...choice, number })) };
  const isOver = view.seat === null;
  const open = isYours ? view : { ...view, choices: [] };
  $("welcome").hidden = true;
  document.querySelector("main").hidden = $("download").hidden = false;
  document.querySelector("main").className = game.reviewing ? "reviewing" : "";
  $("fault").hidden = !game.fault;
  $("fault").textContent = `This record is open as far as it is sound. ${game.fault}`;
  $("trial").hidden = !game.trial;
  $("trial").firstChild.textContent = `You are trying: ${game.trial?.words}.`;
  $("resume").hidden = !game.reviewing || !(isInPlay(game) || games.listGames().some(isInPlay));
  $("to-review").hidden = game.reviewing || !game.actions;
  $("take-over").hidden = isLive() || isOver;
  $("pace").hidden = game.reviewing;
  $("undo").hidden = !isLive();
  $("undo").disabled = !isLive() || !lastDecision();
  $("hint").hidden = !isYours || !$("adviser").length;
  $("pause").hidden = !isLive() || isYours || isOver;
  $("pause").textContent = game.paused ? "Go on" : "Pause";
  $("advice").hidden = !game.reviewing || isOver || !$("adviser").length;
  $("advice-text").replaceChildren();
  $("turn").className = isYours ? "yours" : "";
  showPanels(view, game);
  showChoices(open, play);
  const offerButton = (text, onclick) => $("choices").append(element("button", { className: "main", onclick }, text));
  if (!game.reviewing && !isLive()) offerButton("Back to the present", () => seek(Infinity));
  if (!game.reviewing && isOver) offerButton("Review the game", () => reviewThis(0));
  showMap(open, play);
  showCourse();
}

const markHere = () => game.review?.marks.find(({ line }) => line === nextLine());

async function advise(isCurrent) {
  if (view.seat === null || !$("adviser").length) return;
  showThinking();
  const asked = markHere() ? null : await ask("board/advice", { ...position(), agent: $("adviser").value }, isCurrent);
  if (!isCurrent()) return;
  const [mark, line] = [markHere(), game.log[nextLine()]]; // the review may have found it meanwhile
  const advice = mark ? { ...mark, move: betterInWords(mark.mistake) } : asked;
  const played = line && { ...line, who: line.company ?? game.record.players[line.seat].name };
  showAdvice(view, advice, played, game.reviewing ? () => tryMove(advice) : null);
}

/** Play a move in a copy of the reviewed game, with bots in the other seats. */
function tryMove({ move, choice, price }) {
  const seats = game.record.players.map((_, seat) => (seat === view.seat ? null : $("adviser").value));
  const [from, asked] = [game, { ...position(), seats, choice, price }];
  return wish(async (isCurrent) => {
    const turn = await ask("board/turn", asked, isCurrent);
    const opened = await ask("board/open", turn.record, isCurrent);
    if (isCurrent()) await begin(opened, seats, null, { trial: { from, words: move, isKept: false } });
  });
}

function endTrial() {
  const { from } = game.trial;
  begin(from, from.seats, from, from);
}

function reviewThis(cursor) {
  if (game.trial) game.trial.isKept = true;
  save(true);
  begin(game, game.seats, game, { cursor, paused: game.paused, reviewing: true });
}

async function unpack(file) {
  const unpacked = new Response(file.stream().pipeThrough(new DecompressionStream("gzip")));
  return unpacked.blob().catch(() => Promise.reject(new Error("It cannot be unpacked.")));
}

async function openFile(file) {
  if (!file) return;
  try {
    const opened = await ask("board/open", /\.gz$/i.test(file.name) ? await unpack(file) : file);
    const kept = games.findSame({ record: opened.record, seats: null });
    await begin(opened, null, kept && { ...kept, fault: null }, { cursor: opened.fault ? null : 0 });
  } catch (error) {
    showProblem(`${file.name}: ${error.message}`);
  }
}

async function reopen(kept, isCurrent) {
  if (games.isTooNew(kept)) throw new Error("A newer gym18xx saved this game. Update it, or download the game under Games.");
  const opened = await ask("board/open", kept.record, isCurrent);
  const offered = agentOptions(offer.agents, opened.title).map(({ value }) => value);
  // The service may have been started again with other agents.
  const seats = kept.seats?.map((name) => (name === null || offered.includes(name) ? name : offered[0] ?? null));
  return { opened, seats: seats ?? null };
}

async function restore({ id, ...place }, isCurrent) {
  const kept = games.findGame(id);
  if (!kept) return;
  const { opened, seats } = await reopen(kept, isCurrent);
  // To play on from a part of a kept game would save that part over the whole.
  if (isCurrent()) await begin(opened, seats, kept, opened.fault ? { reviewing: true } : place);
}

function openKept(id, reviewing = false) {
  const paused = id === game?.id && game.paused;
  return wish((isCurrent) => restore({ id, reviewing, paused, cursor: reviewing ? 0 : null }, isCurrent));
}

function newGame(title) {
  openSetup(offer, { title }, async (rules, seats) => {
    const seed = Math.floor(Math.random() * 2 ** 32);
    begin(await ask("board/start", { ...rules, seed }), seats);
  });
}

function takeOver() {
  const [names, asked] = [game.record.players.map(({ name }) => name), position()];
  openSetup(offer, { title: game.title, names, person: view.seat }, async (_, seats) => {
    const turn = await ask("board/turn", { ...asked, seats });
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
  const steps = Object.entries(STEPS).map(([id, [key, target]]) => [key, ($(id).onclick = () => seek(target()))]);
  listenToKeys(new Map(steps), () => view !== null);
  $("slider").oninput = () => seek($("slider").valueAsNumber);
  $("new").onclick = () => newGame(game?.title ?? USUAL_TITLE);
  $("open").onclick = () => $("file").click();
  $("file").onchange = () => openFile($("file").files[0]).then(() => ($("file").value = ""));
  $("download").onclick = () => download(game);
  $("games").onclick = () => {
    showLibrary(openKept);
    $("library").showModal();
  };
  games.onOtherTabsChange(followIfStale);
  document.addEventListener("visibilitychange", followIfStale);
  $("take-over").onclick = takeOver;
  $("to-review").onclick = () => reviewThis(game.cursor);
  $("review-again").onclick = startReview;
  $("end-trial").onclick = endTrial;
  $("resume").onclick = () => {
    if (isInPlay(game) && !game.fault) begin(game, game.seats, game, { paused: game.paused });
    else openKept(games.listGames().find(isInPlay)?.id);
  };
  $("undo").onclick = () => lastDecision() && playOn({ upto: lastDecision().before });
  $("hint").onclick = $("adviser").onchange = () => {
    if (!$("choices").classList.contains("busy")) wish(advise);
  };
  $("pause").onclick = () => {
    if (game.paused) playOn();
    else game.paused = true;
    $("pause").textContent = game.paused ? "Go on" : "Pause";
    save(false);
  };
  $("hurry").checked = recall("hurry") === true;
  $("hurry").onchange = () => keep("hurry", $("hurry").checked);
  addEventListener("resize", showCourse);
  addEventListener("dragover", (event) => {
    event.preventDefault();
    document.body.className = "dropping";
  });
  addEventListener("dragleave", () => (document.body.className = ""));
  addEventListener("drop", (event) => {
    event.preventDefault();
    document.body.className = "";
    openFile(event.dataTransfer.files[0]);
  });
}

wish(async (isCurrent) => {
  offer.titles = await ask("v1/titles", undefined, isCurrent);
  offer.agents = await ask("v1/agents", undefined, isCurrent);
  listen();
  $("titles").replaceChildren(
    ...offer.titles.map(({ id, name, players }) => {
      const count = element("span", { className: "faint" }, `${players[0]} to ${players.at(-1)} players`);
      return element("button", { onclick: () => newGame(id) }, element("b", {}, name), count);
    }),
  );
  await wish(async (isStillCurrent) => {
    try {
      games.migrate();
      const place = games.recallPlace();
      if (place) await restore(place, isStillCurrent);
    } finally {
      $("welcome").hidden = view !== null;
    }
  });
});
