// The desk's buttons and forms.

import "./desk-keys.js";
import { dismiss, notify, offer } from "./desk-notices.js";
import { faultOf, reconcile, titleOf } from "./desk-questions.js";
import { desk, go, save, send } from "./desk-server.js";
import { preferences } from "./desk-state.js";

const byId = (id) => document.getElementById(id);

function saveIfComplete() {
  if (desk.locked) return;
  const unanswered = desk.firstUnanswered();
  if (!unanswered) return save();
  desk.focus(unanswered);
  dismiss("keys");
  notify("failure", faultOf(unanswered) || `“${titleOf(unanswered)}” has no answer yet.`);
}

// The phrase may have been meant for the question in focus, so moving it there is offered.
function mark(span, question) {
  const made = desk.addMark(span, question);
  const other = desk.question;
  const move = other !== question && offer(`Move it to “${titleOf(other)}”`, () => {
    desk.removeMark(made);
    mark(span, other);
    desk.refocus();
  }, "z");
  notify("done", `Marked for “${titleOf(question)}”.`, move);
}

function markTyped(form) {
  const { phrase, task } = form.elements;
  const question = desk.questions[task.selectedIndex];
  const places = desk.report.find(phrase.value);
  const place = places.find((span) => !desk.markAt(span, question));
  if (!place) {
    phrase.setCustomValidity(places.length ? "That is marked already." : "The report does not have that phrase.");
    return phrase.reportValidity();
  }
  mark(place, question);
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
    const question = desk.justAnswered ?? desk.question;
    if (!span) {
      byId("phrase-task").selectedIndex = desk.questions.indexOf(question);
      return byId("find").showModal();
    }
    mark(span, question);
    getSelection().removeAllRanges();
    desk.refocus();
  },
  close: (button) => button.closest("dialog").close(),
  go: (link) => go(link.href),
  // A reader's skip is recorded, at `address`. An adjudicator's only moves on.
  skip({ dataset: { address } }) {
    const [here, { next }] = [location.href, desk.element.dataset];
    const undone = { done: "The skip is undone." };
    const back = () => (address ? send({ method: "DELETE", address, next: here, ...undone }) : go(here, undone));
    const skipped = { done: desk.changed ? "Skipped. Your draft is kept." : "Skipped.", undo: offer("Undo", back, "z") };
    return address ? send({ address, next, ...skipped }) : go(next, skipped);
  },
  discard() {
    desk.dropDraft();
    go(location.href, { done: "Your changes are discarded." });
  },
};

// The second click of a double click would land on the next report.
document.addEventListener("click", (event) => {
  if (event.detail < 2 || !event.target.closest("main :is(button, a)")) return;
  event.preventDefault();
  event.stopPropagation();
}, { capture: true });

document.addEventListener("click", (event) => {
  const offered = event.target.closest("[data-offer]");
  if (offered) return desk.take(offered, offered.closest(".question"));
  const control = event.target.closest("[data-do], [data-opens]");
  if (!control) return;
  event.preventDefault();
  // After a click, Enter should save rather than press this button again.
  if (event.detail && !control.closest("dialog") && control.dataset.do !== "mark") desk?.refocus();
  if (control.dataset.opens) byId(control.dataset.opens).showModal();
  else actions[control.dataset.do](control);
});

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!desk?.element.contains(form)) return;
  // It was cancelled if the reader declined to confirm it.
  if (event.defaultPrevented) return;
  event.preventDefault();
  if ("keepsDraft" in form.dataset) return send({ address: form.dataset.post, body: {}, done: form.dataset.done, next: location.href });
  if (form === desk.form) return saveIfComplete();
  const { post: address, done } = form.dataset;
  if (!address) return markTyped(form);
  form.closest("dialog").close();
  const body = Object.fromEntries(new FormData(form));
  send({ address, body, done, next: desk.element.dataset.next, afterwards: () => desk.dropDraft() });
});

document.addEventListener("input", ({ target }) => {
  target.setCustomValidity?.("");
  if (!desk?.form.contains(target)) return;
  dismiss("failure", "keys");
  reconcile(target);
  desk.keepDraft();
});

document.addEventListener("focusin", ({ target }) => {
  const question = target.closest(".question");
  if (question) desk?.follow(question);
});

document.addEventListener("visibilitychange", () => desk?.tick(document.hidden));
for (const sign of ["pointerdown", "scroll"]) document.addEventListener(sign, () => desk?.tick());
