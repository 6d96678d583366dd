"""From a file's bytes to text."""

import codecs
import os

from cmm_props.designs.limits import MAX_BYTES
from cmm_props.designs.reading.options import Settings
from cmm_props.errors import InputError

# UTF-32's little-endian mark begins with UTF-16's, so it is tried first.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}
_NOT_TEXT = {
    b"PK\x03\x04": "a workbook or a zip archive. Save the sheet as CSV",
    b"\xd0\xcf\x11\xe0": "an Excel workbook. Save the sheet as CSV",
    b"\x1f\x8b": "compressed. Unpack it with gunzip",
    b"\x89HDF": "an HDF5 file. Save its conditions as CSV, as with adata.obs.to_csv(...)",
    b"PAR1\x15": "a Parquet file. Save it as CSV",
    b"\x93NUMPY": "a NumPy file. Pass the array to cmm_props.extrapolate, or save it as CSV",
    b"%PDF-": "a PDF. Save the table as CSV",
}


def read_text(path: str | os.PathLike[str], name: str, settings: Settings) -> tuple[str, str]:
    """The text of a file, and its encoding."""
    try:
        with open(path, "rb") as stream:
            data = stream.read(MAX_BYTES + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read {name}: {getattr(error, 'strerror', error)}") from error
    if len(data) > MAX_BYTES:
        raise InputError(
            f"{name} is past the limit of {MAX_BYTES // 10**6} MB. Keep only the columns that "
            "name the conditions"
        )
    for start, what in _NOT_TEXT.items():
        if data.startswith(start):
            raise InputError(f"{name} is {what}")
    marked = next((encoding for mark, encoding in _MARKS.items() if data.startswith(mark)), None)
    encoding = marked or settings.encoding or _unmarked(data, name, settings)
    try:
        text = data.decode(encoding)
    except LookupError as error:
        raise InputError(f"unknown --encoding {encoding!r}") from error
    except ValueError as error:
        raise InputError(f"{name} is not {encoding} text ({error}). Set --encoding") from error
    sample = text[:4096]
    if 10 * sum(c < " " and c not in "\t\n\r\x1b" for c in sample) > len(sample) + 10:
        raise InputError(f"{name} is not text in {encoding}. Save it as CSV, or set --encoding")
    return text.removeprefix("\ufeff"), encoding


def _unmarked(data: bytes, name: str, settings: Settings) -> str:
    sample = data[:4096]
    even, odd = sample[0::2].count(0), sample[1::2].count(0)
    if max(even, odd) > len(sample) / 5:
        if min(even, odd) > len(sample) / 5:
            return "utf-32-le" if sample[0] else "utf-32-be"
        return "utf-16-le" if odd > even else "utf-16-be"
    for encoding in ("utf-8", "cp1252"):
        try:
            data.decode(encoding)
        except UnicodeDecodeError:
            continue
        break
    else:
        encoding = "latin-1"
    if encoding != "utf-8":
        settings.warn(
            f"{name} is not UTF-8, and was read as {encoding}. If names look wrong, set --encoding"
        )
    return encoding
