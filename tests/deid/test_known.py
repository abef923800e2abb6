import pickle

import pytest

from deid import Known, Options, deidentify


def tagged(text, *known, **options):
    return deidentify(text, known=[Known(*pair) for pair in known], options=Options(**options)).text


@pytest.mark.parametrize(
    "written", ["Summer Brook", "BROOK SUMMER", "summer brook", "brook", "S. Brook", "Sümmer", "summer_brook"]
)
def test_a_name_is_found_in_any_case_or_order(written):
    assert tagged(f"The scan of {written} is normal.", ("PATIENT", "BROOK^SUMMER^^MS")).replace(
        "_[PATIENT]", ""
    ) == ("The scan of [PATIENT] is normal.")


def test_a_name_that_is_also_a_word_leaves_grammar_and_clinical_phrases():
    text = "White matter change may progress. We told may white, and White agreed."
    expected = "White matter change may progress. We told [PATIENT], and [PATIENT] agreed."
    assert tagged(text, ("PATIENT", "White, May")) == expected


@pytest.mark.parametrize("written", ["48213", "0048213", "48-213"])
def test_a_number_is_found_however_it_is_padded_or_parted(written):
    assert tagged(f"Label reads {written}.", ("ID", "00048213")) == "Label reads [ID]."


def test_a_number_inside_a_longer_one_is_another_number():
    assert tagged("Count 14821.", ("ID", "4821")) == "Count 14821."


def test_a_short_id_does_not_take_measurements_with_it():
    assert tagged("ID 12: a 12 mm cyst.", ("ID", "12")) == "ID [ID]: a 12 mm cyst."


@pytest.mark.parametrize("written", ["3 4 1950", "030450", "04031950", "March 4th, 1950"])
@pytest.mark.parametrize("given", ["1950-03-04", "19500304", "19500304083000", "3/4/1950"])
def test_a_date_is_found_in_any_format(written, given):
    assert tagged(f"Wristband says {written}.", ("DATE", given)) == "Wristband says [DATE]."


def test_a_phone_number_is_found_without_its_area_code():
    assert tagged("Try 555 0100.", ("PHONE", "+1 (843) 555-0100")) == "Try [PHONE]."


def test_each_part_of_an_address_is_found():
    assert tagged("Near the old mill, in normal.", ("ADDRESS", "The Old Mill^^Normal^IL")) == (
        "Near [ADDRESS], in [ADDRESS]."
    )


def test_blank_values_and_unknown_types_are_harmless():
    assert tagged("A blue-jay sang.", ("PATIENT", " "), ("ID", ""), ("PET", "Blue Jay")) == "A [OTHER] sang."


def test_a_study_can_always_remove_a_term():
    assert tagged("Moved to 7 WEST, then 7 east.", always=["7 West"]) == "Moved to [OTHER], then 7 east."


def test_a_study_can_keep_a_term_but_not_a_known_identifier():
    text = "Enrolled through Dr. Anna Kessler."
    assert tagged(text, never=["kessler"]) == "Enrolled through Dr. [PROVIDER] Kessler."
    assert tagged(text, ("PROVIDER", "Kessler"), never=["kessler"]) == "Enrolled through Dr. [PROVIDER]."


def test_a_tag_is_never_taken_for_a_term():
    assert tagged("[NAME] on [DATE]", ("PATIENT", "Name"), always=["date"]) == "[NAME] on [DATE]"


def test_options_reach_other_processes_and_refuse_an_unknown_mode():
    options = Options(mode="generic", always=["a"])
    assert pickle.loads(pickle.dumps(options)) == options
    with pytest.raises(ValueError, match="choose one of tags, generic, surrogates"):
        Options(mode="blank")


def test_a_known_value_stays_out_of_tracebacks():
    assert "Lopez" not in repr(Known("PATIENT", "Lopez"))
