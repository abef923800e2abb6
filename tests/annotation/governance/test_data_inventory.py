"""The ethics sheet is built on the data inventory, so that must not fall behind the models."""

from django.apps import apps

from annotation.governance.ethics_queries import data_inventory


def test_every_field_is_classed_once_as_identifying_or_not():
    classed = [
        *(
            name
            for each in data_inventory()["identifying"]
            for name in (*each["counted"], *each.get("others", ()))
        ),
        *(
            f"{model}.{name}"
            for kind in ("staff", "not_identifying")
            for model, names in data_inventory()[kind].items()
            for name in names.split()
        ),
    ]
    stored = {
        f"{model._meta.label}.{field.name}"
        for app in ("annotation", "modeling")
        for model in apps.get_app_config(app).get_models()
        for field in model._meta.concrete_fields
        if not (field.primary_key or field.is_relation or field.choices)
        if field.get_internal_type() != "BooleanField"
    }
    assert sorted(stored - set(classed)) == [], "Class these in annotation/governance/data_inventory.toml."
    assert sorted(classed) == sorted(stored), "These are classed twice, or no longer exist."
