"""How much an import takes. Past a limit the readers refuse, before they hold the excess in memory."""

MB = 1024 * 1024
GB = 1024 * MB

REPORT_CHARACTERS = 500_000
ID_CHARACTERS = 255
METADATA_CHARACTERS = 500
UPLOAD_BYTES = 2 * GB
ROWS = 5_000_000
COLUMNS = 2_000
# One line, JSON value or HL7 message. It may carry a PDF beside the text.
ROW_CHARACTERS = 16 * MB
NESTING = 64
FILES = 250_000
UNPACKED_BYTES = 20 * GB
# Clinical text packs about 5 to 1, and templates 50 to 1. The ratio is checked past the first 64 MB.
PACKING_RATIO = 500
PACKING_ALLOWANCE = 64 * MB
ZIP_DIRECTORY_BYTES = 32 * MB
# A sheet is read whole, unlike every other format.
WORKBOOK_BYTES = 512 * MB
WORKBOOK_CELLS = 10_000_000


def in_words(size: int) -> str:
    return f"{size // GB} GB" if size >= GB else f"{size // MB} MB"
