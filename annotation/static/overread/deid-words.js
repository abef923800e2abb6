// One key decides a word and moves to the next. Without this script each button reloads the page.

const rows = [...document.querySelectorAll(".word")];
const status = document.querySelector("#word-status");
// Decisions are sent one after another, so that an undo cannot overtake what it undoes.
let sending = Promise.resolve();
let sent = 0;

function mark(row, decision) {
  for (const button of row.querySelectorAll("[aria-pressed]")) button.ariaPressed = button.value === decision;
  row.querySelector("[value=undo]").disabled = decision === "undo";
}

async function send(row, body) {
  const headers = { "X-Requested-With": "fetch" };
  const reply = await fetch(location.href, { method: "POST", body, headers }).catch(() => null);
  const saved = reply?.status === 204;
  row.classList.toggle("unsaved", !saved);
  if (saved) mark(row, body.get("decision"));
  const failed = document.querySelectorAll(".word.unsaved").length;
  if (!failed) status.textContent = "Saved. Apply your decisions when you have finished.";
  else if (!saved) {
    const page = new DOMParser().parseFromString((await reply?.text()) ?? "", "text/html");
    const reason = reply?.status === 400 ? page.querySelector("main p")?.textContent : "";
    status.textContent = `“${body.get("word")}” was not saved. ${reason || "Reload the page and try again."}`;
  }
}

// On the window, so that a question that forms.js asks has been answered first.
addEventListener("submit", (event) => {
  const row = event.target;
  if (!rows.includes(row) || event.defaultPrevented) return;
  event.preventDefault();
  const body = new FormData(row, event.submitter);
  // The server takes a form that it has seen before for a double click, so each decision is numbered.
  body.set("number", ++sent);
  sending = sending.then(() => send(row, body));
  (event.submitter.value === "undo" ? row : (rows[rows.indexOf(row) + 1] ?? row)).focus();
});

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const row = document.activeElement.closest(".word");
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) {
    event.preventDefault();
    rows[row ? rows.indexOf(row) + step : 0]?.focus();
  } else if (!event.repeat) {
    [...(row?.querySelectorAll("[data-key]") ?? [])].find((each) => each.dataset.key === event.key.toLowerCase())?.click();
  }
});

rows[0]?.focus({ preventScroll: true });
