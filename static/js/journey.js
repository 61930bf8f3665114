// What the participant's pages do by themselves. The server checks all of it again.

import { findAll, sleep } from "./page.js";

const ASK_EVERY_MS = 3000;

/**
 * Brings the bonus and the progress bar up to date. Resolves with the stage, or null on failure.
 * @param {string} url
 * @returns {Promise<string | null>}
 */
export async function showStanding(url) {
  const answer = await fetch(url).catch(() => null);
  if (!answer?.ok) return null;
  const { stage, percent, bonus } = await answer.json();
  for (const figure of findAll("#bonus")) figure.textContent = bonus;
  for (const bar of findAll(".standing progress")) bar.setAttribute("value", percent);
  return stage;
}

/** @param {string} url */
async function waitForTurn(url) {
  do await sleep(ASK_EVERY_MS);
  while (((await showStanding(url)) ?? "waiting") === "waiting");
  location.reload();
}

/** @param {HTMLElement} button */
async function holdUntilBreakEnds(button) {
  const endMs = Date.now() + Number(button.dataset.waitS) * 1000;
  for (;;) {
    const leftS = Math.ceil((endMs - Date.now()) / 1000);
    button.toggleAttribute("disabled", leftS > 0);
    findAll("#wait")[0].textContent = leftS > 0 ? `You can go on in ${leftS} s` : "";
    if (leftS <= 0) return;
    await sleep(250);
  }
}

function logAbsence() {
  let hiddenMs = 0;
  let sinceMs = Date.now();
  addEventListener("visibilitychange", () => {
    if (!document.hidden) hiddenMs += Date.now() - sinceMs;
    sinceMs = Date.now();
  });
  addEventListener("submit", () => {
    const seconds = String(Math.round(hiddenMs / 1000));
    for (const field of findAll("[name=hidden_s]")) field.setAttribute("value", seconds);
  });
}

logAbsence();
for (const { dataset } of findAll("[data-watch]")) waitForTurn(dataset.watch ?? "");
for (const button of findAll("[data-wait-s]")) holdUntilBreakEnds(button);
for (const time of findAll("time")) {
  const date = new Date(time.getAttribute("datetime") ?? "");
  time.textContent = date.toLocaleString("en-GB", { dateStyle: "full", timeStyle: "short" });
}
if (window.top !== window) {
  for (const exit of findAll("[data-leaves-frame]")) exit.setAttribute("target", "_blank");
}
