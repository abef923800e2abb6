// Small helps for ordinary forms. Every form also works without them.

// data-confirm="Question?" on a button or a form asks before sending.
document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm ?? event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

// The server answers a repeated form as it did the first, but a second click could cut off the page that
// confirms it.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("form[method=post] button")) event.preventDefault();
});

// data-when="name=a,b" shows an element only while its form's field has one of those values.
function showRelevant() {
  for (const element of document.querySelectorAll("[data-when]")) {
    const [name, values] = element.dataset.when.split("=");
    const chosen = new FormData(element.closest("form")).getAll(name);
    element.hidden = !chosen.some((value) => values === "*" || values.split(",").includes(value));
  }
}
document.addEventListener("change", showRelevant);
showRelevant();

// data-query-from="id" sends a form with the filter that is on screen, whether or not it has been applied.
document.addEventListener("submit", ({ target }) => {
  const filter = document.getElementById(target.dataset.queryFrom);
  if (!filter) return;
  target.action = `${new URL(target.action).pathname}?${new URLSearchParams(new FormData(filter))}`;
});

// data-if-changed="id" shows an element once that form has been changed.
document.addEventListener("input", ({ target }) => {
  for (const element of document.querySelectorAll("[data-if-changed]")) {
    if (element.dataset.ifChanged === target.form?.getAttribute("id")) element.hidden = false;
  }
});

// data-select on a read-only field selects all of it, ready to copy.
document.addEventListener("focusin", ({ target }) => {
  if (target.matches("[data-select]")) target.select();
});

// A page reloads when a job on it ends. If a form is being filled in, the rest is renewed around that form.
const edited = new WeakSet();
document.addEventListener("input", ({ target }) => target.form && edited.add(target.form));

function twinOf(form, main) {
  const alike = (root) =>
    [...root.querySelectorAll("form")].filter((other) => other.getAttribute("action") === form.getAttribute("action"));
  return alike(main)[alike(document.querySelector("main")).indexOf(form)];
}

async function renewAroundEditedForms() {
  const reply = await fetch(location.href);
  const main = new DOMParser().parseFromString(await reply.text(), "text/html").querySelector("main");
  const forms = [...document.querySelectorAll("main form")].filter((form) => edited.has(form));
  const twins = forms.map((form) => main && twinOf(form, main));
  if (!reply.ok || reply.redirected || !twins.every(Boolean)) return location.reload();
  const focused = document.activeElement;
  twins.forEach((twin, place) => twin.replaceWith(forms[place]));
  document.querySelector("main").replaceWith(main);
  htmx.process(main);
  showRelevant();
  focused.focus({ preventScroll: true });
}

// A reload would cancel a link or a form whose reply is still on its way. The job is polled again in case
// the page stays, as it does for a download.
const LEAVING_MS = 15000;
let leftAt = -Infinity;
addEventListener("beforeunload", () => (leftAt = performance.now()));

document.addEventListener("htmx:beforeOnLoad", (event) => {
  if (event.detail.xhr.getResponseHeader("HX-Refresh") && performance.now() - leftAt < LEAVING_MS) {
    event.preventDefault();
  } else if (event.detail.xhr.getResponseHeader("Job-Finished") && [...document.forms].some((form) => edited.has(form))) {
    event.preventDefault();
    renewAroundEditedForms();
  }
});
