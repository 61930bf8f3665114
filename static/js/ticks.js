export const TICKS_PER_S = 30;
export const TICK_MS = 1000 / TICKS_PER_S;

/**
 * Whole seconds as minutes and seconds, such as 2:05.
 * @param {number} seconds
 */
export function clockText(seconds) {
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}
