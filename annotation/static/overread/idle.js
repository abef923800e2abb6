// Idle log-off. The server keeps the time; this tells it when the person is at work, and clears the screen.

import { dropDraft, loadDraft, saveDraft } from "./drafts.js";

const warning = document.getElementById("idle");
const { activity, login, user } = warning.dataset;
const allowed = warning.dataset.seconds * 1000;
const WARNING = Math.min(60_000, allowed / 3);
const BETWEEN_REPORTS = Math.min(30_000, allowed / 6);
const TIMEOUT = 5000;

// By the wall clock, which goes on while a laptop sleeps.
let deadline = Date.now() + warning.dataset.secondsLeft * 1000;
let askedAt = Date.now();
let active = false;
let asking = false;
let uploading = false;

// Asking also learns of work in another tab, and of a log-out there.
async function ask(atWork) {
  asking = true;
  askedAt = Date.now();
  const token = document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1] ?? "";
  try {
    const reply = await fetch(activity, {
      method: atWork ? "POST" : "GET",
      headers: { "X-Background": "true", "X-CSRFToken": token },
      signal: AbortSignal.timeout(TIMEOUT),
    });
    if (!reply.ok) throw new Error(reply.statusText);
    const session = await reply.json();
    // Someone else's login in this browser must not keep the last person's page on show.
    const left = String(session.user) === user ? session.seconds_left * 1000 : 0;
    deadline = Date.now() + left;
    if (atWork) active = false;
    return left > 0;
  } catch {
    return Date.now() < deadline;
  } finally {
    asking = false;
  }
}

async function tick(shownAgain = false) {
  const now = Date.now();
  const overdue = now >= deadline;
  // Whoever wakes the screen after the deadline is not known to be the reader.
  if (overdue) active = false;
  document.body.hidden = overdue;
  warning.hidden = active || deadline - now > WARNING;
  if (asking) return;
  const due = now - askedAt >= (deadline - now > WARNING ? BETWEEN_REPORTS : BETWEEN_REPORTS / 6);
  if (!overdue && !shownAgain && !(due && (active || !warning.hidden))) return;
  if ((overdue && uploading) || !(await ask(active))) leave();
}

// data-keep on a form keeps its long texts over a log-off. It is not for a field that may hold a report.
const keptTexts = () => [...document.querySelectorAll("form[data-keep] textarea[name]")];
const draftKey = (field) => `form:${user}:${location.pathname}:${field.name}`;

for (const field of keptTexts()) {
  const draft = loadDraft(draftKey(field));
  if (draft) field.value = draft.text;
  field.form.addEventListener("submit", () => dropDraft(draftKey(field)));
}

function leave() {
  clearInterval(timer);
  asking = true;
  for (const field of keptTexts()) {
    if (field.value !== field.defaultValue) saveDraft(draftKey(field), { text: field.value });
  }
  const href = `${login}?next=${encodeURIComponent(warning.dataset.return ?? location.pathname + location.search)}`;
  // Cleared first, since the server may be out of reach. An upload would not survive leaving the page.
  const main = Object.assign(document.createElement("main"), { className: "slim" });
  main.append(
    uploading ? "You were logged out. Your upload goes on while this page is open. " : "You were logged out. ",
    Object.assign(document.createElement("a"), { href, textContent: "Log in again" }),
  );
  document.body.replaceChildren(main);
  document.body.hidden = false;
  deadline = Infinity;
  if (!uploading) location.replace(href);
}

const timer = setInterval(tick, 500);
for (const sign of ["keydown", "pointerdown", "pointermove", "wheel", "input"]) {
  addEventListener(sign, () => (active = true), { capture: true, passive: true });
}
addEventListener("submit", (event) => {
  uploading = !event.defaultPrevented && event.target.enctype === "multipart/form-data";
});
document.addEventListener("visibilitychange", () => document.hidden || tick(true));
