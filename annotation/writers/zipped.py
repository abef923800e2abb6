import tempfile
import zipfile
from collections.abc import Iterable, Iterator, Mapping

from annotation.writers.shapes import blocks


def zipped(files: Mapping[str, Iterable[bytes]]) -> Iterator[bytes]:
    with tempfile.TemporaryFile() as file:
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, chunks in files.items():
                with archive.open(name, "w", force_zip64=True) as member:
                    member.writelines(chunks)
        file.seek(0)
        yield from blocks(file)
