import pytest

from deid import Options, Span, deidentify, replace_spans

NOTE = "Mr. John Carter, 93 years old, was seen on 03/04/2021. Call 843-555-0142."


def test_typed_tags():
    assert deidentify(NOTE).text == "Mr. [PATIENT], [AGE] years old, was seen on [DATE]. Call [PHONE]."


def test_generic_tag():
    result = deidentify(NOTE, options=Options(mode="generic"))
    assert result.text == "Mr. [PHI], [PHI] years old, was seen on [PHI]. Call [PHI]."


def test_replacements_point_into_both_texts():
    result = deidentify(NOTE)
    date = result.replacements[2]
    assert NOTE[date.start : date.end] == "03/04/2021"
    assert result.text[date.output_start : date.output_end] == "[DATE]"


@pytest.mark.parametrize(
    ("spans", "cause"),
    [
        ([Span(0, 5, "NAME"), Span(4, 8, "NAME")], "overlaps"),
        ([Span(0, 500, "NAME")], "not within"),
        ([Span(3, 3, "NAME")], "not within"),
        ([Span(0, 2, "PET")], "Unknown identifier type"),
    ],
)
def test_bad_spans_are_refused(spans, cause):
    with pytest.raises(ValueError, match=cause):
        replace_spans(NOTE, spans)
