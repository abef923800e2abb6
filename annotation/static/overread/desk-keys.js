// The desk's keyboard.

import { dismiss, notify } from "./desk-notices.js";
import { QUIET, pauseKeys, resumeKeys, swallows } from "./desk-pause.js";
import { answerOf, boxesOf, entryOf, faultOf, isOpenEnded, titleOf } from "./desk-questions.js";
import { cameTooSoon, desk } from "./desk-server.js";
import { preferences } from "./desk-state.js";

// The questions that digits have answered since an Enter was refused, or null once the typing has stopped.
let sinceRefusal = null;
let lastKeyAt = 0;

// Digits go by the key's place, since AZERTY and others need Shift for them. The key left of 1 is also 0.
function digitOf({ code }) {
  return code === "Backquote" ? "0" : code.match(/^(?:Digit|Numpad)(\d)$/)?.[1];
}

// Letters go by what the key prints or, on a layout without Latin letters, by its place.
function letterOf({ key, code }) {
  return (/^[a-z]$/i.test(key) ? key : /^\p{L}$/u.test(key) && code.match(/^Key(.)$/)?.[1] || "").toLowerCase();
}

function answer(digit) {
  if (desk.pastLast) {
    // A run that is too long, straight after one that was too short, was meant for the next report.
    if (sinceRefusal?.length) desk.takeBack(sinceRefusal);
    sinceRefusal = null;
    return pauseKeys(`One digit too many: ${digit} was ignored. Check the answers. To change one, press ↑.`, true);
  }
  const { question } = desk;
  const box = question.querySelector(`[data-digit="${digit}"]`);
  if (!box) return pauseKeys(`“${titleOf(question)}” has no answer ${digit}. Go on from that question.`, true);
  sinceRefusal?.push([question, answerOf(question)]);
  dismiss("failure", "keys");
  desk.answer(box);
}

// Enter ends an answer that is ticked or typed. After the last question it saves, as it does elsewhere.
function endAnswer() {
  const { question } = desk;
  if (answerOf(question) !== undefined) return desk.goOn();
  // What follows was meant for later questions, and would land in this one.
  pauseKeys("", true);
  notify("failure", faultOf(question) || `“${titleOf(question)}” has no answer yet.`);
}

// This and the next three return whether the key was used.
// Enter alone never confirms what takes a report from everyone: it ends every run of answers.
function pressInDialog(dialog, event, typing) {
  const form = dialog.querySelector("form");
  if (event.key === "Enter" && form.dataset.post && !event.target.matches("button")) {
    if (event.ctrlKey || event.metaKey) form.requestSubmit();
    else form.querySelector("[data-hint]").classList.add("notice", "warning");
    return true;
  }
  const radio = !typing && digitOf(event) && dialog.querySelector(`[data-digit="${digitOf(event)}"]`);
  if (radio) radio.click();
  return Boolean(radio);
}

// A number or a text is typed into its field, so only a few keys mean more than what they print.
function pressInEntry({ key, target }) {
  const { question } = desk;
  const isAllSelected = target.selectionEnd - target.selectionStart === target.value.length;
  // Leaving the field frees the letters for their shortcuts.
  if (key === "Escape") question.focus();
  const step = { ArrowUp: -1, ArrowDown: 1 }[key];
  if (step) desk.move(step);
  const offers = [...question.querySelectorAll("[data-offer]")];
  const at = offers.findIndex(({ dataset }) => dataset.offer === target.value && answerOf(question) !== undefined);
  const sideways = isAllSelected && (at >= 0 || !target.value) && { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (sideways && offers[at + sideways]) desk.take(offers[at + sideways], question);
  return Boolean(key === "Escape" || step || (sideways && offers.length));
}

function pressOnDesk(event, typing) {
  const { key, target } = event;
  const inEntry = target.matches("[data-entry]");
  if (inEntry && pressInEntry(event)) return true;
  // In a note, Enter starts a new line. Were it to leave the field, the next word would be taken for shortcuts.
  if (key === "Enter" && (event.ctrlKey || event.metaKey || inEntry || !(typing || target.matches("a, button, summary")))) {
    if (event.repeat) return true;
    const goesOn = isOpenEnded(desk.question) && desk.question.contains(target) && desk.question !== desk.shown.at(-1);
    if (goesOn && !event.ctrlKey && !event.metaKey) {
      endAnswer();
      return true;
    }
    sinceRefusal = desk.firstUnanswered() ? [] : null;
    desk.form.requestSubmit();
    return true;
  }
  if (key === "Escape") {
    if (!typing) preferences.guideline = false;
    desk.draw();
    desk.refocus();
    return true;
  }
  if (typing) return false;
  if (digitOf(event) && entryOf(desk.question) && !desk.pastLast) {
    // The digit is then typed into the field.
    desk.refocus();
    return false;
  }
  if (digitOf(event)) {
    if (!event.repeat && !desk.locked) answer(digitOf(event));
    return true;
  }
  const step = { ArrowUp: -1, Backspace: -1, ArrowDown: 1 }[key];
  if (step && !target.matches("[tabindex='0']")) {
    sinceRefusal = null;
    desk.move(step);
    return true;
  }
  const sideways = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (!sideways || !desk.question.contains(target)) return false;
  const boxes = boxesOf(desk.question);
  // Among boxes the arrows only move, and Space ticks. That reaches the labels that have no digit.
  if (isOpenEnded(desk.question)) boxes[boxes.indexOf(target) + sideways]?.focus();
  else if (target === desk.question) desk.choose(boxes[boxes.findIndex((box) => box.checked) + sideways]);
  else return false;
  return true;
}

function press(event) {
  const dialog = event.target.closest("dialog");
  const typing = event.target.matches("textarea, select, input:not([type=radio], [type=checkbox])");
  if (dialog) return pressInDialog(dialog, event, typing);
  if (desk && pressOnDesk(event, typing)) return true;
  const control = !typing && letterOf(event) && document.querySelector(`main [data-key="${letterOf(event)}"]`);
  if (control && !event.repeat) control.click();
  return Boolean(control);
}

document.addEventListener("keydown", (event) => {
  const { key, timeStamp } = event;
  if (event.altKey || event.isComposing || ((event.ctrlKey || event.metaKey) && key !== "Enter")) return;
  desk?.tick();
  if (!digitOf(event) && !letterOf(event) && !/^(Enter|Escape|Backspace|Arrow)/.test(key)) return;
  if (timeStamp - lastKeyAt > QUIET) sinceRefusal = null;
  lastKeyAt = timeStamp;
  if (cameTooSoon(event) || swallows(key) || press(event)) event.preventDefault();
});

// Whoever points or tabs at something is looking at the page.
document.addEventListener("pointerdown", resumeKeys);
document.addEventListener("keydown", ({ key }) => key === "Tab" && resumeKeys());
