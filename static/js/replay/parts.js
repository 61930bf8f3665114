// What the parts of the replay page share.

import { find } from "../page.js";

/**
 * A new copy of one of the page's templates, put at the end of an element.
 * @param {string} id
 * @param {Element} parent
 */
export function append(id, parent) {
  const model = find("*", HTMLElement, find(`#${id}`, HTMLTemplateElement).content);
  return parent.appendChild(/** @type {HTMLElement} */ (model.cloneNode(true)));
}

/**
 * The last entry that has begun by a time. Each starts with its tick, and they are in order.
 * @template {number[]} Entry
 * @param {Entry[]} entries
 * @param {number} time
 * @returns {Entry | undefined}
 */
export function latest(entries, time) {
  let [low, high] = [0, entries.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (entries[middle][0] <= time) low = middle + 1;
    else high = middle;
  }
  return entries[low - 1];
}

/**
 * Setting the same text again would cost a layout at every frame, and undo a selection.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}
