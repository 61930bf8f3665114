// The replay page: every screen on one timeline.

import { find, findAll } from "../page.js";
import { clockText, TICK_MS, TICKS_PER_S } from "../ticks.js";
import { Marks } from "./marks.js";
import { setText } from "./parts.js";
import { loadScreen } from "./screen.js";

// Browsers limit how often a page may change its address.
const ADDRESS_DELAY_MS = 200;

const button = find("#play", HTMLButtonElement);
const scrubber = find("#scrubber", HTMLInputElement);
const speed = find("#speed", HTMLSelectElement);
const trail = find("#trail", HTMLSelectElement);
const copy = find("#copy", HTMLButtonElement);
const marks = new Marks(pauseAt);

/** @type {import("./screen.js").Screen[]} */
let screens = [];
let lastTick = Number(scrubber.max);
// It may be past the end, while a link names a moment in a longer game that is still loading.
let time = linkedTick() ?? 0;
let playing = false;
let touched = linkedTick() !== null;
let previousMs = 0;
let addressTimer = 0;

function linkedTick() {
  const found = /^#tick=(\d+)$/.exec(location.hash);
  return found && Number(found[1]);
}

function tickNow() {
  return Math.min(Math.ceil(time), lastTick);
}

function draw() {
  const shown = Math.min(time, lastTick);
  for (const screen of screens) screen.show(shown, Number(trail.value) * TICKS_PER_S);
  scrubber.valueAsNumber = tickNow();
  const [now, whole] = [shown, lastTick].map((t) => clockText(Math.floor(t / TICKS_PER_S)));
  scrubber.ariaValueText = `${now} / ${whole}`;
  setText(find("#clock", HTMLElement), scrubber.ariaValueText);
  setText(find("#tick", HTMLElement), `tick ${tickNow()}`);
}

/** @param {number} to */
function seek(to) {
  time = Math.max(0, Math.min(to, lastTick));
  draw();
}

/** @param {number} tick */
function pauseAt(tick) {
  setPlaying(false);
  seek(tick);
  clearTimeout(addressTimer);
  addressTimer = setTimeout(writeAddress, ADDRESS_DELAY_MS);
}

function writeAddress() {
  const hash = `#tick=${tickNow()}`;
  history.replaceState(null, "", hash);
  for (const element of findAll("[data-keeps-moment]")) {
    const attribute = element instanceof HTMLFormElement ? "action" : "href";
    element.setAttribute(attribute, element.getAttribute(attribute)?.split("#")[0] + hash);
  }
}

/** @param {boolean} on */
function setPlaying(on) {
  playing = on;
  touched = true;
  button.textContent = on ? "Pause" : "Play";
  copy.textContent = "Copy link to this moment";
  if (on && time >= lastTick) seek(0);
}

function toggle() {
  if (playing) pauseAt(tickNow());
  else setPlaying(true);
}

/**
 * @param {number} direction
 * @param {boolean} byEvent
 */
function step(direction, byEvent) {
  pauseAt(byEvent ? (marks.next(tickNow(), direction) ?? tickNow()) : tickNow() + direction);
}

/** @param {number} nowMs */
function animate(nowMs) {
  requestAnimationFrame(animate);
  // Time spent in a hidden tab is not played through.
  const elapsedMs = Math.min(nowMs - previousMs, 250);
  previousMs = nowMs;
  if (!playing) return;
  seek(time + (elapsedMs / TICK_MS) * Number(speed.value));
  if (time >= lastTick) setPlaying(false);
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const { target, code } = event;
  if (event.altKey || event.ctrlKey || event.metaKey || !(target instanceof Element)) return;
  if (target.closest("[popover], select")) return;
  if (code === "ArrowLeft" || code === "ArrowRight") {
    step(code === "ArrowLeft" ? -1 : 1, event.shiftKey);
  } else if (code === "Space" && !target.closest("button, summary, label")) toggle();
  else return;
  event.preventDefault();
}

button.onclick = toggle;
trail.onchange = draw;
scrubber.oninput = () => (playing ? seek : pauseAt)(scrubber.valueAsNumber);
for (const stepper of findAll(".steps button")) {
  const { ticks, events } = stepper.dataset;
  stepper.onclick = () => step(Number(ticks ?? events), Boolean(events));
}
copy.onclick = async () => {
  pauseAt(tickNow());
  writeAddress();
  // Only secure pages have a clipboard.
  copy.textContent = "It is in the address bar";
  await navigator.clipboard?.writeText(location.href).then(() => (copy.textContent = "Copied"), () => {});
};
addEventListener("keydown", onKey);
addEventListener("hashchange", () => pauseAt(linkedTick() ?? tickNow()));
draw();
requestAnimationFrame(animate);

/** @type {(import("./screen.js").Screen | null)[]} */
const loaded = [];
await Promise.all(
  findAll("figure").map(async (figure, place) => {
    loaded[place] = await loadScreen(figure);
    screens = loaded.filter((screen) => screen !== null);
    lastTick = Math.max(lastTick, ...screens.map((screen) => screen.lastTick));
    scrubber.max = String(lastTick);
    marks.show(screens, lastTick);
    draw();
  }),
);
document.body.dataset.state = "loaded";
if (linkedTick() !== null && !playing) writeAddress();
if (!touched && !matchMedia("(prefers-reduced-motion)").matches) setPlaying(true);
