// Pausing the keyboard, so that no key lands on a question or a report that it was not meant for.
//
// Readers type a report's answers as one run, such as 2 1 0 2 0 Enter. Once a key of a run has gone astray,
// the rest would be out of step, and so would the next run. All are ignored until the typing stops.

import { notify } from "./desk-notices.js";

export const QUIET = 1000;

let pause = null;

// An arrow key ends a pause that is `steerable`: the reader saw the slip, and is going back to mend it.
export function pauseKeys(reason, steerable = false) {
  clearTimeout(pause?.timer);
  pause = { reason, steerable, timer: setTimeout(resumeKeys, QUIET) };
  document.body.classList.add("keys-paused");
  if (reason) notify("keys", reason);
}

export function resumeKeys() {
  clearTimeout(pause?.timer);
  pause = null;
  document.body.classList.remove("keys-paused");
}

// Whether this key is to be ignored. Each one that is prolongs the pause.
export function swallows(key) {
  if (!pause) return false;
  if (key === "Escape" || (pause.steerable && /^(Arrow|Backspace)/.test(key))) resumeKeys();
  else pauseKeys(pause.reason, pause.steerable);
  return Boolean(pause);
}
