"""Pieces of regular expressions for what pages write, which several layers look for."""

MAIN_SIGNS, MAIN_CODES = "$€£¥", "USD|EUR|GBP"
CURRENCY = (
    rf"(?:[{MAIN_SIGNS}＄￡￥₹₽₩₪₺₫฿₴₱¢円元원]"
    rf"|(?<![A-Za-z])(?:{MAIN_CODES}|CHF|Rp|kr|zł|Kč|руб)(?![A-Za-z]))"
)
MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\.?"

# These two go inside [].
BLANKS = r"\s\u00ad\u200b-\u200f\ufeff"  # white space, and characters of no width
SEPARATORS = r"\-–—:,/()\[\]|·•"
