"""Made-up records for invented pages, and the ways in which pages dress their values."""

import re
from html import escape

_SYLLABLES = "ka lo mi ren sta vo dun pe ri sol an tor bel ni ush".split()
_SMALL = "and of the a for with in to by on".split()
_LEADS = {
    "price": ["From", "Now", "Only", "Save", "Price", "ab"],
    "date": ["Posted on", "Published", "Updated", "Filed", "on", "Added"],
    "author": ["By", "by", "Posted by", "Started by", "von", "por"],
    "location": ["in", "Made in", "at"],
    "code": ["Case No.", "Ref", "Item"],
}
# A labelled text stands between these marks, after the number of its field.
LABEL = re.compile("\x01(\\d+) (\\d+)\x02(.*?)\x03", re.DOTALL)


def words(rng, least, most):
    count = rng.randint(least, most)
    return " ".join("".join(rng.choices(_SYLLABLES, k=rng.randint(1, 3))) for _ in range(count))


def sentence(rng):
    own = [
        rng.choice(_SMALL) if rng.random() < 0.3 else words(rng, 1, 1)
        for _ in range(rng.randint(6, 16))
    ]
    return " ".join(word + "," * (rng.random() < 0.04) for word in own).strip(",").capitalize()


def makers(rng):
    """A function for each sort of field, in one page's own formats."""
    money = rng.choice(["${}.{}0", "{},{}0 €", "£{}.{}9"])
    day = rng.choice(["20{y}-0{m}-{d}", "{d} May 20{y}", "March {d}, 20{y}", "{d}.0{m}.20{y}"])
    states = [words(rng, 1, 2).capitalize() for _ in range(rng.choice([1, 2, 3]))]
    tags = [words(rng, 1, 1) for _ in range(8)]
    make = rng.choice(["", "", "", words(rng, 1, 1).title() + " "])
    clock = rng.choice(["{}:{}0 AM", "{}:{}0pm", "1{}:{}5"])
    at, dash = rng.choice([" ", ", ", " at "]), rng.choice([" - ", "-", " – ", " to "])

    def date():
        return day.format(y=rng.randint(10, 25), m=rng.randint(1, 9), d=rng.randint(10, 28))

    def time():
        return clock.format(rng.randint(1, 9), rng.randint(0, 5))

    def name():
        return words(rng, 2, 2).title()

    def place():
        return f"{words(rng, 1, 2).title()}, {rng.choice(['NY', 'TX', 'OH'])}"

    return {
        "title": lambda: make + words(rng, 2, 5).capitalize(),
        "price": lambda: money.format(rng.randint(1, 400), rng.randint(0, 9)),
        "date": date,
        "location": lambda: words(rng, 1, 1).title(),
        "author": name,
        "number": lambda: str(rng.randint(1, 999)),
        "code": lambda: f"{rng.choice(['AB', 'CS', 'MX'])} {rng.randint(100, 999)}",
        "rooms": lambda: f"{rng.randint(2, 9)} rooms",
        "floors": lambda: f"{rng.randint(2, 9)} floors",
        "area": lambda: f"{rng.randint(20, 300)} m²",
        "status": lambda: rng.choice(states),
        "tags": lambda: ", ".join(rng.sample(tags, rng.randint(1, 4))),
        "description": lambda: ". ".join(sentence(rng) for _ in range(rng.randint(1, 3))) + ".",
        "when": lambda: date() + at + time(),
        "hours": lambda: time() + dash + time(),
        "days": lambda: (
            f"May {rng.randint(1, 9)}{dash}{rng.randint(10, 28)}, 20{rng.randint(10, 25)}"
        ),
        "place": place,
        "year": lambda: str(rng.randint(1990, 2025)),
        "day": lambda: str(rng.randint(1, 28)),
        "month": lambda: rng.choice(["Jan", "Feb", "Mar"]),
        "ago": lambda: f"{rng.randint(2, 20)} {rng.choice(['hours', 'days'])} ago",
        "company": lambda: words(rng, 1, 3).title() + rng.choice(["", "", " Ltd", ", Inc."]),
        "category": lambda: rng.choice(tags).title(),
        "tag": lambda: rng.choice(tags),
        "authors": lambda: " and ".join(
            ", ".join(name() for _ in range(rng.randint(1, 4))).rsplit(", ", 1)
        ),
        "venue": lambda: (
            words(rng, 2, 6).title() + rng.choice(["", f", pp. {rng.randint(1, 50)}-60"])
        ),
        "comments": lambda: rng.choice(
            ["No comments", "1 comment", f"{rng.randint(2, 40)} comments"]
        ),
        "website": lambda: f"http://www.{words(rng, 1, 1)}.example/{words(rng, 1, 1)}",
        "email": lambda: f"{words(rng, 1, 1)}@mail.example",
        "phone": lambda: f"(555) {rng.randint(100, 999)}-{rng.randint(1000, 9999)}",
        "size": lambda: f"{rng.randint(1, 99)}k",
        "percent": lambda: f"{rng.randint(5, 99)}%",
        "rating": lambda: f"{rng.randint(1, 4)}.{rng.randint(0, 9)}",
        "feature": lambda: (
            rng.choice(["", "", f"{rng.randint(2, 64)} "]) + words(rng, 2, 6).capitalize()
        ),
        "address": lambda: "\n".join(
            [f"{rng.randint(1, 99)} {name()}", *[name()] * rng.randint(0, 1), place()]
        ),
    }


def made_up_records(rng):
    own = makers(rng)
    names = ["title", *rng.sample(list(own)[1:17], rng.choice([1, 1, 2, 2, 3, 4, 5]))]
    names.sort(key=lambda name: name == "description")
    chance = rng.choice([0, 0.3, 0.3, 0.9])
    optional = [name for name in names[1:] if rng.random() < chance]
    return [
        {name: "" if name in optional and rng.random() < 0.35 else own[name]() for name in names}
        for _ in range(rng.choice([3, 3, 4, 4, 5, 6, 6, 8, 12, 20]))
    ]


def labelled(text, record, column):
    return f"\x01{record} {column}\x02{escape(text)}\x03" if text else ""


def caption_for(rng, name):
    """A word that a page might put before this field with no colon, if there is one."""
    return rng.choice(next((own for sort, own in _LEADS.items() if sort in name), [""]))


def dress(rng, name, texts, inline):
    """A function that marks up the inside of one field's values, given how to label a text."""
    texts = [text for text in texts if text]
    length = sum(map(len, texts)) / len(texts)
    is_list = name in ("tags", "authors", "categories", "skills", "genres") and any(
        ", " in t for t in texts
    )
    if is_list and rng.random() < 0.8:
        item, between = rng.choice(
            [
                ("<a href=/t>{}</a>", ", "),
                ("<span class=tag>{}</span>", " "),
                ("<a href=/t>{}</a>", " "),
                ("<li>{}</li>", ""),
            ][: 4 - inline]
        )
        around = "<ul>{}</ul>" if "<li" in item else "{}"
        return lambda text, label: around.format(
            between.join(item.format(label(t)) for t in text.split(", "))
        )
    if all(re.match(r"[$£€]\d|[\d.,]+ ?[€%]$", text) for text in texts) and rng.random() < 0.4:
        sign = rng.choice(["<span class=currency>{}</span>", "<span>{}</span>", "<sup>{}</sup>"])
        number = rng.choice(["{}", "<span>{}</span>", "<b>{}</b>"])
        return lambda text, label: "".join(
            (number if part[0].isdigit() else sign).format(label(part))
            for part in re.findall(r"[\d.,]+|[^\d.,]+", text)
        )
    if length > 80 and not inline and rng.random() < 0.5:
        paragraph = rng.choice(["<p>{}</p>", "<p>{}</p>", "{}<br>", "{}<br><br>"])
        return lambda text, label: "".join(
            paragraph.format(label(p)) for p in re.split(r"(?<=[.!?]) ", text)[:6]
        )
    if length > 20 and name != "title" and not inline and rng.random() < 0.3:
        ways = rng.choice(
            [["{}<br>{}"], ["<p>{}</p><p>{}</p>"], ["{}<br>{}", "<p>{}</p><p>{}</p>"]]
        )
        return lambda text, label: rng.choice(ways).format(
            *(label(" ".join(own).capitalize()) for own in (text.split()[:2], text.split()[2:6]))
        )
    if length > 15 and (name == "title" or length > 60) and rng.random() < 0.25:
        mark = rng.choice(
            ["<b>{}</b>", "<em>{}</em>", "<span class=hl>{}</span>", "<strong>{}</strong>"]
        )
        return lambda text, label: " ".join(
            (mark if rng.random() < 0.12 else "{}").format(label(w)) for w in text.split()
        )
    if length < 60 and name in ("title", "name", "author", "location", "company"):
        share = rng.choice([0, 0, 1, 1, 0.6])
        return lambda text, label: (
            f"<a href=/{len(text)}>{label(text)}</a>" if rng.random() < share else label(text)
        )
    return lambda text, label: label(text)
