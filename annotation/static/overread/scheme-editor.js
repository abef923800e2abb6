// The scheme editor. While it is open, a condition holds its parent and labels themselves, so that they can be
// reworded and moved. The server gets their places instead, and makes the keys and codes that are blank.
import { showPreview } from "./scheme-preview.js";

const form = document.getElementById("editor");
const cards = document.getElementById("cards");
const { draft: tasks, saved, kinds } = JSON.parse(document.getElementById("editor-data").textContent);
const blankLabel = () => ({ code: "", name: "" });
const blankTask = () => ({ key: "", title: "", kind: "choice", labels: [blankLabel(), blankLabel()] });
const copyOf = (id) => document.getElementById(id).content.firstElementChild.cloneNode(true);
const takesLabels = (task) => kinds[task.kind].labels > 0;
let unsaved = "unsaved" in form.dataset;

for (const task of tasks) {
  task.kind ??= "choice";
  task.isSaved = Object.hasOwn(saved, task.key);
  const parent = tasks[task.show_if?.task];
  task.show_if = parent && { parent, labels: new Set(task.show_if.labels.map((place) => parent.labels[place])) };
}
if (!tasks.length) tasks.push(blankTask());

function draft() {
  const written = tasks.filter((task) => task.title || task.key || task.labels.some((label) => label.name));
  return written.map((task) => {
    const { parent, labels } = task.show_if ?? {};
    const places = parent?.labels.flatMap((label, place) => (labels.has(label) ? [place] : []));
    return { ...task, show_if: written.includes(parent) ? { task: written.indexOf(parent), labels: places } : null };
  });
}

function follows(task, other) {
  return task === other || (task.show_if && follows(task.show_if.parent, other));
}

function drawCondition(task, card) {
  const select = card.querySelector("[data-parent]");
  const parents = tasks.filter((other) => takesLabels(other) && !follows(other, task));
  select.replaceChildren(
    new Option("of every report", ""),
    ...parents.map((parent) => {
      const place = tasks.indexOf(parent);
      const title = parent.title ? `“${parent.title}”` : `question ${place + 1}`;
      return new Option(`only when ${title} is`, place, false, parent === task.show_if?.parent);
    }),
  );
  card.querySelector(".condition").hidden = !parents.length;
  const named = task.show_if?.parent.labels.filter((label) => label.name) ?? [];
  card.querySelector("[data-ticks]").replaceChildren(
    ...named.map((label) => {
      const box = Object.assign(document.createElement("input"), { type: "checkbox" });
      box.checked = task.show_if.labels.has(label);
      box.oninput = () => task.show_if.labels[box.checked ? "add" : "delete"](label);
      const words = document.createElement("label");
      words.append(box, " ", label.name);
      return words;
    }),
  );
}

function labelRow(label, place) {
  const row = copyOf("label");
  const names = [`Answer ${place + 1}`, `Code ${place + 1}`, "Move this answer up", "Delete this answer"];
  [...row.children].forEach((control, at) => control.setAttribute("aria-label", names[at]));
  const [name, code, up] = row.children;
  Object.assign(name, { value: label.name, placeholder: names[0] });
  Object.assign(code, { value: label.code });
  up.disabled = place === 0;
  return row;
}

function drawCard(task, place) {
  const card = copyOf("card");
  card.querySelector("h2").textContent = `Question ${place + 1}`;
  for (const input of card.querySelectorAll("[data-field]")) {
    input[input.type === "checkbox" ? "checked" : "value"] = task[input.dataset.field] ?? "";
  }
  for (const field of card.querySelectorAll("[data-setting]")) {
    field.hidden = !kinds[task.kind].settings.includes(field.dataset.setting);
  }
  card.querySelector("[data-field=key]").readOnly = task.isSaved;
  card.querySelector("[data-labels]").hidden = !takesLabels(task);
  card.querySelector("ol").append(...task.labels.map(labelRow));
  card.querySelector("[data-do=up]").hidden = place === 0;
  card.querySelector("[data-do=down]").hidden = place === tasks.length - 1;
  drawCondition(task, card);
  return card;
}

function draw(task, selector) {
  cards.replaceChildren(...tasks.map(drawCard));
  const card = cards.children[tasks.indexOf(task)];
  const target = card?.querySelector(`${selector}:not([hidden], :disabled)`) ?? card?.querySelector("input");
  target?.focus();
  return target;
}

function changed(byUser = true) {
  unsaved ||= byUser;
  document.getElementById("not-saved").hidden = !unsaved;
  form.elements.draft.value = JSON.stringify(draft());
  showPreview(form);
}

function move(list, item, steps) {
  const place = list.indexOf(item);
  list.splice(place + steps, 0, ...list.splice(place, 1));
}

// A question that others depend on is not removed or emptied behind their backs.
function releaseFollowers(parent) {
  const followers = tasks.filter((task) => task.show_if?.parent === parent);
  const titles = followers.map((task) => `“${task.title}”`).join(", ");
  if (followers.length && !confirm(`${titles} will then be asked of every report. Go on?`)) return false;
  for (const task of followers) task.show_if = null;
  return true;
}

const TITLE = "[data-field=title]";
const inRow = (place, selector) => `li:nth-child(${place + 1}) ${selector}`;
const actions = {
  add() {
    tasks.push(blankTask());
    draw(tasks.at(-1), TITLE);
  },
  copy(task) {
    const labels = task.labels.map(({ code, name }) => ({ code, name }));
    const show_if = task.show_if && { ...task.show_if, labels: new Set(task.show_if.labels) };
    const twin = { ...task, key: "", isSaved: false, labels, show_if };
    tasks.splice(tasks.indexOf(task) + 1, 0, twin);
    draw(twin, TITLE).select();
  },
  up(task) {
    move(tasks, task, -1);
    draw(task, "[data-do=up]");
  },
  down(task) {
    move(tasks, task, 1);
    draw(task, "[data-do=down]");
  },
  remove(task) {
    if (!releaseFollowers(task)) return;
    const place = tasks.indexOf(task);
    tasks.splice(place, 1);
    draw(tasks[place] ?? tasks.at(-1), TITLE);
  },
  addLabel(task, place = task.labels.length - 1) {
    if (task.labels[place + 1]?.name !== "") task.labels.splice(place + 1, 0, blankLabel());
    draw(task, inRow(place + 1, "input"));
  },
  labelUp(task, place) {
    move(task.labels, task.labels[place], -1);
    draw(task, inRow(place - 1, "[data-do=labelUp]"));
  },
  removeLabel(task, place) {
    task.labels.splice(place, 1);
    draw(task, inRow(Math.max(0, place - 1), "input"));
  },
};

// The task, and the place of the label, to which a control belongs.
function ownerOf(control) {
  const placeOf = (element) => (element ? [...element.parentNode.children].indexOf(element) : undefined);
  return [tasks[placeOf(control.closest(".question-card"))], placeOf(control.closest("li"))];
}

form.addEventListener("click", ({ target }) => {
  if (!target.dataset.do) return;
  actions[target.dataset.do](...ownerOf(target));
  changed();
});

cards.addEventListener("input", ({ target }) => {
  const [task, place] = ownerOf(target);
  const { field, part } = target.dataset;
  if (field === "kind") {
    if (kinds[target.value].labels || releaseFollowers(task)) task.kind = target.value;
    if (!task.labels.length) task.labels = blankTask().labels;
    draw(task, "[data-field=kind]");
  } else if ("parent" in target.dataset) {
    task.show_if = target.value && { parent: tasks[target.value], labels: new Set() };
    draw(task, "[data-parent]");
  } else if (field || part) {
    const number = target.value === "" ? null : Number(target.value);
    const value = { checkbox: target.checked, number }[target.type];
    (part ? task.labels[place] : task)[part ?? field] = value === undefined ? target.value : value;
    tasks.forEach((each, at) => drawCondition(each, cards.children[at]));
  }
  changed();
});

// Enter goes on to the next answer, and never saves a half-written scheme.
cards.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing || !event.target.matches("input")) return;
  event.preventDefault();
  const [task, place] = ownerOf(event.target);
  if (event.target.dataset.part && event.target.value) actions.addLabel(task, place);
  else if (event.target.matches(TITLE)) event.target.closest(".card").querySelector("li input")?.focus();
});

form.elements.only.addEventListener("keydown", (event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  form.requestSubmit(form.elements.add);
});
document.getElementById("show-codes").addEventListener("change", ({ target }) => {
  form.classList.toggle("with-codes", target.checked);
});
form.addEventListener("submit", () => (unsaved = false));
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());

draw();
changed(false);
