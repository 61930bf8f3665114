// Keeps a part of the page up to date, from the address in its data-refresh.

import { find, sleep } from "../page.js";

const POLL_MS = 2000;

const part = find("[data-refresh]", HTMLElement);
for (;;) {
  await sleep(POLL_MS);
  // Replacing a link would lose a keyboard's place on it.
  if (document.hidden || part.querySelector(":focus-visible")) continue;
  const response = await fetch(part.dataset.refresh ?? "").catch(() => null);
  if (response?.ok) {
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
    part.replaceChildren(...fresh.body.childNodes);
  } else {
    part.textContent = response ? "Reload this page to see this." : "The server is not answering.";
  }
}
