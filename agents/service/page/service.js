// Asks the service, and keeps the page's few settings.

import { $ } from "./dom.js";

const STORE = "gym18xx-1-"; // the number is the format of what is kept
let token = recall("token");

/** GET a path, or POST an object or a file to it. A refusal is thrown, with its cause. */
export async function ask(path, body) {
  const request = { headers: token ? { Authorization: `Bearer ${token}` } : {} };
  if (body !== undefined) {
    request.method = "POST";
    request.headers["Content-Type"] = "application/json";
    request.body = body instanceof Blob ? body : JSON.stringify(body);
  }
  const response = await fetch(path, request).catch(() => {
    throw new Error("The service does not answer. Start it again, and reload: your game is kept.");
  });
  if (response.status === 401) {
    await signIn();
    return ask(path, body);
  }
  const answer = await response.json().catch(() => ({ detail: response.statusText }));
  if (!response.ok) throw new Error(answer.detail);
  return answer;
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
