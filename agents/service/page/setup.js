// The dialog that sets up a game, or seats bots at a recorded one.

import { $, element } from "./dom.js";

const PERSON = ""; // no agent has that name
const NAMES = ["Player", "Brunel", "Vanderbilt", "Hudson", "Gould", "List", "Harriman", "Stephenson"];

const option = (value, text = value) => element("option", { value }, text);
const playersOf = (agents, title) => agents.filter((agent) => agent.titles.includes(title));

export const agentOptions = (agents, title) => playersOf(agents, title).map(({ name }) => option(name));

/** `start` gets the title, variants, names and seats, and may throw the reason why not. */
export function openSetup({ titles, agents }, { title, names, person = 0 }, start) {
  const chosen = () => titles.find(({ id }) => id === $("title").value);
  const values = (selector) => [...$("setup").querySelectorAll(selector)].map(({ value }) => value);

  const showSeats = () => {
    const [oldNames, oldSeats] = [values("#seats input"), values("#seats select")];
    const rows = Array.from({ length: names?.length ?? $("players").value }, (_, seat) => {
      const value = names?.[seat] ?? oldNames[seat] ?? NAMES[seat % NAMES.length];
      const name = element("input", { type: "text", value, maxLength: 40 });
      const bots = agentOptions(agents, chosen().id);
      const who = element("select", {}, option(PERSON, "a person"), ...bots);
      who.value = oldSeats[seat] ?? (seat === person ? PERSON : null);
      if (who.selectedIndex < 0 || (oldSeats[seat] === undefined && seat !== person)) {
        who.selectedIndex = Math.min(bots.length, 1);
      }
      Object.assign(name, { disabled: Boolean(names), ariaLabel: `Name of seat ${seat + 1}` });
      who.ariaLabel = `Who plays seat ${seat + 1}`;
      return element("div", {}, `Seat ${seat + 1}`, name, who);
    });
    $("seats").replaceChildren(...rows);
  };

  const showTitle = () => {
    const { players, variants, variant_names } = chosen();
    $("players").replaceChildren(...players.map((count) => option(count)));
    $("players").value = players.includes(4) ? 4 : players.at(-1);
    $("variants").replaceChildren(
      ...Object.entries(variants).map(([value, about]) => {
        const words = element("span", {}, element("b", {}, `${variant_names[value]}:`), ` ${about}`);
        return element("label", {}, element("input", { type: "checkbox", value }), words);
      }),
    );
    showSeats();
  };

  $("setup").querySelector("h2").textContent = names ? "Play on from here" : "New game";
  $("rules").hidden = Boolean(names);
  $("setup-problem").textContent = "";
  $("seats").replaceChildren();
  $("title").replaceChildren(...titles.map(({ id, name }) => option(id, name)));
  $("title").value = title;
  $("title").onchange = showTitle;
  $("players").onchange = showSeats;
  $("cancel").onclick = () => $("setup").close();
  $("setup").querySelector("form").onsubmit = async (event) => {
    event.preventDefault();
    const rules = { title: chosen().id, variants: values("#variants :checked") };
    const seats = values("#seats select").map((name) => (name === PERSON ? null : name));
    $("start").disabled = true;
    try {
      await start({ ...rules, names: values("#seats input") }, seats);
      $("setup").close();
    } catch (error) {
      $("setup-problem").textContent = error.message;
      $("setup-problem").scrollIntoView({ block: "nearest" });
    }
    $("start").disabled = false;
  };
  showTitle();
  $("setup").showModal();
}
