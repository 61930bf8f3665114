// The replay page: every screen on one timeline.

import { find, findAll, pageData } from "../page.js";
import { clockText, TICK_MS, TICKS_PER_S } from "../ticks.js";
import { Screen } from "./screen.js";

/** @type {{stage: Stage, ticks: number}} */
const { stage, ticks } = pageData();
const screens = findAll("figure").map((figure) => new Screen(figure, stage));
const button = find("#play", HTMLButtonElement);
const scrubber = find("#scrubber", HTMLInputElement);
const speed = find("#speed", HTMLSelectElement);
const clock = find("#clock", HTMLElement);

let time = 0;
let playing = false;
let previousMs = 0;

/** @param {number} to */
function seek(to) {
  time = Math.min(to, ticks);
  for (const screen of screens) screen.show(time);
  scrubber.valueAsNumber = Math.ceil(time);
  const [now, whole] = [time, ticks].map((t) => clockText(Math.floor(t / TICKS_PER_S)));
  scrubber.ariaValueText = clock.textContent = `${now} / ${whole}`;
}

/** @param {boolean} on */
function setPlaying(on) {
  playing = on;
  button.textContent = on ? "Pause" : "Play";
  if (on && time >= ticks) seek(0);
}

/** @param {number} nowMs */
function animate(nowMs) {
  requestAnimationFrame(animate);
  // Time spent in a hidden tab is not played through.
  const elapsedMs = Math.min(nowMs - previousMs, 250);
  previousMs = nowMs;
  if (!playing) return;
  seek(time + (elapsedMs / TICK_MS) * Number(speed.value));
  if (time >= ticks) setPlaying(false);
}

button.onclick = () => setPlaying(!playing);
scrubber.oninput = () => seek(scrubber.valueAsNumber);
addEventListener("keydown", (event) => {
  if (event.code !== "Space" || event.target === button || event.target === speed) return;
  event.preventDefault();
  setPlaying(!playing);
});
seek(0);
requestAnimationFrame(animate);

await Promise.all(screens.map((screen) => screen.load().then(() => seek(time))));
document.body.dataset.state = "loaded";
if (time === 0 && !matchMedia("(prefers-reduced-motion)").matches) setPlaying(true);
