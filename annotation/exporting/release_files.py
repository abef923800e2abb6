"""Where releases rest. Each has a folder, so that what a dead worker left behind is deleted with the rest."""

from contextlib import suppress

from django.core.files.storage import default_storage


def folder_of(release_id: int) -> str:
    return f"releases/{release_id}"


def delete_files(release_id: int, *, keep: str = "") -> None:
    folder = folder_of(release_id)
    with suppress(FileNotFoundError):
        for name in default_storage.listdir(folder)[1]:
            if f"{folder}/{name}" != keep:
                default_storage.delete(f"{folder}/{name}")
