"""Digits that name something, as versions and telephone numbers do, and so are no quantity."""

import re

_CODE_NAMES = frozenset(
    """version versions ver versión versão versione версия build firmware ip ipv4 phone telephone
    tel telefon teléfono telefone telefono téléphone телефон 電話 电话 mobile fax zip zipcode
    postcode postal plz cep isbn issn ean upc gtin barcode sku""".split()
)
_NAME_ENDINGS = frozenset({"number", "no", "nr", "address", "code"})
_QUANTITY_NAMES = frozenset(
    """price cost fee amount total rate rating score average avg odds value weight length width
    height open high low close bid ask preis prix precio preço prezzo цена""".split()
)
_OCTET = r"(25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)"
_IP_ADDRESS = re.compile(rf"{_OCTET}(\.{_OCTET}){{3}}")
_LONG_CODE = re.compile(r"\+?[\d ]{10,}")
_DIALLED = re.compile(r"\+\d(?:[ .]?\d){6,}")
_VERSION = re.compile(r"(\d+)\.(\d\d?)")


def are_codes(texts: list[str], name: str) -> bool:
    """Whether a column of bare numbers holds codes, by its name or by their form.

    >>> are_codes(["2.1"], "app_version"), are_codes(["3.10", "3.11"], "price")
    (True, False)
    """
    words = [word for word in re.findall(r"[^\W_]+", name.lower()) if not word.isdigit()]
    if _CODE_NAMES.intersection([word for word in words if word not in _NAME_ENDINGS][-1:]):
        return True
    if all(map(_IP_ADDRESS.fullmatch, texts)):
        return True
    if _QUANTITY_NAMES.intersection(words):
        return False
    dialled = all(text.startswith("+") for text in texts) and any(map(_DIALLED.fullmatch, texts))
    return dialled or all(map(_LONG_CODE.fullmatch, texts)) or _are_versions(texts)


def _are_versions(texts: list[str]) -> bool:
    """Whether a final zero seems to count: in 3.10 beside 3.9, or in a run such as 3.10, 3.11."""
    parts = [found.groups() for found in map(_VERSION.fullmatch, texts) if found]
    minors = [minor for _, minor in parts]
    if not any(minor[1:] == "0" for minor in minors):
        return False
    if any(len(minor) == 1 for minor in minors):
        return True
    low, high = min(map(int, minors)), max(map(int, minors))
    one_major = len(parts) == len(texts) and len({major for major, _ in parts}) == 1
    return one_major and low >= 10 and high < 40 and high - low <= 2 * len(minors)
