// A client of `gym18xx serve`, for Node.js 18 or later. `suggest` also works in a browser.
//
//   node examples/client.mjs game.json [moves] [agent] > longer.json
//
// It lets a bot make the next moves of a record, tells them on standard error, and prints the
// longer record. GYM18XX_URL and GYM18XX_TOKEN say where the service is, and what it needs.

import { readFile } from "node:fs/promises";

/** Return the service's suggestion. Its `actions` are to be appended to the record's. */
async function suggest(record, { agent, url = "http://127.0.0.1:8018", token }) {
  const response = await fetch(`${url.replace(/\/+$/, "")}/v1/suggest`, {
    method: "POST",
    headers: {
      "Content-Type": "application/json",
      ...(token && { Authorization: `Bearer ${token}` }),
    },
    body: JSON.stringify({ record, agent }),
  });
  if (response.ok) return response.json();
  const { detail } = await response.json().catch(() => ({})); // a proxy's refusal is not JSON
  throw new Error(detail ?? `The service answered ${response.status} ${response.statusText}.`);
}

async function readRecord(file) {
  const bytes = await readFile(file);
  try {
    return JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(bytes));
  } catch (cause) {
    throw new Error(`${file} is not JSON in UTF-8. Save it as UTF-8.`, { cause });
  }
}

const [file, moves = "1", agent] = process.argv.slice(2);
const service = { agent, url: process.env.GYM18XX_URL || undefined, token: process.env.GYM18XX_TOKEN };
try {
  if (!file || !/^\d+$/.test(moves)) throw new Error("Usage: client.mjs FILE [MOVES] [AGENT]");
  const record = await readRecord(file);
  try {
    for (let made = 0; made < Number(moves); made++) {
      const { actions, player, move } = await suggest(record, service);
      record.actions.push(...actions);
      console.error(`${JSON.stringify(player)}: ${JSON.stringify(move)}`);
    }
  } finally {
    console.log(JSON.stringify(record)); // the moves so far are kept, even if the game has ended
  }
} catch (error) {
  console.error(`Error: ${error.message}`, error.cause?.message ?? "");
  process.exitCode = 2;
}
