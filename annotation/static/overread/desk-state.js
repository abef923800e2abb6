// One report on the desk: its answers, marks, highlights and the task in focus.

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
    this.report = new ReportText(element.querySelector("#report-text"));
    ({ highlights: this.highlights, marks: this.marks } = JSON.parse(element.querySelector("#desk-data").text));
    this.canMark = Boolean(element.querySelector("[data-do=mark]"));
    this.seconds = 0;
    this.lastActive = performance.now();
    this.restoreDraft();
    element.querySelector("#note-field").hidden = !this.form.elements.note.value;
    this.focus(this.firstUnanswered() ?? this.questions[0]);
  }

  radios(question = this.question) {
    return [...question.querySelectorAll("input")];
  }

  firstUnanswered() {
    return this.questions.find((question) => !question.querySelector(":checked"));
  }

  focus(question) {
    this.follow(question);
    question.focus({ preventScroll: true });
    // Where the questions stand below the report, scrolling to them would take the report away.
    if (getComputedStyle(this.form).position === "sticky") question.scrollIntoView({ block: "nearest" });
  }

  follow(question) {
    if (question === this.question) return;
    this.question = question;
    for (const other of this.questions) other.classList.toggle("in-focus", other === question);
    this.draw();
  }

  move(step) {
    this.focus(this.questions[this.questions.indexOf(this.question) + step] ?? this.question);
  }

  choose(radio) {
    if (!radio || radio.matches(":disabled")) return false;
    radio.checked = true;
    this.keepDraft();
    return true;
  }

  addMark(span) {
    this.marks.push({ task: this.question.dataset.task, start: span.start, end: span.end });
    this.keepDraft();
    this.draw();
  }

  isMarked({ start, end }) {
    const { task } = this.question.dataset;
    return this.marks.some((mark) => mark.task === task && mark.start === start && mark.end === end);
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
    const marks = this.marks
      .filter((mark) => mark.task === task)
      .map((mark) => ({ ...mark, style: "marked", title: mark.reader && `Reader ${mark.reader}` }));
    this.report.paint([...heat(kind, this.highlights[kind]?.[task]), ...marks]);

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
          this.marks.splice(this.marks.indexOf(mark), 1);
          this.keepDraft();
          this.draw();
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

  body() {
    this.tick();
    const answers = {};
    for (const radio of this.form.querySelectorAll(".question :checked")) {
      answers[radio.closest(".question").dataset.task] = radio.value;
    }
    const { note, unsure } = this.form.elements;
    const { revision } = this.element.dataset;
    if (revision) return { answers, note: note.value, revision: Number(revision) };
    const seconds = Math.min(this.seconds, 86_400);
    return { answers, note: note.value, unsure: Boolean(unsure?.checked), marks: this.marks, seconds };
  }

  keepDraft() {
    const { draft, textVersion } = this.element.dataset;
    saveDraft(draft, { ...this.body(), textVersion });
  }

  dropDraft() {
    dropDraft(this.element.dataset.draft);
  }

  restoreDraft() {
    const draft = loadDraft(this.element.dataset.draft);
    if (!draft || this.questions[0].disabled) return;
    for (const question of this.questions) {
      for (const radio of this.radios(question)) radio.checked = radio.value === draft.answers[question.dataset.task];
    }
    const { note, unsure } = this.form.elements;
    note.value = draft.note;
    if (unsure) unsure.checked = draft.unsure;
    this.seconds = draft.seconds ?? 0;
    if (this.canMark && draft.textVersion === this.element.dataset.textVersion) {
      this.marks = draft.marks.filter((mark) => this.questions.some(({ dataset }) => dataset.task === mark.task));
    }
  }
}
