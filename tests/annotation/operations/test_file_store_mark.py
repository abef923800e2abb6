import shutil

import pytest
from django.core.management import CommandError

from annotation.core.errors import UserError
from annotation.operations import file_store
from tests.harness.cast import command


def test_a_worker_on_another_file_store_refuses_to_start(opened, settings, tmp_path):
    file_store.require_shared()
    shared, settings.MEDIA_ROOT = settings.MEDIA_ROOT, tmp_path / "elsewhere"
    with pytest.raises(CommandError, match="not the file store that this database uses"):
        command("worker")

    shutil.copytree(shared, settings.MEDIA_ROOT)
    file_store.require_shared()
    (settings.MEDIA_ROOT / ".overread-store").write_text("0" * 32)
    with pytest.raises(UserError, match="another installation's"):
        file_store.require_shared()
