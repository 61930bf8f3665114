// The check before a study: the participant presses each key while we measure the rest.

import { Keyboard } from "../keyboard.js";
import { find, findAll, pageData } from "../page.js";
import { clockStepMs, frameRateHz, roundTripMs } from "./measure.js";

/** @type {{token: string, controls: Record<string, string>, report_url: string}} */
const { token, controls, report_url } = pageData();

/**
 * Resolves with whether every key was pressed.
 * @returns {Promise<boolean>}
 */
function checkKeyboard() {
  const keyboard = new Keyboard(controls);
  return new Promise((resolve) => {
    find("#no-keyboard", HTMLButtonElement).onclick = () => resolve(false);
    keyboard.onEdge = (control) => {
      find(`kbd[data-control="${control}"]`, HTMLElement).classList.add("lit");
      if (findAll("kbd[data-control]:not(.lit)").length === 0) resolve(true);
    };
  });
}

async function measure() {
  return {
    clock_step_ms: rounded(clockStepMs()),
    round_trip_ms: rounded(await roundTripMs(token)),
    frame_rate_hz: rounded(await frameRateHz()),
  };
}

/** @param {number | null} value */
function rounded(value) {
  return value === null ? null : Math.round(value * 100) / 100;
}

/** @returns {Promise<string[]>} */
async function findObstacles() {
  const pressed = checkKeyboard();
  pressed.then(() => (find("#checking", HTMLElement).hidden = false));
  const [keyboard, readings] = await Promise.all([pressed, measure()]);
  const size = { window_width_px: innerWidth, window_height_px: innerHeight };
  const body = JSON.stringify({ keyboard, ...size, ...readings });
  const response = await fetch(report_url, { method: "POST", body });
  if (!response.ok) throw new Error(response.statusText);
  return (await response.json()).obstacles;
}

const obstacles = await findObstacles().catch(() => ["We could not reach the server."]);
if (obstacles.length === 0) location.reload();
else {
  const items = obstacles.map((textContent) =>
    Object.assign(document.createElement("li"), { textContent }),
  );
  find("#obstacles ul", HTMLElement).replaceChildren(...items);
  find("#check", HTMLElement).hidden = true;
  find("#obstacles", HTMLElement).hidden = false;
  find("#obstacles h1", HTMLElement).focus();
}
