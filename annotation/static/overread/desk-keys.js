// The desk's keyboard.

import { dismiss } from "./desk-notices.js";
import { QUIET, pauseKeys, resumeKeys, swallows } from "./desk-pause.js";
import { cameTooSoon, desk } from "./desk-server.js";
import { preferences, titleOf } from "./desk-state.js";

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
  const radio = question.querySelector(`[data-digit="${digit}"]`);
  if (!radio) return pauseKeys(`“${titleOf(question)}” has no answer ${digit}. Go on from that question.`, true);
  sinceRefusal?.push([question, question.querySelector(":checked")]);
  dismiss("failure", "keys");
  desk.answer(radio);
}

// This and the next two return whether the key was used.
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

function pressOnDesk(event, typing) {
  const { key, target } = event;
  // In a note, Enter starts a new line. Were it to leave the field, the next word would be taken for shortcuts.
  if (key === "Enter" && (typing ? event.ctrlKey || event.metaKey : !target.matches("a, button, summary"))) {
    if (event.repeat) return true;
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
  if (sideways && target === desk.question) {
    const radios = desk.radios();
    desk.choose(radios[radios.findIndex((radio) => radio.checked) + sideways]);
    return true;
  }
  return false;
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
