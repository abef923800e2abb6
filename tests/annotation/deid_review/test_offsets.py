from hypothesis import given
from hypothesis import strategies as st

import deid
from annotation.text.alignment import Alignment, layout
from annotation.text.span_edits import Edits

WORDS = st.lists(st.sampled_from(["no ", "bleed ", "🧠é ", "x\r\n", "y\n\n"]), min_size=1, max_size=12)


def spans_on(words, chosen):
    starts = [sum(map(len, words[:n])) for n in range(len(words))]
    return [deid.Span(starts[n], starts[n] + len(words[n].strip()), "NAME") for n in sorted(chosen)]


@given(WORDS, st.data())
def test_a_mark_follows_its_own_word_among_identical_ones(words, data):
    some = st.sets(st.integers(0, len(words) - 1))
    before, after, text = data.draw(some), data.draw(some), "".join(words)
    old = deid.replace_spans(text, spans_on(words, before))
    new = deid.replace_spans(text, spans_on(words, after), mode="generic")
    alignment = Alignment(old.text, new.text, layout(old.text, old), layout(new.text, new))

    def place(n, replaced, tag):
        shown = [word.replace(word.strip(), tag) if i in replaced else word for i, word in enumerate(words)]
        start = sum(map(len, shown[:n]))
        return start, start + len(shown[n].strip())

    for n in range(len(words)):
        gone = n in after - before
        assert alignment.move(*place(n, before, "[NAME]")) == (None if gone else place(n, after, "[PHI]"))


@given(WORDS, st.data())
def test_any_run_of_edits_is_rebuilt_from_what_was_found(words, data):
    text = "".join(words)
    edges = st.lists(st.integers(0, len(text)), unique=True).map(sorted)
    spans = edges.map(lambda at: [deid.Span(a, b, "ID") for a, b in zip(at[::2], at[1::2], strict=False)])
    found = now = data.draw(spans)
    edits = Edits()
    for _ in range(3):
        kept = [span for span in now if data.draw(st.booleans())]
        new = [s for s in data.draw(spans) if all(s.end <= k.start or k.end <= s.start for k in kept)]
        wanted = sorted(kept + new)
        edits, now = edits.after(now, wanted), wanted
        assert edits.apply(text, found) == wanted
