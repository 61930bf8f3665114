// Goes from one episode to the next without leaving the page, which keeps the sound and the gamepad.

import { find, findAll, pageData, sleep } from "../page.js";
import * as overlay from "./overlay.js";

// Keys that were meant for the episode must not start the next.
const OUTCOME_MS = 1000;
const RETRY_MS = 1000;

/**
 * Resolves with the next episode's ID once the player has asked for it. If the block is over, it
 * loads whatever comes next and resolves with null.
 * @returns {Promise<string | null>}
 */
export async function nextEpisode() {
  const form = find("#score form", HTMLFormElement);
  const button = find("#next", HTMLButtonElement);
  await sleep(OUTCOME_MS);
  button.disabled = false;
  button.focus();
  await new Promise((resolve) => (button.onclick = (event) => resolve(event.preventDefault())));
  button.disabled = true;
  const page = await send(form);
  if (!page.querySelector("#page-data") || pageData(page).block !== pageData().block) {
    location.reload();
    return null;
  }
  overlay.showWait("connecting");
  const fresh = findAll("[data-per-game]", page);
  findAll("[data-per-game]").forEach((part, at) => part.replaceChildren(...fresh[at].childNodes));
  return pageData(page).game_id;
}

/**
 * The page that answers a form. Sending one twice does no harm.
 * @param {HTMLFormElement} form
 */
async function send(form) {
  for (;;) {
    const text = await fetch(form.action, { method: "POST", body: new FormData(form) })
      .then((answer) => (answer.status < 500 ? answer.text() : null))
      .catch(() => null);
    if (text !== null) return new DOMParser().parseFromString(text, "text/html");
    overlay.showWait("connecting");
    await sleep(RETRY_MS);
  }
}
