import json

import pytest

from annotation.deid_review import settings as deid_settings
from annotation.models import AuditEvent, Study


def test_the_page_tidies_terms_and_the_next_import_follows_them(cast, lead):
    data = {"deidentify": "on", "mode": "generic", "always": " night  owl\r\n\r\nNight Owl\r\n", "never": ""}
    cast.browser(cast.lead).post(cast.url("deid/settings/"), data)
    assert lead.get("settings/")["always"] == ["night owl"]
    cast.study.refresh_from_db()
    [report] = cast.add_reports(["The night owl is well."])
    assert report.text_versions.get().text == "The [PHI] is well."
    assert "owl" not in str(list(AuditEvent.objects.values()))


@pytest.mark.parametrize(
    ("settings", "field"),
    [
        ({"mode": "black bars"}, "mode"),
        ({"always": ["Ward 7"], "never": ["ward 7"]}, "never"),
        ({"always": ["x" * 201]}, "always"),
        ({"always": ["--"]}, "always"),
        ({"never": [str(n) for n in range(2001)]}, "never"),
    ],
)
def test_bad_settings_are_refused(lead, settings, field):
    before, reply = lead.get("settings/"), lead.configure(**settings)
    assert (reply.status_code, reply.json()["field"]) == (400, field)
    assert lead.get("settings/") == before


def test_only_an_administrator_names_or_clears_a_transformer(cast, lead, tmp_path):
    assert lead.configure(transformer=str(tmp_path)).status_code == 403
    Study.objects.update(deid_options={"transformer": str(tmp_path)})
    assert lead.configure(transformer=None).status_code == 403
    data = {"deidentify": "on", "mode": "generic", "transformer": "another"}
    cast.browser(cast.lead).post(cast.url("deid/settings/"), data)
    now = lead.get("settings/")
    assert (now["mode"], now["transformer"]) == ("generic", str(tmp_path))

    cast.lead.is_superuser = True
    cast.lead.save()
    assert lead.configure(transformer="").json()["transformer"] is None


def test_a_transformer_needs_its_extra(cast, lead, monkeypatch, tmp_path):
    cast.lead.is_superuser = True
    cast.lead.save()
    monkeypatch.setattr(deid_settings, "find_spec", lambda name: None)
    assert "[transformers]" in lead.configure(transformer=str(tmp_path)).json()["detail"]


@pytest.mark.parametrize(
    ("architecture", "refusal"),
    [
        (None, "could not be loaded"),
        ("BertForMaskedLM", "not trained to tag"),
        ("BertForTokenClassification", ""),
    ],
)
def test_a_transformer_is_checked_when_it_is_set(cast, lead, tmp_path, architecture, refusal):
    cast.lead.is_superuser = True
    cast.lead.save()
    if architecture:
        (tmp_path / "config.json").write_text(
            json.dumps({"model_type": "bert", "architectures": [architecture]})
        )
    assert refusal in lead.configure(transformer=str(tmp_path)).json().get("detail", "")
    assert lead.get("settings/")["transformer"] == (None if refusal else str(tmp_path))
