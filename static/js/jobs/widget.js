// Keeps every job on the page up to date, including those that a script adds later.
// A job that changes status sends a bubbling "job-done", "job-failed" and so on.

import { find, findAll, sleep } from "../page.js";

const POLL_MS = 500;
const UNDER_WAY = ".job[data-status=waiting], .job[data-status=running]";

/**
 * @param {HTMLElement} job
 * @param {string} [action]
 */
async function refresh(job, action) {
  const { url = "", csrf = "" } = job.dataset;
  const post = { method: "POST", headers: { "X-CSRFToken": csrf } };
  const response = await (action ? fetch(`${url}/${action}`, post) : fetch(url)).catch(() => null);
  if (!response?.ok || response.redirected) {
    const cause = response ? "Reload this page to see this job" : "The server is not answering";
    find(".job-state", HTMLElement, job).textContent = cause;
    return;
  }
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const fresh = find(".job", HTMLElement, page);
  if (!job.isConnected) return;
  if (fresh.dataset.status === job.dataset.status) {
    // The buttons stay, so that a click or the focus on one is not lost.
    const state = find(".job-state", HTMLElement, fresh);
    find(".job-state", HTMLElement, job).replaceChildren(...state.childNodes);
    return;
  }
  job.replaceWith(fresh);
  fresh.dispatchEvent(new Event(`job-${fresh.dataset.status}`, { bubbles: true }));
}

async function poll() {
  for (;;) {
    await sleep(POLL_MS);
    if (!document.hidden) for (const job of findAll(UNDER_WAY)) await refresh(job);
  }
}

addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLElement) || !target.dataset.action) return;
  const job = target.closest(".job");
  if (job instanceof HTMLElement) refresh(job, target.dataset.action);
});
poll();
