// The desk's talk with the server: one request at a time, and then the next page in place of this one.

import { announce, dismiss, element, notify, offer } from "./desk-notices.js";
import { pauseKeys } from "./desk-pause.js";
import { Desk } from "./desk-state.js";
import { draftsUnder, saveDraft } from "./drafts.js";

const TIMEOUT = 30_000;
const TYPED_AHEAD =
  "Keys that you typed during the wait were ignored, with the rest of their run. Stop for a second, then type again.";

// Null on a page without a report, such as the one after the last.
export let desk = null;
let busy = false;
let typedAhead = false;
let readyAt = 0;
// These outlast the desk, since a skip can be undone from the page that follows it.
let login, csrf;

function open() {
  const found = document.getElementById("desk");
  desk = found && new Desk(found);
  if (found) ({ login, csrf } = found.dataset);
  remindOfCorrections();
}

function remindOfCorrections() {
  const { drafts, study } = document.getElementById("notices")?.dataset ?? {};
  const [key, draft] = (drafts ? draftsUnder(drafts) : []).find(
    ([key, { correctAt }]) => correctAt?.startsWith(study) && key !== desk?.element.dataset.draft,
  ) ?? [];
  if (!draft) return;
  notify("unsaved", "A correction that you began is not saved.", offer("Open it", () => {
    // Opening it sets the reminder again, unless the reading can no longer be reached.
    saveDraft(key, { ...draft, correctAt: null });
    go(draft.correctAt);
  }));
}

// Whether the page could not yet take this key when it was pressed. A second Enter puts nothing out of step.
export function cameTooSoon({ key, timeStamp }) {
  if (!busy && timeStamp >= readyAt) return false;
  if (key !== "Enter") {
    typedAhead = busy;
    pauseKeys(TYPED_AHEAD);
  }
  return true;
}

async function alone(doing, work) {
  if (busy) return;
  busy = true;
  typedAhead = false;
  dismiss("failure", "keys", "done");
  const waiting = desk?.element;
  waiting?.setAttribute("aria-busy", "true");
  desk?.form.setAttribute("data-doing", doing);
  try {
    await work();
  } finally {
    busy = false;
    readyAt = performance.now();
    waiting?.removeAttribute("aria-busy");
    if (typedAhead) pauseKeys(TYPED_AHEAD);
  }
}

// `arrived` is a reply that already holds the page. `done` is the confirmation, and `undo` its button.
async function show(address, { done, undo }, arrived = null) {
  let reply, page;
  try {
    reply = arrived ?? await fetch(address, { signal: AbortSignal.timeout(TIMEOUT) });
    if (reply.status >= 500) throw new Error(reply.statusText);
    page = new DOMParser().parseFromString(await reply.text(), "text/html");
  } catch {
    if (done) notify("done", done);
    pauseKeys("");
    return notify("failure", "The next page could not be fetched.", link("Try again", address));
  }
  const url = reply.headers.get("Content-Location") ?? reply.url;
  if (!page.querySelector(".study-title")) {
    location.assign(url);
    return new Promise(() => {});
  }
  const [main, next] = [document, page].map((each) => each.querySelector("main"));
  // An Enter that was meant for the last report must not press a button on this page.
  next.querySelector("[autofocus]")?.removeAttribute("autofocus");
  main.className = next.className;
  main.replaceChildren(...next.childNodes);
  document.title = page.title;
  history.replaceState(null, "", url);
  scrollTo(0, 0);
  open();
  const said = [done, desk?.restored].filter(Boolean).join(" ");
  if (said) notify("done", said, undo);
  announce(`${said} ${main.querySelector("h1").textContent}`);
}

const link = (text, href) => element("a", { href }, text);

// Gives the reply if the request succeeded. Otherwise it says what is known, and gives nothing.
async function request(method, address, body, done) {
  // Logging in again in another tab changes the token, and only the cookie has the new one.
  const token = document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1] ?? csrf;
  const reply = await fetch(address, {
    method,
    headers: { "Content-Type": "application/json", "X-CSRFToken": token },
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(TIMEOUT),
  }).catch(() => null);
  if (reply?.ok) return reply;
  if (!reply || reply.status >= 500) {
    const cause = reply ? "The server failed" : "The server did not reply";
    notify("failure", `${cause}, so this may not have been ${done}. Your answers are kept here. Try again.`);
  } else if (reply.status === 401) {
    const href = `${login}?next=${encodeURIComponent(location.pathname + location.search)}`;
    notify("failure", `Not ${done}: your session has ended. Your answers are kept.`, link("Log in again", href));
  } else {
    const { detail = "" } = await reply.json().catch(() => ({}));
    notify("failure", `Not ${done}. ${detail}`, link("Load the page again", location.href));
  }
}

export const go = (address, confirmation = {}) => alone("Loading…", () => show(address, confirmation));

// For all but the answers: a skip, an exclusion, a leak, or the undoing of something.
export const send = ({ method = "POST", address, body = {}, next, afterwards, ...confirmation }) =>
  alone("Sending…", async () => {
    // Keys that follow were meant for the next report, which will not come.
    if (!(await request(method, address, body, "done"))) return pauseKeys("");
    afterwards?.();
    await show(next, confirmation);
  });

export const save = () =>
  alone("Saving…", async () => {
    const { save: address, next, saved, reopen } = desk.element.dataset;
    const what = desk.changed || desk.sent ? saved : "Left as it was saved";
    const [body, here] = [desk.send(), location.href];
    const reply = await request("POST", address, body, "saved");
    if (!reply) return;
    desk.dropDraft();
    const isPage = reply.headers.get("Content-Type").includes("html");
    const corrected = reply.redirected && reply.headers.has("Content-Location");
    const done = `${what} (${desk.recap()}).${corrected ? " Your earlier save had arrived, so any change is a correction." : ""}`;
    const tasks = Object.keys(body.answers);
    const undo = reopen && offer("Reopen it", () => send({ address: reopen, body: { tasks }, next: here, done: "Reopened." }));
    await show(next, { done, undo }, isPage ? reply : null);
  });

open();
if (desk?.restored) notify("done", desk.restored);
