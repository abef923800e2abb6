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
