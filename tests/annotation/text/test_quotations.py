import pytest

from annotation.text.quotations import QuotationFinder

TEXT = (
    "😀 Normal study.\r\nNo acute  Hemorrhage; shift 2.5 mm (<5 mm). The patient’s cafe\u0301 fall. No mass."
)


@pytest.mark.parametrize(
    ("quotation", "found"),
    [
        ('"no acute hemorrhage."', ["No acute  Hemorrhage"]),
        ("study. No", ["study.\r\nNo"]),
        ("2.5mm", ["2.5 mm"]),
        ("patient's café", ["patient’s cafe\u0301"]),
        ("No … hemorrhage", ["No", "Hemorrhage"]),
        ("shift 5 mm", []),
        (">5 mm", []),
        ("rmal study", []),
        ("No hemorrhage", []),
        ("acute ... fracture", []),
        ("...", []),
    ],
)
def test_a_quotation_is_found_by_its_whole_words(quotation, found):
    assert [TEXT[start:end] for start, end in QuotationFinder(TEXT).find(quotation)] == found


def test_of_several_places_the_nearest_is_taken():
    finder, last = QuotationFinder(TEXT), TEXT.rindex("No")
    assert [finder.find("no", near)[0][0] for near in (0, last - 3, 10**6)] == [
        TEXT.index("No a"),
        last,
        last,
    ]


def test_overlapping_quotations_are_joined_and_missing_ones_counted():
    assert QuotationFinder("one two three").find_all(["two three", "one two", "", "four"]) == ([(0, 13)], 1)
    assert QuotationFinder("").find_all(["one"]) == ([], 1)
