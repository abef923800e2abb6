// The reading form beside the scheme editor. The server draws it as it would for a reader.

const preview = document.getElementById("preview");
const PAUSE = 250;
let timer, request;

// A question stays in view until an answer rules it out, so that it can be seen while it is written.
function isRuledOut(question) {
  if (!question.dataset.showIf) return false;
  const { task, labels } = JSON.parse(question.dataset.showIf);
  const parent = preview.querySelector(`[data-task="${task}"]`);
  const given = [...parent.querySelectorAll(":checked")].map((input) => input.value);
  return isRuledOut(parent) || (given.length > 0 && !given.some((code) => labels.includes(code)));
}

// The preview follows the question that is being written.
function follow() {
  const title = document.activeElement.closest(".question-card")?.querySelector("input").value.trim();
  const legend = [...preview.querySelectorAll("legend")].find((each) => each.textContent === title);
  const panel = preview.parentElement;
  if (legend) panel.scrollTop = legend.parentElement.offsetTop - panel.clientHeight / 3;
}
document.addEventListener("focusin", follow);

preview.addEventListener("change", () => {
  for (const question of preview.querySelectorAll(".question")) question.hidden = isRuledOut(question);
});

async function fetchPreview(form) {
  const { draft, csrfmiddlewaretoken: token } = form.elements;
  const { signal } = (request = new AbortController());
  const body = new URLSearchParams({ draft: draft.value, [token.name]: token.value });
  const reply = await fetch(form.dataset.preview, { method: "POST", body, signal }).catch(() => null);
  const page = reply?.ok && !reply.redirected && (await reply.text().catch(() => null));
  if (signal.aborted) return;
  if (page) preview.innerHTML = page;
  else preview.textContent = "The preview could not be fetched. Your questions are kept on this page.";
  follow();
}

export function showPreview(form) {
  clearTimeout(timer);
  request?.abort();
  timer = setTimeout(fetchPreview, preview.hasChildNodes() ? PAUSE : 0, form);
}
