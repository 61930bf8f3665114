// The panels over the game: ready, paused, waiting, countdown and score.

import { find, findAll } from "../page.js";

/** @type {Record<string, string>} */
const PAUSE_REASONS = {
  requested: "Take your time.",
  hidden: "The game paused when this tab was hidden.",
  blur: "The game paused when this window lost the keyboard.",
  reload: "The page was reloaded.",
  network: "The connection dropped, and it is back now.",
  frozen: "This computer fell behind. Closing other programs may help.",
  shutdown: "The server restarted.",
  storage: "The server could not save for a while, and now it can.",
  fault: "Something went wrong between this page and the server.",
};

/** @type {Record<string, [heading: string, text: string]>} */
const WAITS = {
  connecting: ["Connecting", "Reaching the game server…"],
  saving: ["Saving", "One moment…"],
  offline: ["Reconnecting", "Keep this tab open. It holds your last moments of play."],
  not_saved: [
    "Not saved yet",
    "The server cannot save just now. Keep this tab open: we are trying again.",
  ],
  elsewhere: ["Open somewhere else", "This game is being played in another tab or window."],
};

/** @param {string | null} id */
function showPanel(id) {
  for (const panel of findAll(".overlay")) panel.hidden = panel.id !== id;
  document.body.dataset.state = id ?? "playing";
}

/**
 * @param {string} id
 * @param {string} heading
 * @param {string} text
 */
function showWords(id, heading, text) {
  find(`#${id} h2`, HTMLElement).textContent = heading;
  find(`#${id} p`, HTMLElement).textContent = text;
  showPanel(id);
}

/** @param {string} reason */
export function showWait(reason) {
  showWords("waiting", ...(WAITS[reason] ?? WAITS.connecting));
}

/** @param {string} reason */
export function showDeadEnd(reason) {
  showWords("waiting", "This game cannot be opened", reason);
}

/**
 * Resolves when the player asks to go on.
 * @param {boolean} begun
 * @param {string | null} cause
 * @param {number | null} pausesLeft
 * @returns {Promise<unknown>}
 */
export function offerStart(begun, cause, pausesLeft) {
  const button = find("#start", HTMLButtonElement);
  const reason = PAUSE_REASONS[cause ?? ""] ?? "";
  const limit =
    pausesLeft === null
      ? ""
      : ` Pauses left: ${pausesLeft}. Leaving this window in a game uses one; with none left, it ends the study.`;
  if (begun) showWords("ready", "Paused", `${reason} Your game is saved.${limit}`);
  else showWords("ready", "Ready?", `Put your fingers on the keys. Esc pauses.${limit}`);
  button.textContent = begun ? "Resume" : "Start";
  button.focus();
  return new Promise((resolve) => (button.onclick = resolve));
}

/** Press the button that starts play or leads on, if one is showing. */
export function goOn() {
  findAll(".overlay:not([hidden]) :is(#start, #next)")[0]?.click();
}

/** @param {number} seconds */
export function showCountdown(seconds) {
  find("#countdown", HTMLElement).textContent = String(seconds);
  showPanel("countdown");
}

export function hide() {
  showPanel(null);
}

/** @param {Measures} measures */
export function showScore(measures) {
  for (const figure of findAll("[data-measure]")) {
    figure.textContent = String(measures[figure.dataset.measure ?? ""]);
  }
  showPanel("score");
  find("#score h2", HTMLElement).focus();
}
