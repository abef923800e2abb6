// Reading and setting the answer in a question's fieldset, whatever its kind. No answer is undefined.

export const titleOf = (question) => question.querySelector("legend").textContent;
// The field of a number or a text.
export const entryOf = (question) => question.querySelector("[data-entry]");
export const boxesOf = (question) => [...question.querySelectorAll("[type=radio], [type=checkbox]")];
// Whether the reader must say when the answer is complete.
export const isOpenEnded = (question) => question.dataset.kind !== "choice";

const ticked = (question) => boxesOf(question).filter((box) => box.checked);

// NaN for what is no number. That includes 1,250, where the comma may mark thousands or decimals.
function numberIn({ value, dataset: { unit } }) {
  let digits = value.trim().toLowerCase().replace("−", "-");
  if (unit && digits.endsWith(unit.toLowerCase())) digits = digits.slice(0, -unit.length).trim();
  const clear = /^[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?$/.test(digits) && !/^[+-]?[1-9]\d{0,2},\d{3}$/.test(digits);
  return clear ? Number(digits.replace(",", ".")) : NaN;
}

// Why what is typed is no answer, if anything is typed.
export function faultOf(question) {
  const entry = entryOf(question);
  if (question.dataset.kind !== "number" || !entry.value.trim() || ticked(question).length) return "";
  const [number, { min, max, allowed }] = [numberIn(entry), entry.dataset];
  if (!Number.isFinite(number)) return `“${titleOf(question)}” must be a number, such as 7.5 or 1250.`;
  return number < Number(min) || number > Number(max) ? `“${titleOf(question)}” must be ${allowed}.` : "";
}

export function answerOf(question) {
  const [entry, codes] = [entryOf(question), ticked(question).map((box) => box.value)];
  if (!entry) return codes.length && isOpenEnded(question) ? codes.filter(Boolean) : codes[0];
  if (codes.length) return null;
  if (!entry.value.trim() || faultOf(question)) return undefined;
  return question.dataset.kind === "number" ? numberIn(entry) : entry.value.trim();
}

export function setAnswer(question, answer) {
  const entry = entryOf(question);
  if (entry) entry.value = answer ?? "";
  // The box for "none of these" or "not stated" has no code.
  const codes = answer === null || answer?.length === 0 ? [""] : entry ? [] : [answer].flat();
  for (const box of boxesOf(question)) box.checked = codes.includes(box.value);
}

// After `input` has changed: "none of these" and "not stated" cannot stand beside another answer.
export function reconcile(input) {
  const question = input.closest(".question");
  if (!question || !isOpenEnded(question)) return;
  if (input.checked && !input.value) setAnswer(question, null);
  // A question mark says "not stated" only while it stands alone, since "?stroke" is an answer.
  else if (input === entryOf(question)) boxesOf(question)[0].checked = input.value.trim() === "?";
  else if (input.value) boxesOf(question).at(-1).checked = false;
}

// Hides the questions that do not apply. Their answers stay, in case they come to apply again.
export function applyConditions(questions) {
  const applies = (question) => {
    if (!question.dataset.showIf) return true;
    const { task, labels } = JSON.parse(question.dataset.showIf);
    const parent = questions.find(({ dataset }) => dataset.task === task);
    return applies(parent) && [answerOf(parent)].flat().some((code) => labels.includes(code));
  };
  for (const question of questions) question.hidden = !applies(question);
}

// The names of the ticked answers.
export const asNamed = (question) => ticked(question).map((box) => box.labels[0].querySelector("span").textContent).join(", ");

// The answer as the keys that give it.
export function asTyped(question) {
  const keys = ticked(question).map((box) => box.dataset.digit || box.value || "?");
  return keys.join("+") || entryOf(question)?.value.trim() || "";
}
