import pytest

from deid import Options, TransformerError, deidentify, load_transformer
from tests.harness.corpora import LEFT_OUT

MODEL = "dslim/bert-base-NER"


@pytest.fixture(scope="module")
def options():
    try:
        load_transformer(MODEL)
    except TransformerError as error:
        pytest.skip(f"{LEFT_OUT} a model. {error}")
    yield Options(transformer=MODEL)
    load_transformer.cache_clear()


def test_it_adds_to_the_rules_and_spares_clinical_terms(options):
    text = "On 3/4/2021 I sat beside Hunter and read of the foramen of Monro, a Foley and the MRI."
    assert "Hunter" in deidentify(text).text
    assert deidentify(text, options=options).text == (
        "On [DATE] I sat beside [NAME] and read of the foramen of Monro, a Foley and the MRI."
    )


def test_its_finds_are_filtered_like_the_others(options):
    clinical = "The Circle of Willis is patent. The tumor is HER-2 negative. Seen in Neurology after an MRI."
    assert deidentify(clinical, options=options).text == clinical
    assert deidentify("She drove home from Mobile.", options=options).text == "She drove home from [ADDRESS]."


def test_no_part_of_a_long_text_is_skipped(options):
    filler = "The lungs are clear and the heart is normal in size. " * 44
    text = f"I sat beside Hunter. {filler}She waited for Page."
    assert deidentify(text).text == text
    assert deidentify(text, options=options).text == f"I sat beside [NAME]. {filler}She waited for [NAME]."


def test_a_folder_without_a_model_is_refused(tmp_path):
    with pytest.raises(TransformerError, match="could not be loaded"):
        deidentify("No bleed.", options=Options(transformer=str(tmp_path)))
