// The comparison page: adding and taking back spans, by mouse or keyboard.
import { meant, occurrences, offsetConverters, overlap, withSpan, without } from "./deid-spans.js";

const element = (id) => document.getElementById(id);
const [form, source, result, chosenClass] = ["mend", "source", "result", "class"].map(element);
const given = JSON.parse(element("editor").textContent);
// A lone CR would not break the line. LF has the same length, so the offsets hold.
const text = given.text.replace(/\r(?!\n)/g, "\n");
const { toUnits, toPoints } = offsetConverters(text);

const saved = given.spans.map((span) => ({ ...span, start: toUnits(span.start), end: toUnits(span.end) }));
const history = [];
let spans = saved;
// Remembered, because choosing a class or tabbing to a button can take the selection away.
let selected = { start: 0, end: 0 };
let leaving = false;

function draw() {
  const standIn = (span) => span.stand_in ?? (given.mode === "generic" ? "[PHI]" : `[${span.type}]`);
  fill(source, (span) => text.slice(span.start, span.end));
  fill(result, standIn);
  element("undo").disabled = history.length === 0;
}

function fill(pane, wording) {
  const content = document.createDocumentFragment();
  let read = 0;
  for (const span of spans) {
    const mark = document.createElement("mark");
    mark.textContent = wording(span);
    mark.dataset.type = span.type;
    mark.classList.toggle("by-hand", span.by_hand ?? true);
    content.append(text.slice(read, span.start), mark);
    read = span.end;
  }
  content.append(text.slice(read));
  pane.replaceChildren(content);
}

function offsetOf(node, offset) {
  const before = new Range();
  before.selectNodeContents(source);
  const side = before.comparePoint(node, offset);
  if (side !== 0) return side < 0 ? 0 : text.length;
  before.setEnd(node, offset);
  return before.toString().length;
}

function readSelection() {
  const range = getSelection().rangeCount ? getSelection().getRangeAt(0) : null;
  if (!range?.intersectsNode(source)) return;
  selected = { start: offsetOf(range.startContainer, range.startOffset), end: offsetOf(range.endContainer, range.endOffset) };
}

function pointAt(offset) {
  const walker = document.createTreeWalker(source, NodeFilter.SHOW_TEXT);
  while (walker.nextNode() && offset > walker.currentNode.length) offset -= walker.currentNode.length;
  return [walker.currentNode, offset];
}

function select({ start, end }) {
  source.focus({ preventScroll: true });
  getSelection().setBaseAndExtent(...pointAt(start), ...pointAt(end));
  selected = { start, end };
}

function say(sentence) {
  element("status").textContent = sentence;
}

function quote({ start, end }) {
  return end - start > 60 ? "the selection" : `“${text.slice(start, end)}”`;
}

function target() {
  readSelection();
  const range = meant(text, spans, selected);
  if (!range) say("Select some words first.");
  return range;
}

const placesOf = (range) => (element("everywhere").checked ? occurrences(text, range) : [range]);
const inPlaces = (places) => (places.length > 1 ? ` in ${places.length} places` : "");

function change(next, range, sentence) {
  history.push(spans);
  spans = next;
  draw();
  select(range);
  say(`${sentence} Not saved yet.`);
}

function remove() {
  const range = target();
  if (!range) return;
  const [places, type] = [placesOf(range), chosenClass.value];
  const next = places.reduce((all, place) => withSpan(all, place, type), spans);
  change(next, range, `Removed ${quote(range)} as ${type}${inPlaces(places)}.`);
}

function restore() {
  const range = target();
  if (!range) return;
  const touched = (place) => spans.some((span) => overlap(span, place));
  if (!touched(range)) return say("Nothing there is removed.");
  // Elsewhere only a span of just these words goes: “Monro” must not be cut out of “Alice Monro”.
  const isSpan = (place) => spans.some(({ start, end }) => start === place.start && end === place.end);
  const places = placesOf(range).filter((place) => place === range || isSpan(place));
  const next = places.reduce((all, place) => without(text, all, place), spans);
  change(next, range, `Put back ${quote(range)}${inPlaces(places)}.`);
}

function undo() {
  if (history.length === 0) return;
  spans = history.pop();
  draw();
  select(selected);
  say("Undone.");
}

function visit(span) {
  if (!span) return say("There is no further span.");
  select(span);
  source.children[spans.indexOf(span)].scrollIntoView({ block: "nearest" });
  say(`${span.type}: ${quote(span)}. Span ${spans.indexOf(span) + 1} of ${spans.length}.`);
}

function nextClass(step) {
  chosenClass.selectedIndex = (chosenClass.selectedIndex + step + chosenClass.length) % chosenClass.length;
  say(`${chosenClass.value}: ${chosenClass.selectedOptions[0].title}.`);
}

const KEYS = {
  enter: remove,
  delete: restore,
  backspace: restore,
  n: () => visit(spans.find((span) => span.start >= selected.end)),
  p: () => visit(spans.findLast((span) => span.end <= selected.start)),
  c: (event) => nextClass(event.shiftKey ? -1 : 1),
};
const CONTROL_KEYS = { z: undo, enter: () => form.requestSubmit(element("save")) };

document.addEventListener("keydown", (event) => {
  const keys = event.ctrlKey || event.metaKey ? CONTROL_KEYS : event.target === source ? KEYS : {};
  const action = keys[event.key.toLowerCase()];
  if (!action || event.altKey) return;
  event.preventDefault();
  // A held key must not pass one report after another as checked.
  if (event.repeat && keys === CONTROL_KEYS) return;
  readSelection();
  action(event);
});
source.addEventListener("focusout", readSelection);
source.addEventListener("click", ({ target }) => {
  if (target.matches("mark") && getSelection().isCollapsed) visit(spans[[...source.children].indexOf(target)]);
});
source.addEventListener("beforeinput", (event) => event.preventDefault());
// Text from an input method cannot be refused, only drawn over.
source.addEventListener("input", draw);
element("remove").addEventListener("click", remove);
element("restore").addEventListener("click", restore);
element("undo").addEventListener("click", undo);

form.addEventListener("submit", () => {
  form.elements.spans.value = JSON.stringify(spans.map((span) => [toPoints(span.start), toPoints(span.end), span.type]));
});
// On the window, so that it runs after a confirmation has had its say.
addEventListener("submit", (event) => (leaving = event.target === form && !event.defaultPrevented));
addEventListener("beforeunload", (event) => {
  if (spans !== saved && !leaving) event.preventDefault();
});

draw();
select(selected);
