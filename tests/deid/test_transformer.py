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
    text = "On 3/4/2021 she told Hunter about the foramen of Monro, her Foley and the MRI."
    assert "Hunter" in deidentify(text).text
    assert deidentify(text, options=options).text == (
        "On [DATE] she told [NAME] about the foramen of Monro, her Foley and the MRI."
    )


def test_no_part_of_a_long_text_is_skipped(options):
    filler = "The lungs are clear and the heart is normal in size. " * 44
    text = f"She told Hunter about it. {filler}She told Page about it."
    assert (
        deidentify(text, options=options).text
        == f"She told [NAME] about it. {filler}She told [NAME] about it."
    )


def test_a_folder_without_a_model_is_refused(tmp_path):
    with pytest.raises(TransformerError, match="could not be loaded"):
        deidentify("No bleed.", options=Options(transformer=str(tmp_path)))
