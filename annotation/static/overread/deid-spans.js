// Spans over one text: {start, end, type}, sorted and never overlapping.
// Here offsets count UTF-16 units, as strings and selections do. The server's count code points.

const WORD = /[\p{L}\p{N}\p{M}]/u;

export function offsetConverters(text) {
  const units = [0];
  for (const character of text) units.push(units.at(-1) + character.length);
  const points = new Map(units.map((unit, point) => [unit, point]));
  return { toUnits: (point) => units[point], toPoints: (unit) => points.get(unit) };
}

// What a selection means: itself without the space at its ends or, for a bare caret, the span or word there.
export function meant(text, spans, { start, end }) {
  if (start === end) {
    const span = spans.find((span) => span.start <= start && start < span.end);
    if (span) return { start: span.start, end: span.end };
    while (WORD.test(text[start - 1] ?? "")) start--;
    while (WORD.test(text[end] ?? "")) end++;
  }
  while (start < end && /\s/.test(text[start])) start++;
  while (start < end && /\s/.test(text[end - 1])) end--;
  return start < end ? { start, end } : null;
}

// The range itself, and the other places where its words stand whole, in any case and with any spacing.
export function occurrences(text, range) {
  const phrase = text.slice(range.start, range.end).replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replace(/\s+/g, "\\s+");
  if (!WORD.test(phrase) || phrase.length > 500) return [range];
  const pattern = new RegExp(`(?<!${WORD.source})${phrase}(?!${WORD.source})`, "giu");
  const found = [...text.matchAll(pattern)].map((match) => ({ start: match.index, end: match.index + match[0].length }));
  return [range, ...found.filter((other) => !overlap(other, range))];
}

export function overlap(one, other) {
  return one.start < other.end && other.start < one.end;
}

// A span that the range touches joins it, so that removing never uncovers anything.
export function withSpan(spans, range, type) {
  const touched = spans.filter((span) => overlap(span, range));
  const start = Math.min(range.start, touched[0]?.start ?? Infinity);
  const end = Math.max(range.end, touched.at(-1)?.end ?? 0);
  const others = spans.filter((span) => !overlap(span, range));
  return [...others, { start, end, type }].sort((one, other) => one.start - other.start);
}

export function without(text, spans, range) {
  return spans.flatMap((span) => {
    if (!overlap(span, range)) return [span];
    return [{ start: span.start, end: range.start }, { start: range.end, end: span.end }]
      .filter(({ start, end }) => start < end && WORD.test(text.slice(start, end)))
      .map((rest) => ({ ...meant(text, [], rest), type: span.type }));
  });
}
