// One report on the desk: its answers, marks, highlights and the task in focus.

import { answerOf, applyConditions, asNamed, asTyped, entryOf, isOpenEnded, reconcile, setAnswer } from "./desk-questions.js";
import { dropDraft, loadDraft, saveDraft } from "./drafts.js";
import { ReportText, heat } from "./report-text.js";

// A longer pause is taken to be time away from the desk.
const LONGEST_PAUSE = 300;

// These follow the reader from one report to the next.
export const preferences = { highlights: "attention", guideline: false };

export class Desk {
  constructor(element) {
    this.element = element;
    this.form = element.querySelector("#answers");
    this.questions = [...this.form.querySelectorAll(".question")];
    this.locked = this.questions[0].disabled;
    this.report = new ReportText(element.querySelector("#report-text"));
    const data = JSON.parse(element.querySelector("#desk-data").text);
    ({ highlights: this.highlights, marks: this.marks, titles: this.titles } = data);
    this.canMark = Boolean(element.querySelector("[data-do=mark]"));
    this.seconds = 0;
    this.lastActive = performance.now();
    applyConditions(this.questions);
    // The work as the page came with it, and as it was first sent, which may or may not have arrived.
    this.loaded = JSON.stringify(this.work());
    this.sent = null;
    this.restored = this.restoreDraft();
    this.keepDraft();
    element.querySelector("#note-field").hidden = !this.form.elements.note.value;
    this.focus(this.firstUnanswered() ?? this.shown[0]);
  }

  // The questions that apply, given the answers so far.
  get shown() {
    return this.questions.filter((question) => !question.hidden);
  }

  firstUnanswered() {
    return this.shown.find((question) => answerOf(question) === undefined);
  }

  focus(question) {
    this.follow(question);
    this.refocus();
  }

  refocus() {
    if (this.pastLast) return this.form.querySelector(".desk-foot").focus({ preventScroll: true });
    const entry = !this.locked && entryOf(this.question);
    (entry || this.question).focus({ preventScroll: true });
    if (entry) entry.select();
    // Where the questions stand below the report, scrolling to them would take the report away.
    if (getComputedStyle(this.form).position === "sticky") this.question.scrollIntoView({ block: "nearest" });
  }

  follow(question) {
    if (question === this.question && !this.pastLast) return;
    Object.assign(this, { question, pastLast: false, justAnswered: null });
    this.draw();
  }

  // Past the last question a digit has nowhere to land, so it cannot overwrite an answer.
  goPastLast() {
    this.follow(this.shown.at(-1));
    this.pastLast = true;
    this.draw();
    this.refocus();
  }

  move(step) {
    const next = this.shown[this.shown.indexOf(this.question) + step];
    this.justAnswered = null;
    this.focus(this.pastLast ? this.question : next ?? this.question);
  }

  choose(box) {
    if (!box || this.locked) return;
    box.checked = box.type === "radio" || !box.checked;
    reconcile(box);
    this.keepDraft();
  }

  // Chooses for the question in focus and, unless more may be ticked, goes on to the next.
  answer(box) {
    const { question } = this;
    this.choose(box);
    if (!isOpenEnded(question) || (box.checked && !box.value)) this.goOn();
    this.justAnswered = question;
  }

  goOn() {
    const { question } = this;
    if (question === this.shown.at(-1)) this.goPastLast();
    else this.move(1);
    this.justAnswered = question;
  }

  // Takes another reader's answer, or the suggested one, into a field.
  take({ dataset: { offer } }, question) {
    setAnswer(question, offer || null);
    this.keepDraft();
    this.focus(question);
  }

  // Each of `answered` is a question and the answer that it had before.
  takeBack(answered) {
    for (const [question, before] of [...answered].reverse()) setAnswer(question, before);
    this.keepDraft();
    this.focus(answered[0][0]);
  }

  markAt({ start, end }, { dataset: { task } }) {
    return this.marks.find((mark) => mark.task === task && mark.start === start && mark.end === end);
  }

  addMark({ start, end }, question) {
    if (!this.markAt({ start, end }, question)) this.marks.push({ task: question.dataset.task, start, end });
    this.keepDraft();
    this.draw();
    return this.markAt({ start, end }, question);
  }

  removeMark(mark) {
    this.marks = this.marks.filter((other) => other !== mark);
    this.keepDraft();
    this.draw();
  }

  highlightKind() {
    const kinds = Object.keys(this.highlights);
    return preferences.highlights === "off" || kinds.includes(preferences.highlights)
      ? preferences.highlights
      : kinds[0];
  }

  draw() {
    const { task } = this.question.dataset;
    const kind = this.highlightKind();
    const marks = this.marks.map((mark) => ({
      ...mark,
      style: mark.task === task ? "marked marked-here" : "marked",
      title: [mark.reader, this.titles[mark.task]].filter(Boolean).join(": "),
    }));
    this.report.paint([...heat(kind, this.highlights[kind]?.[task]), ...marks]);

    for (const question of this.questions) {
      question.classList.toggle("in-focus", question === this.question && !this.pastLast);
    }
    this.form.classList.toggle("past-last", this.pastLast);
    const find = (selector) => this.element.querySelectorAll(selector);
    for (const name of find("#highlight-kind")) name.textContent = kind;
    for (const legend of find("[data-legend]")) legend.hidden = legend.dataset.legend !== kind;
    for (const part of find("[data-guidance]")) part.hidden = part.dataset.guidance !== task;
    this.element.querySelector("#guidance").hidden = !preferences.guideline;
    this.element.querySelector("[data-do=guideline]").ariaExpanded = preferences.guideline;
    if (this.canMark) this.listMarks();
  }

  listMarks() {
    for (const question of this.questions) {
      const items = this.marks.filter((mark) => mark.task === question.dataset.task).map((mark) => {
        const phrase = this.report.slice(mark);
        const button = document.createElement("button");
        Object.assign(button, { type: "button", textContent: phrase, ariaLabel: `Unmark “${phrase}”` });
        button.addEventListener("click", () => {
          this.removeMark(mark);
          this.focus(question);
        });
        const item = document.createElement("li");
        item.append(button);
        return item;
      });
      question.querySelector("[data-phrases]").replaceChildren(...items);
    }
  }

  // Counts the time since the last sign of life, unless the page was out of sight for it.
  tick(wasVisible = !document.hidden) {
    const now = performance.now();
    if (wasVisible) this.seconds += Math.min((now - this.lastActive) / 1000, LONGEST_PAUSE);
    this.lastActive = now;
  }

  // What the reader has entered, in a form that can be compared.
  work() {
    const given = this.shown.map((question) => [question.dataset.task, answerOf(question)]);
    const answers = Object.fromEntries(given.filter(([, answer]) => answer !== undefined));
    const { note, unsure } = this.form.elements;
    if (this.element.dataset.revision) return { answers, note: note.value.trim() };
    const marks = this.marks
      .filter((mark) => given.some(([task]) => task === mark.task))
      .map(({ task, start, end }) => ({ task, start, end }))
      .sort((a, b) => a.start - b.start || a.end - b.end || a.task.localeCompare(b.task));
    return { answers, note: note.value.trim(), unsure: Boolean(unsure?.checked), marks };
  }

  get changed() {
    return JSON.stringify(this.work()) !== this.loaded;
  }

  // A lone answer is named, since one digit would pass for a count. Several are shown as the keys that give them.
  recap() {
    const { shown } = this;
    return (shown.length === 1 && asNamed(shown[0])) || shown.map(asTyped).filter(Boolean).join(" ");
  }

  // Gives the body of the request. Should it fail, digits that were meant for the next report land nowhere.
  send() {
    this.tick();
    this.goPastLast();
    const { revision, guideline } = this.element.dataset;
    const [work, replace] = [this.work(), this.sent !== null];
    this.sent ??= JSON.stringify(work);
    if (revision) return { ...work, revision: Number(revision), replace };
    return { ...work, guideline: Number(guideline), seconds: Math.min(this.seconds, 86_400) };
  }

  keepDraft() {
    const { draft, textVersion, revision, revisit } = this.element.dataset;
    applyConditions(this.questions);
    const banner = this.element.querySelector("#unsaved");
    if (banner) banner.hidden = !this.changed;
    if (!this.changed) return this.dropDraft();
    const work = this.work();
    const isCorrection = banner || (this.sent && this.sent !== JSON.stringify(work));
    const correctAt = isCorrection ? revisit : null;
    saveDraft(draft, { ...work, seconds: this.seconds, textVersion, revision, correctAt });
  }

  dropDraft() {
    dropDraft(this.element.dataset.draft);
  }

  // Gives what the reader should be told of it.
  restoreDraft() {
    const { draft: key, textVersion, revision } = this.element.dataset;
    const draft = loadDraft(key);
    if (!draft || this.locked) return "";
    for (const question of this.questions) {
      if (Object.hasOwn(draft.answers, question.dataset.task)) setAnswer(question, draft.answers[question.dataset.task]);
    }
    applyConditions(this.questions);
    const { note, unsure } = this.form.elements;
    note.value = draft.note;
    if (unsure) unsure.checked = draft.unsure;
    this.seconds = draft.seconds ?? 0;
    if (this.canMark && draft.textVersion === textVersion) {
      this.marks = draft.marks.filter((mark) => this.questions.some(({ dataset }) => dataset.task === mark.task));
    }
    if (!this.changed || this.element.querySelector("#unsaved")) return "";
    if (draft.textVersion !== textVersion) return "Your draft is back, but the text has changed since. Check it.";
    if (draft.revision !== revision) return "Your draft is back, but the readings have changed since. Check it.";
    return "Your draft is back. It is not saved yet.";
  }
}
