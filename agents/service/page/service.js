// Asks the service, and keeps the page's few settings.

import { $, clearProblem, showProblem, sleep } from "./dom.js";

const STORE = "gym18xx-1-"; // the number is the format of what is kept
const SILENT = "The service does not answer. Start it again if it has stopped: your game is kept.";
const RETRY_PAUSES = [500, 1000, 2000, 4000]; // milliseconds. The last is repeated.
const RETRIES_OF_A_FAILURE = 2; // one that the service itself reports is likely to come again
let token = recall("token");

/**
 * GET a path, or POST an object or a file to it. A refusal is thrown, with its cause.
 *
 * The service keeps nothing, so a request that fails is sent again for as long as `isWanted`.
 */
export async function ask(path, body, isWanted = () => false) {
  const request = { headers: {} };
  if (body !== undefined) {
    request.method = "POST";
    request.headers["Content-Type"] = "application/json";
    request.body = body instanceof Blob ? body : JSON.stringify(body);
  }
  for (let failures = 0; ; ) {
    if (token) request.headers.Authorization = `Bearer ${token}`;
    const response = await fetch(path, request).catch(() => null);
    if (response?.status === 401) {
      await signIn();
      continue;
    }
    const answer = await response?.json().catch(() => null);
    if (response?.ok && answer) {
      clearProblem("service");
      return answer;
    }
    const message = answer?.detail ?? SILENT;
    const isFinal = response?.status < 500 ? !response.ok : response?.status === 500 && failures >= RETRIES_OF_A_FAILURE;
    if (isFinal || !isWanted()) throw new Error(message);
    await new Promise((retry) => {
      showProblem(`${message} Trying again…`, { kind: "service", retry });
      sleep(RETRY_PAUSES[failures++] ?? RETRY_PAUSES.at(-1)).then(retry);
    });
    if (!isWanted()) throw new Error(message);
  }
}

async function signIn() {
  $("refused").hidden = !token;
  if (!$("sign-in").open) $("sign-in").showModal();
  await new Promise((done) => $("sign-in").addEventListener("close", done, { once: true }));
  token = $("token").value.replace(/[^!-~]/g, "");
  keep("token", token, ["sessionStorage"]);
}

export function keep(key, value, stores = ["sessionStorage", "localStorage"]) {
  try {
    for (const store of stores) window[store].setItem(STORE + key, JSON.stringify(value));
  } catch {
    // The setting then lasts until the page is closed.
  }
}

export function recall(key) {
  try {
    return JSON.parse(sessionStorage.getItem(STORE + key) ?? localStorage.getItem(STORE + key));
  } catch {
    return null;
  }
}
