// Measures the screen, the clock and the connection. The server judges the results.

import { Connection } from "../connection.js";
import { median, sleep } from "../page.js";

const FRAMES_SPAN_MS = 1000;
const CONNECT_WITHIN_MS = 8000;

/** The usual rate over a second in view; one hitch as the page loads does not count. */
export async function frameRateHz() {
  const gapsMs = [];
  const firstMs = await new Promise(requestAnimationFrame);
  let previousMs = firstMs;
  while (previousMs - firstMs < FRAMES_SPAN_MS || gapsMs.length < 10) {
    const nowMs = await new Promise(requestAnimationFrame);
    gapsMs.push(nowMs - previousMs);
    previousMs = nowMs;
  }
  // A mean, not a median: under a coarse clock most gaps read as zero.
  const totalMs = previousMs - firstMs - Math.max(...gapsMs);
  return (1000 * (gapsMs.length - 1)) / Math.max(1, totalMs);
}

/** The step in which the page's clock moves. Key times can be no finer. */
export function clockStepMs() {
  const stepsMs = [];
  let previousMs = performance.now();
  while (stepsMs.length < 5) {
    const nowMs = performance.now();
    if (nowMs !== previousMs) stepsMs.push(nowMs - previousMs);
    previousMs = nowMs;
  }
  return median(stepsMs);
}

/** @param {string} token */
export async function roundTripMs(token) {
  const connection = new Connection({ token });
  await Promise.race([connection.ready(), sleep(CONNECT_WITHIN_MS)]);
  const timing = await connection.timing(5);
  connection.socket.disconnect();
  return timing?.roundTripMs ?? null;
}
