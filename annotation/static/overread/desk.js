// The desk's keys and buttons, and its talk with the server.

import { Desk, preferences } from "./desk-state.js";

const TIMEOUT = 30_000;

let desk = new Desk(document.getElementById("desk"));
let busy = false;

const byId = (id) => document.getElementById(id);

function fail(message, link) {
  const failure = byId("failure");
  failure.replaceChildren(message, " ");
  if (link) failure.append(Object.assign(document.createElement("a"), link));
  failure.hidden = false;
  failure.scrollIntoView({ block: "nearest" });
}

// Keys pressed meanwhile are dropped: they were meant for a report that the reader has not seen yet.
async function alone(work) {
  if (busy) return;
  busy = true;
  desk.element.ariaBusy = "true";
  try {
    await work();
  } finally {
    busy = false;
    desk.element.ariaBusy = "false";
  }
}

// `arrived` is a reply that already holds the page at that address.
async function show(address, saidOnArrival = "", arrived = null) {
  let reply, page;
  try {
    reply = arrived ?? await fetch(address, { signal: AbortSignal.timeout(TIMEOUT) });
    page = new DOMParser().parseFromString(await reply.text(), "text/html");
  } catch {
    const link = { href: address, textContent: "Try again" };
    return fail(`${saidOnArrival} The next report could not be fetched.`, link);
  }
  const next = page.getElementById("desk");
  const url = arrived ? new URL(address, location).href : reply.url;
  if (!next) {
    location.assign(url);
    return new Promise(() => {});
  }
  desk.element.replaceWith(next);
  if (url !== location.href) history.replaceState(null, "", url);
  scrollTo(0, 0);
  desk = new Desk(next);
  byId("announcer").textContent = `${saidOnArrival} ${byId("desk-title").textContent}`;
}

async function send(address, body) {
  const { csrf, login, next } = desk.element.dataset;
  // Logging in again in another tab changes the token, and only the cookie has the new one.
  const token = document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1] ?? csrf;
  let reply;
  try {
    reply = await fetch(address, {
      method: "POST",
      headers: { "Content-Type": "application/json", "X-CSRFToken": token },
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(TIMEOUT),
    });
  } catch {
    return fail("Not saved: the server cannot be reached. Your answers are kept here, so try again.");
  }
  if (reply.ok) {
    desk.dropDraft();
    return show(next, "Saved.", reply.headers.get("Content-Type")?.includes("html") ? reply : null);
  }
  if (reply.status === 401) {
    const href = `${login}?next=${encodeURIComponent(location.pathname + location.search)}`;
    return fail("Not saved: your session has ended. Your answers are kept.", { href, textContent: "Log in again" });
  }
  const { detail } = await reply.json().catch(() => ({}));
  const link = reply.status < 500 && { href: location.href, textContent: "Load the page again" };
  fail(`Not saved. ${detail ?? "The server failed. Your answers are kept here, so try again."}`, link);
}

function save() {
  if (desk.questions[0].disabled) return;
  const unanswered = desk.firstUnanswered();
  if (!unanswered) return alone(() => send(desk.element.dataset.save, desk.body()));
  desk.focus(unanswered);
  fail(`“${unanswered.querySelector("legend").textContent}” has no answer yet.`);
}

function markTyped(form) {
  const input = form.elements.phrase;
  const places = desk.report.find(input.value);
  const place = places.find((span) => !desk.isMarked(span));
  if (!place) {
    input.setCustomValidity(places.length ? "That is marked already." : "The report does not have that phrase.");
    return input.reportValidity();
  }
  desk.addMark(place);
  form.reset();
  byId("find").close();
}

const actions = {
  guideline() {
    preferences.guideline = !preferences.guideline;
    desk.draw();
  },
  highlights() {
    const kinds = [...Object.keys(desk.highlights), "off"];
    preferences.highlights = kinds[(kinds.indexOf(desk.highlightKind()) + 1) % kinds.length];
    desk.draw();
  },
  note() {
    byId("note-field").hidden = false;
    byId("note").focus();
  },
  mark() {
    const span = desk.report.selection();
    if (!span) return byId("find").showModal();
    if (!desk.isMarked(span)) desk.addMark(span);
    getSelection().removeAllRanges();
    desk.focus(desk.question);
  },
  close: (button) => button.closest("dialog").close(),
  post: (button) => alone(() => send(button.dataset.post, {})),
  go: (link) => alone(() => show(link.href)),
  leave(link) {
    desk.dropDraft();
    actions.go(link);
  },
};

document.addEventListener("click", (event) => {
  const control = event.target.closest("[data-do], [data-opens]");
  if (!control) return;
  event.preventDefault();
  if (control.dataset.opens) return byId(control.dataset.opens).showModal();
  // After a click, Enter should save rather than press this button again.
  if (event.detail && !control.closest("dialog") && control.dataset.do !== "mark") desk.focus(desk.question);
  actions[control.dataset.do](control);
});

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!desk.element.contains(form)) return;
  event.preventDefault();
  if (form === desk.form) return save();
  if (!form.dataset.post) return markTyped(form);
  form.closest("dialog").close();
  alone(() => send(form.dataset.post, Object.fromEntries(new FormData(form))));
});

document.addEventListener("input", ({ target }) => {
  target.setCustomValidity?.("");
  if (!desk.form.contains(target)) return;
  byId("failure").hidden = true;
  desk.keepDraft();
});

document.addEventListener("focusin", ({ target }) => {
  const question = target.closest(".question");
  if (question) desk.follow(question);
});

document.addEventListener("visibilitychange", () => desk.tick(document.hidden));
for (const sign of ["pointerdown", "scroll"]) document.addEventListener(sign, () => desk.tick());

// Digits go by the key's place, since AZERTY and others need Shift for them. The key left of 1 is also 0.
function digitOf({ code }) {
  return code === "Backquote" ? "0" : code.match(/^(?:Digit|Numpad)(\d)$/)?.[1];
}

// Letters go by what the key prints or, on a layout without Latin letters, by its place.
function letterOf({ key, code }) {
  return (/^[a-z]$/i.test(key) ? key : /^\p{L}$/u.test(key) && code.match(/^Key(.)$/)?.[1] || "").toLowerCase();
}

// Returns whether the key was used.
function press(event) {
  const { key, target } = event;
  const digit = digitOf(event);
  const dialog = target.closest("dialog");
  const typing = target.matches("textarea, input:not([type=radio], [type=checkbox])");
  if (dialog) {
    const radio = !typing && digit && dialog.querySelector(`[data-digit="${digit}"]`);
    if (radio) radio.click();
    return Boolean(radio);
  }
  if (key === "Enter" && !event.shiftKey && !target.matches("a, button")) {
    if (!event.repeat) save();
    return true;
  }
  if (key === "Escape") {
    if (!typing && preferences.guideline) actions.guideline();
    desk.focus(desk.question);
    return true;
  }
  if (typing) return false;
  if (digit) {
    if (!event.repeat && desk.choose(desk.question.querySelector(`[data-digit="${digit}"]`))) {
      byId("failure").hidden = true;
      desk.move(1);
    }
    return true;
  }
  const step = { ArrowUp: -1, Backspace: -1, ArrowDown: 1 }[key];
  if (step && !target.matches("[tabindex='0']")) {
    desk.move(step);
    return true;
  }
  const sideways = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (sideways && target === desk.question) {
    const radios = desk.radios();
    desk.choose(radios[radios.findIndex((radio) => radio.checked) + sideways]);
    return true;
  }
  const control = letterOf(event) && desk.element.querySelector(`[data-key="${letterOf(event)}"]`);
  if (control && !event.repeat) control.click();
  return Boolean(control);
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  desk.tick();
  if (busy ? event.key !== "F5" : press(event)) event.preventDefault();
});
