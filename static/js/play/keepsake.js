// Keeps the unsaved end of a game in the tab's own storage, where it outlives a reload.

export class Keepsake {
  /** @type {Leftover | null} */
  leftover = null;
  #key;

  /** @param {string} gameId */
  constructor(gameId) {
    this.#key = `hexlab:${gameId}`;
    try {
      this.leftover = JSON.parse(sessionStorage.getItem(this.#key) ?? "null");
    } catch {
      // Storage is blocked. Play still works; a reload can then lose its last second.
    }
  }

  /** @param {Leftover | null} leftover */
  keep(leftover) {
    this.leftover = leftover;
    try {
      if (leftover) sessionStorage.setItem(this.#key, JSON.stringify(leftover));
      else sessionStorage.removeItem(this.#key);
    } catch {
      // As above.
    }
  }
}
