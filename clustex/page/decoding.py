"""Bytes to text."""

import codecs

import turbohtml.detect  # registers the parser's decoders as the codecs whatwg-LABEL

from clustex.errors import ClusTexError

# Offered the encodings of DOS and old Macs too, chardet misreads one Windows-1252 file in ten.
_USUAL_ENCODINGS = [
    "ascii", "utf-8", "utf-8-sig", "big5hkscs", "cp874", "cp932", "cp949", "euc_jis_2004", "euc_kr",
    "gb18030", "iso2022_jp_2", "koi8-r", "koi8-u", "shift_jis_2004", "tis-620",
    *(f"utf-{bits}{order}" for bits in (16, 32) for order in ("", "-be", "-le")),
    *(f"cp{number}" for number in range(1250, 1259)),
    *(f"iso8859-{number}" for number in (1, 2, 5, 6, 7, 8, 9, 15)),
]  # fmt: skip
_CONTROLS = bytes([*range(0x09), *range(0x0E, 0x1B), *range(0x1C, 0x20)])
_SAMPLE = 65_536


def decode_page(raw: bytes, name: str, encoding: str | None) -> str:
    """A page's text, unless it is no text."""
    text = _decode(raw, encoding or "utf-8")
    sample = text[:_SAMPLE]
    written = sample.encode(errors="replace")
    if len(written) - len(written.translate(None, _CONTROLS)) > max(1, len(sample) / 50):
        raise ClusTexError(f"{name} is a binary file, or UTF-16 or UTF-32 that needs encoding=")
    return text


def decode_file(raw: bytes, name: str, encoding: str | None = None) -> str:
    """The text of a CSV or JSON file.

    These declare nothing, and on them the parser's detector errs twice as often as chardet.
    """
    if not encoding:
        import chardet

        encoding = chardet.detect(
            raw, prefer_superset=True, max_bytes=len(raw) + 1, include_encodings=_USUAL_ENCODINGS
        )["encoding"]
    if encoding is None:
        raise ClusTexError(f"{name} is a binary file, not text")
    return _decode(raw, encoding)


def web_label(label: str | None) -> str | None:
    """The label, if browsers know it. They ignore any other."""
    try:
        codecs.lookup(f"whatwg-{label}")
    except (LookupError, ValueError):
        return None
    return label


def _decode(raw: bytes, encoding: str) -> str:
    """`encoding` is a web label or else Python's name. A byte-order mark outranks it."""
    codec = f"whatwg-{encoding}" if web_label(encoding) else encoding
    try:
        # The web has no UTF-32, and takes its mark for that of UTF-16.
        is_utf32 = codecs.lookup(codec).name.startswith("utf-32")
        if (mark := turbohtml.detect.detect(raw[:3])).bom and mark.codec and not is_utf32:
            codec = mark.codec
        return raw.decode(codec, "replace").removeprefix("\ufeff")
    except (LookupError, ValueError):
        raise ClusTexError(f"unknown encoding {encoding!r}") from None
