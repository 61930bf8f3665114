// Plays someone's game as it is saved. Scenes come in bursts, so a short queue evens them out.

import { find, sleep } from "../page.js";
import { Painter } from "../stage/painter.js";
import { TICK_MS } from "../ticks.js";

const POLL_MS = 400;
// With more than this waiting it plays a little fast, and with less a little slow.
const QUEUE_TICKS = 25;
const MOST_QUEUED_TICKS = 120;

const frame = find(".window", HTMLElement);
const status = find("#status", HTMLElement);
/** @type {{scene: Scene, painter: Painter}[]} */
const queue = [];
let shownMs = 0;

/** @param {number} nowMs */
function draw(nowMs) {
  const tickMs = TICK_MS * (queue.length > QUEUE_TICKS ? 0.9 : 1.05);
  const due = Math.floor((nowMs - shownMs) / tickMs);
  shownMs += due * tickMs;
  const next = queue.splice(0, Math.max(due, queue.length - MOST_QUEUED_TICKS)).pop();
  next?.painter.draw(next.scene);
  requestAnimationFrame(draw);
}

/** @param {Stage} stage */
function newPainter(stage) {
  const canvas = document.createElement("canvas");
  frame.replaceChildren(canvas);
  queue.length = 0;
  return new Painter(canvas, stage);
}

async function follow() {
  let [game, after] = ["", -1];
  /** @type {Painter | undefined} */
  let painter;
  for (; ; await sleep(POLL_MS)) {
    if (document.hidden) continue;
    const url = `${frame.dataset.url}?game=${game}&after=${after}`;
    const response = await fetch(url).catch(() => null);
    if (!response?.ok) {
      status.textContent = response ? "Reload this page to go on" : "The server is not answering";
      continue;
    }
    const news = await response.json();
    if (status.textContent !== news.status) status.textContent = news.status;
    if (news.stage) painter = newPainter(news.stage);
    if (!news.game || !painter) continue;
    [game, after] = [news.game, news.tick];
    for (const scene of news.scenes) queue.push({ scene, painter });
  }
}

requestAnimationFrame(draw);
follow();
