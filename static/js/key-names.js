// Keys are chosen by position, so W is Z on a French keyboard. Show what is printed on them.

import { findAll } from "./page.js";

// Only some browsers tell the layout, and only to secure pages; the rest keep the US names.
navigator.keyboard?.getLayoutMap().then(
  (layout) => {
    for (const key of findAll("kbd[data-code]")) {
      const name = layout.get(key.dataset.code ?? "")?.trim();
      if (name) key.textContent = name.toUpperCase();
    }
  },
  () => {},
);
