// Highlights and selections in a report. Offsets count code points, as the server's do; JavaScript's own
// count UTF-16 units, and would drift by one after each emoji.

const length = (text) => [...text].length;

function textNodes(element) {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const nodes = [];
  while (walker.nextNode()) nodes.push(walker.currentNode);
  return nodes;
}

export class ReportText {
  constructor(element) {
    this.element = element;
    this.plain = element.cloneNode(true);
    this.text = element.textContent;
    this.points = [...this.text];
    this.painted = "[]";
  }

  // Each span is {start, end, style}, with an optional `title`. Spans may overlap.
  paint(spans) {
    // Every key asks for this, and a long report is slow to lay out.
    if (JSON.stringify(spans) === this.painted) return;
    this.painted = JSON.stringify(spans);
    const styles = new Array(this.points.length).fill("");
    const titles = [...styles];
    for (const { start, end, style, title } of spans) {
      for (let at = start; at < Math.min(end, styles.length); at++) {
        styles[at] += ` ${style}`;
        if (title) titles[at] = titles[at] ? `${titles[at]}, ${title}` : title;
      }
    }
    const copy = this.plain.cloneNode(true);
    let at = 0;
    for (const node of textNodes(copy)) {
      const end = at + length(node.data);
      const pieces = document.createDocumentFragment();
      while (at < end) {
        const start = at;
        while (at < end && styles[at] === styles[start] && titles[at] === titles[start]) at++;
        const words = this.slice({ start, end: at });
        const piece = { className: styles[start].trim(), textContent: words, title: titles[start] };
        pieces.append(styles[start] ? Object.assign(document.createElement("span"), piece) : words);
      }
      node.replaceWith(pieces);
    }
    // A reader may select a phrase, answer its question and only then mark it.
    const selected = this.selection();
    this.element.replaceChildren(...copy.childNodes);
    if (selected) getSelection().setBaseAndExtent(...this.place(selected.start), ...this.place(selected.end));
  }

  // The text node that holds this offset, and the index in it.
  place(offset) {
    let index = this.slice({ start: 0, end: offset }).length;
    for (const node of textNodes(this.element)) {
      if (index <= node.length) return [node, index];
      index -= node.length;
    }
  }

  slice({ start, end }) {
    return this.points.slice(start, end).join("");
  }

  // What is selected within the report, without the spaces at its ends, or null.
  selection() {
    const selection = getSelection();
    if (selection.isCollapsed || !selection.getRangeAt(0).intersectsNode(this.element)) return null;
    const range = selection.getRangeAt(0);
    const offset = (node, index, outside) => {
      if (!this.element.contains(node)) return outside;
      const before = new Range();
      before.setStart(this.element, 0);
      before.setEnd(node, index);
      return length(before.toString());
    };
    let start = offset(range.startContainer, range.startOffset, 0);
    let end = offset(range.endContainer, range.endOffset, this.points.length);
    while (start < end && /\s/.test(this.points[start])) start++;
    while (start < end && /\s/.test(this.points[end - 1])) end--;
    return start < end ? { start, end } : null;
  }

  // Every place where the phrase stands, in any case and across line breaks.
  find(phrase) {
    const words = phrase.trim().split(/\s+/).map((word) => word.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"));
    if (!words[0]) return [];
    // Counting on from the last match keeps a common word from freezing the page of a long report.
    let [start, counted] = [0, 0];
    return [...this.text.matchAll(new RegExp(words.join("\\s+"), "giu"))].map((match) => {
      start += length(this.text.slice(counted, match.index));
      counted = match.index;
      return { start, end: start + length(match[0]) };
    });
  }
}

// Five shades. Attention is measured from the typical word, so that only what stands out is shaded.
export function heat(kind, spans = []) {
  const sizes = spans.map((span) => (kind === "attention" ? span.weight : Math.abs(span.weight)));
  const sorted = sizes.toSorted((a, b) => a - b);
  const floor = kind === "attention" ? sorted[Math.floor(sorted.length / 2)] : 0;
  const range = sorted.at(-1) - floor;
  return spans.flatMap((span, index) => {
    const share = range > 0 ? Math.max(0, sizes[index] - floor) / range : 0;
    const shade = Math.round(5 * (kind === "attention" ? share ** 2 : share));
    const hue = kind === "evidence" && span.weight < 0 ? "against" : "heat";
    return shade > 0 ? [{ ...span, style: `${hue} ${hue}-${shade}` }] : [];
  });
}
