"""Small pieces of markup for panes. Text is escaped unless it is already Markup."""

from collections.abc import Iterable, Sequence
from math import isnan

from markupsafe import Markup

COLOURS = 12  # in pane.css
GREY, LIGHT_GREY = -1, -2  # for what is no field


def join(parts: Iterable[object], between: str = "") -> Markup:
    return Markup(between).join(map(_text, parts))


def paragraph(*parts: object, style: str = "plain") -> Markup:
    return Markup('<p class="clustex-{}">{}</p>').format(style, join(parts))


def faults(texts: Iterable[str]) -> Markup:
    return join(paragraph(text, style="fault") for text in texts)


def styled(text: object, style: str, tip: str = "") -> Markup:
    return Markup('<span title="{}" class="clustex-{}">{}</span>').format(tip, style, text)


def preformatted(text: str) -> Markup:
    return Markup("<pre>{}</pre>").format(text)


def bold(text: str) -> Markup:
    return Markup("<b>{}</b>").format(text)


def colour_class(colour: int) -> str:
    return f"clustex-c{colour if colour < 0 else colour % COLOURS}"


def ink(text: object, colour: int) -> Markup:
    """The text on a colour.

    >>> ink("<i>", 13)
    Markup('<span class="clustex-ink clustex-c1">&lt;i&gt;</span>')
    """
    return Markup('<span class="clustex-ink {}">{}</span>').format(colour_class(colour), text)


def meter(share: float) -> Markup:
    """A bar with its value, or a dash if that is undefined."""
    if isnan(share):
        return Markup('<span title="undefined: nothing was extracted">–</span>')
    bar = Markup('<span class="clustex-meter" style="--share:{0:.1%}">{0:.3f}</span>')
    return bar.format(share)


def button(
    text: object,
    action: str,
    key: object,
    colour: int | None = None,
    tip: str = "",
    repeats: bool = False,
) -> Markup:
    """A double click counts once, unless the button `repeats`."""
    classes = [] if colour is None else [colour_class(colour)]
    if repeats:
        classes.append("clustex-repeats")
    return Markup(
        '<button class="{}" data-action="{}" data-key="{}" title="{}">{}</button>'
    ).format(" ".join(classes), action, key, tip, text)


def entry(value: str | bool, action: str, key: object) -> Markup:
    """A text box or a tick box."""
    state = (
        Markup('type="checkbox"' + " checked" * value)
        if isinstance(value, bool)
        else Markup('type="text" value="{}"').format(value)
    )
    return Markup('<input {0} data-action="{1}" data-key="{2}" aria-label="{1} {2}">').format(
        state, action, key
    )


def form(action: str, caption: str, **hints: str) -> Markup:
    """Text boxes by name, sent together by their button or by Enter."""
    box = Markup('<input type="text" name="{}" placeholder="{}" autocomplete="off">')
    return Markup('<form data-action="{}" data-key="">{}<button>{}</button></form>').format(
        action, join(box.format(*hint) for hint in hints.items()), caption
    )


def row(*cells: object, action: str = "", key: object = "") -> Markup:
    """A table row. One with an action can be clicked and selected."""
    use = Markup(' data-action="{0}" data-key="{1}" data-place="{1}"').format(action, key)
    return Markup("<tr{}><td>{}</td></tr>").format(use if action else "", join(cells, "</td><td>"))


def grid(heads: Sequence[object], rows: Iterable[Markup]) -> Markup:
    return Markup('<table class="clustex-grid"><tr><th>{}</th></tr>{}</table>').format(
        join(heads, "</th><th>"), join(rows)
    )


def clip(text: str, length: int = 48) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _text(part: object) -> str:
    return part if isinstance(part, str) else str(part)
