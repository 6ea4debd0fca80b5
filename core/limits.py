"""The largest input that Foldwise takes."""

from core.errors import InputError

FILE_BYTES = 4 * 1024**3
COLUMNS = 20_000
CLASSES = 1_000
MODELS = 500
RESULTS = 1_000_000
# Keeps the total of a 1,000 by 1,000 matrix inside a 64-bit integer.
COUNT = 10**12
COST = 1e15
# Lines that each stand for many cases are spread into one row a case.
COUNTED_CASES = 20_000_000
# A sheet is read as a full rectangle, so one stray cell far away can ask for all memory.
SHEET_CELLS = 50_000_000


def check(amount: int, limit: int, things: str, file: str = "") -> None:
    if amount > limit:
        raise InputError(f"There are {amount:,} {things}; the limit is {limit:,}.", file=file)


def check_size(size: int, file: str) -> None:
    if size > FILE_BYTES:
        raise InputError(
            f"The file is larger than the limit of {FILE_BYTES / 1024**3:g} GB, once unpacked.",
            file=file,
        )
