// The page of a twin or a video, which the server fills in once its job is done.

addEventListener("job-done", () => location.reload());
addEventListener("job-removed", () => document.querySelector("video")?.remove());
