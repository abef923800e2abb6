from pathlib import Path

import pytest

from deid import Options, deidentify, is_english

FOREIGN = [
    (
        "TC de cráneo sin contraste del {}. No se observan hemorragias. Ventrículos de tamaño normal.",
        "4 de marzo de 2021",
    ),
    (
        "Scanner cérébral du {}. Pas de saignement intracrânien. Structures médianes en place.",
        "1er février 2022",
    ),
    ("Schädel-CT vom {}. Keine Blutung und kein Infarkt. Liquorräume altersentsprechend.", "4. März 2021"),
    ("TC encefalo del {}. Non lesioni emorragiche. Strutture della linea mediana in asse.", "4 marzo 2021"),
    ("Badanie TK głowy z dnia {}. Bez cech krwawienia. Układ komorowy nieposzerzony.", "04.03.2021"),
    ("КТ головного мозга от {}. Признаков кровоизлияния не выявлено.", "04.03.2021"),
    ("头颅平扫 {} 未见明显出血及梗死灶，中线结构居中。", "2021-03-04"),
]


@pytest.mark.parametrize(("text", "day"), FOREIGN)
def test_another_language_is_noticed_and_patterns_alone_take_only_its_date(text, day):
    assert not is_english(text.format(day))
    assert deidentify(text.format(day), options=Options(patterns_only=True)).text == text.format("[DATE]")


@pytest.mark.parametrize("file", ["clinical.txt", "typed.txt"])
def test_shorthand_and_eponyms_are_english(file):
    lines = (Path(__file__).parent / file).read_text("utf-8").splitlines()
    assert [line for line in lines if not is_english(line)] == []
