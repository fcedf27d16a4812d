"""Invented sites with one record a page, each laid out in a different way, with their answers.

A site is a function from a random generator to (the page's main markup, its record).
"""

import random
from collections.abc import Callable

Record = dict[str, str]
Site = Callable[[random.Random], tuple[str, Record]]

SITES: dict[str, Site] = {}
_SYLLABLES = "ka lo mi ren sta vo dun pe ri sol an tor bel ni ush".split()


def site(function: Site) -> Site:
    SITES[function.__name__] = function
    return function


def pages(name: str, count: int = 20, seed: int = 0) -> tuple[list[str], list[Record]]:
    """A site's pages inside a menu and a footer, and their records."""
    rng = random.Random(f"{name} {seed}")
    made = [SITES[name](rng) for _ in range(count)]
    markup = []
    for main, record in made:
        active = rng.randrange(4)
        menu = "".join(
            f"<li{' class=active' * (place == active)}><a href='/{item}'>{item}</a></li>"
            for place, item in enumerate(["Home", "Browse", "About", "Help"])
        )
        markup.append(
            f"<html><head><title>{next(iter(record.values()))} | {name}</title></head><body>"
            f"<ul class={name}-menu>{menu}</ul>{main}"
            "<div class=foot><p>Phone: 555 0100</p><p>All rights reserved</p></div></body></html>"
        )
    return markup, [{key: text for key, text in record.items() if text} for _, record in made]


def words(rng: random.Random, least: int, most: int) -> str:
    count = rng.randint(least, most)
    return " ".join("".join(rng.choices(_SYLLABLES, k=rng.randint(1, 3))) for _ in range(count))


def name(rng: random.Random) -> str:
    return words(rng, 2, 3).title()


def prose(rng: random.Random) -> str:
    return " ".join(f"{words(rng, 5, 14).capitalize()}." for _ in range(rng.randint(1, 4)))


def price(rng: random.Random) -> str:
    return f"${rng.randint(5, 900)}.{rng.randint(0, 99):02}"


def maybe(rng: random.Random, text: str, chance: float = 0.6) -> str:
    return text if rng.random() < chance else ""


def wrap(pattern: str, *texts: str) -> str:
    """The pattern once for each text that is not empty."""
    return "".join(pattern.format(text) for text in texts if text)


def specification(rng: random.Random, pattern: str, record: Record, shuffle: bool = True) -> str:
    rows = {
        "Weight": f"{rng.randint(100, 999)} g",
        "Colour": maybe(rng, rng.choice(["Black", "Red", "Silver"]), 0.8),
        "Brand": "Norvik",
        "Material": maybe(rng, name(rng)),
        "Waterproof": maybe(rng, rng.choice(["Yes", "No"])),
        "Battery life": maybe(rng, f"{rng.randint(2, 40)} h", 0.2),
    }
    record |= rows
    shown = [row for row in rows.items() if row[1]]
    if shuffle:
        rng.shuffle(shown)
    return "".join(pattern.format(*row) for row in shown)


def related(rng: random.Random) -> str:
    card = "<div class=card><a href='/{0}'>{0}</a><p><b>Price:</b> {1}</p></div>"
    cards = "".join(card.format(name(rng), price(rng)) for _ in range(rng.randint(0, 5)))
    return wrap("<div class=related><h3>You may like</h3>{}</div>", cards)


@site
def shop(rng: random.Random) -> tuple[str, Record]:
    r = {"title": name(rng), "was": maybe(rng, price(rng), 0.3), "price": price(rng)}
    r["stock"] = rng.choice(["In stock", "Sold out"])
    paragraphs = [prose(rng) for _ in range(rng.randint(1, 4))]
    r["description"] = " ".join(paragraphs)
    rows = specification(rng, "<tr><th>{}</th><td>{}</td></tr>", r)
    return (
        f"<main class='product cat-{words(rng, 1, 1)}'>"
        f"{maybe(rng, '<span class=badge>Sale!</span>')}"
        f"<h1>{r['title']}</h1><p class=price>{wrap('<del>{}</del> ', r['was'])}"
        f"<span class={'special' if r['was'] else 'regular'}>{r['price']}</span></p>"
        f"<p class='stock {r['stock'][:2]}'>{r['stock']}</p><button>Add to cart</button>"
        f"<div class=description>{wrap('<p>{}</p>', *paragraphs)}</div>"
        f"<h2>Specification</h2><table>{rows}</table>{related(rng)}</main>"
    ), r


@site
def utility_classes(rng: random.Random) -> tuple[str, Record]:
    r = {"title": name(rng), "tagline": maybe(rng, words(rng, 4, 7)), "price": price(rng)}
    row = "<div class='flex py-2'><div class=w-1>{}</div><div class=w-1>{}</div></div>"
    return (
        f"<div class=mx-auto><div class=mt-4><div class=text-xl>{r['title']}</div>"
        f"{wrap('<div class=text-sm>{}</div>', r['tagline'])}"
        f"<div class=font-bold>{r['price']}</div>"
        f"</div><div class=mt-4>{specification(rng, row, r)}</div></div>"
    ), r


@site
def font_soup(rng: random.Random) -> tuple[str, Record]:
    r = {"title": name(rng), "street": f"{rng.randint(1, 999)} {name(rng)} St"}
    r["city"] = f"{name(rng)}, OR {rng.randint(10000, 99999)}"
    r["phone"] = maybe(rng, f"({rng.randint(200, 999)}) 555-{rng.randint(1000, 9999)}", 0.8)
    r["review"] = prose(rng) + " " + prose(rng)
    lines = wrap("{}<br>", r["street"], r["city"], r["phone"])
    return (
        "<table><tr><td><a href=a>Index</a><br><a href=b>Map</a><td><font face=arial>"
        f"<b><font size=4>{r['title']}</font></b><br>{lines}<br>"
        f"{specification(rng, '<b>{}:</b> {}<br>', r)}<p>{r['review']}</table>"
    ), r


@site
def film(rng: random.Random) -> tuple[str, Record]:
    title = maybe(rng, "Star Saga: ", 0.3) + name(rng)
    directors = [name(rng) for _ in range(rng.choice([1, 1, 2]))]
    genres = rng.sample(["Drama", "Comedy", "Crime", "War", "Music"], rng.randint(1, 3))
    r = {"title": title, "year": f"({rng.randint(1950, 2020)})", "director": " ".join(directors)}
    r |= {"genre": " ".join(genres), "rating": maybe(rng, rng.choice(["PG", "R", "G"]))}
    r["plot"] = prose(rng)
    block = "<div class=info><h5>{}:</h5><div class=info-content>{}</div></div>"
    cast = "".join(f"<tr><td>{name(rng)}<td>{name(rng)}" for _ in range(rng.randint(2, 9)))
    return (
        f"<div id=main><h2>{title} <span class=year>{r['year']}</span></h2>"
        + block.format(
            "Director" + "s" * (len(directors) - 1), wrap("<a href=p>{}</a><br>", *directors)
        )
        + block.format("Genre", " | ".join(f"<a href=g>{genre}</a>" for genre in genres))
        + block.format("Plot", f"{r['plot']} <a class=more href=m>more</a>")
        + wrap(block.format("Certificate", "{}"), r["rating"])
        + f"<h3>Cast</h3><table class=cast>{cast}</table></div>"
    ), r


@site
def job(rng: random.Random) -> tuple[str, Record]:
    r = {"title": name(rng), "company": rng.choice(["Acme", "Acme", "Borealis", name(rng)])}
    r |= {"place": name(rng), "salary": maybe(rng, f"£{rng.randint(20, 90)},000 a year")}
    r["date"] = f"{rng.randint(1, 28)} May 2021"
    body, texts = "", []
    for _ in range(rng.randint(2, 7)):
        pattern = rng.choice(["<p>{}</p>"] * 3 + ["<ul><li>{}</li></ul>", "<p><b>{}</b></p>"])
        texts.append(prose(rng))
        body += pattern.format(texts[-1])
    r["description"] = " ".join(texts)
    facts = wrap("<li>{}</li>", r["place"], r["salary"], r["date"])
    return (
        f"<article><h1>{r['title']}</h1><h2>{r['company']}</h2><ul>{facts}</ul>"
        f"<h2>About the role</h2><div>{body}</div>"
        "<h2>How to apply</h2><p>Write to us.</p></article>"
    ), r


@site
def flat_sections(rng: random.Random) -> tuple[str, Record]:
    r = {"title": name(rng), "latin": words(rng, 2, 2)}
    body = ""
    for heading, chance in [("Habitat", 1), ("Diet", 0.6), ("Song", 0.5), ("Nesting", 0.7)]:
        paragraphs = [prose(rng) for _ in range(rng.randint(1, 3))] * (rng.random() < chance)
        r[heading] = " ".join(paragraphs)
        body += wrap(f"<h2>{heading}</h2>{{}}", wrap("<p>{}</p>", *paragraphs))
    return f"<h1>{r['title']}</h1><p><i>{r['latin']}</i></p>{body}", r


@site
def sectioned_table(rng: random.Random) -> tuple[str, Record]:
    r = {"title": name(rng)}
    rows = ""
    for section in ["Lens", "Flash", "Battery"]:
        if rng.random() < 0.75:
            rows += f"<tr><td colspan=2 class=group>{section}</td></tr>"
            for caption in ["Type", f"{section} size", "Weight"]:
                r[f"{section} {caption}"] = value = maybe(rng, words(rng, 1, 2), 0.8)
                rows += wrap(f"<tr><td>{caption}</td><td>{{}}</td></tr>", value)
    return f"<div><h1>{r['title']}</h1><table>{rows}</table></div>", r


@site
def paper(rng: random.Random) -> tuple[str, Record]:
    authors = [name(rng) for _ in range(rng.randint(1, 5))]
    parts = [words(rng, 2, 5).title(), maybe(rng, words(rng, 1, 2), 0.3), words(rng, 1, 3)]
    r = {"title": " ".join(filter(None, parts)), "authors": " ".join(authors)}
    r |= {"date": f"2020-0{rng.randint(1, 9)}-1{rng.randint(0, 9)}", "abstract": prose(rng) * 2}
    links = [f"<a href='/{author}'>{author}</a>" for author in authors]
    byline = " and ".join(filter(None, [", ".join(links[:-1]), links[-1]]))
    return (
        f"<section><h2>{parts[0]} {wrap('<i>{}</i>', parts[1])} {parts[2]}</h2>"
        f"<p>By {byline}</p><p>{r['date']}</p><p>{r['abstract']}</p>"
        f"<dl>{specification(rng, '<dt>{}</dt><dd>{}</dd>', r)}</dl></section>"
    ), r


@site
def house(rng: random.Random) -> tuple[str, Record]:
    r = {"address": f"{rng.randint(1, 99)} {name(rng)} Road", "price": price(rng)}
    r |= {
        "beds": maybe(rng, f"{rng.randint(1, 6)} beds", 0.8),
        "baths": f"{rng.randint(1, 3)} baths",
    }
    r["area"] = maybe(rng, f"{rng.randint(40, 300)} m²")
    extras = rng.sample(
        ["Garden", "Garage", "Pool", "Lift", "Cellar", "Balcony"], rng.randint(1, 5)
    )
    r |= {"extras": " ".join(extras), "agent": name(rng)}
    return (
        f"<div>{maybe(rng, '<div><p>Open day this weekend</p></div>', 0.3)}"
        f"<div><h1>{r['address']}</h1><strong>{r['price']}</strong></div>"
        f"<div>{wrap('<span>{}</span> ', r['beds'], r['baths'], r['area'])}</div>"
        f"<div><h3>Features</h3><ul>{wrap('<li>{}</li>', *extras)}</ul></div>"
        f"<div><h3>Agent</h3><p>{r['agent']}</p></div></div>"
    ), r


@site
def inline_captions(rng: random.Random) -> tuple[str, Record]:
    r = {"title": name(rng), "price": price(rng)}
    reviews = "".join(
        f"<div class=review><p>Name: {name(rng)}</p><p>Colour: {name(rng)}</p><p>{prose(rng)}</div>"
        for _ in range(rng.randint(0, 4))
    )
    return (
        f"<div class=item><h1>{r['title']}</h1><p><b>Price:</b> {r['price']}</p>"
        f"<ul>{specification(rng, '<li>{}：{}</li>', r)}</ul></div>{reviews}{related(rng)}"
    ), r


@site
def player(rng: random.Random) -> tuple[str, Record]:
    r = {"name": name(rng), "team": rng.choice(["Owls", "Foxes", "Bears"])}
    r |= {"Height": f"6-{rng.randint(0, 11)}", "Born": name(rng), "College": maybe(rng, name(rng))}
    r |= {"Games": str(rng.randint(1, 82)), "Points": f"{rng.random() * 30:.1f}"}
    facts = "".join(
        wrap(f"<li><span>{key}</span>{{}}</li>", r[key]) for key in ["Height", "College", "Born"]
    )
    return (
        f"<div class=bio><h1>Hoops</h1><h2>{r['name']}</h2><a href=t>{r['team']}</a>"
        f"<ul>{facts}</ul>"
        f"<table><tr><th>Games<th>Points<tr><td>{r['Games']}<td>{r['Points']}</table></div>"
    ), r


@site
def content_system(rng: random.Random) -> tuple[str, Record]:
    r = {"title": name(rng)}
    fields = ""
    for key in ["venue", "speaker", "host", "room"]:
        r[key] = maybe(rng, name(rng))
        inner = "<div class=field-items><div class='field-item even'>{}</div></div>"
        fields += wrap(f"<div class='field field-name-{key} field-type-text'>{inner}</div>", r[key])
    number = rng.randint(1, 99)
    return f"<div id=node-{number} class=node><h1>{r['title']}</h1>{fields}</div>", r


@site
def wide_form(rng: random.Random) -> tuple[str, Record]:
    r = {"name": name(rng)}
    cells = specification(rng, "<td class=k>{}</td><td>:</td><td>{}</td>|", r).split("|")
    rows = "".join(f"<tr>{''.join(cells[i : i + 2])}</tr>" for i in range(0, len(cells), 2))
    heading = f"<span id=ctl00_Main_lblName>{r['name']}</span>"
    return f"<table><tr><td>{heading}<tr><td><table>{rows}</table></table>", r


@site
def question(rng: random.Random) -> tuple[str, Record]:
    def post(kind: str, text: str, user: str, votes: str) -> str:
        return (
            f"<div class='post {kind}'><div class=votes>{votes}</div><div class=body><p>{text}</p>"
            f"</div><div class=user><a href=u>{user}</a></div></div>"
        )

    tags = [words(rng, 1, 1) for _ in range(rng.randint(1, 4))]
    r = {"title": name(rng) + "?", "text": prose(rng), "user": name(rng)}
    r |= {"votes": str(rng.randint(0, 99)), "tags": " ".join(tags)}
    answers = [post("", prose(rng), name(rng), "1") for _ in range(rng.randint(0, 4))]
    return (
        f"<h1>{r['title']}</h1>{post('', r['text'], r['user'], r['votes'])}{''.join(answers)}"
        f"<div>{wrap('<span class=tag>{}</span>', *tags)}</div>"
    ), r


@site
def two_layouts(rng: random.Random) -> tuple[str, Record]:
    r = {"title": name(rng), "author": name(rng), "price": price(rng), "blurb": prose(rng)}
    core = (
        f"<h1 class=name>{r['title']}</h1><span class=by>by <a href=a>{r['author']}</a></span>"
        f"<div class=cost>{r['price']}</div>"
    )
    if rng.random() < 0.3:
        core = f"<div class=promoted><p>Editor's pick</p><div>{core}</div></div>"
    return f"<div id=page>{core}<div class=blurb>{r['blurb']}</div></div>", r


@site
def layout_rows(rng: random.Random) -> tuple[str, Record]:
    r = {"name": name(rng), "motto": maybe(rng, words(rng, 4, 8), 0.4)}
    r |= {"place": f"{name(rng)}, TX", "phone": f"555-{rng.randint(1000, 9999)}"}
    r |= {"site": maybe(rng, f"www.{words(rng, 1, 1)}.edu"), "about": prose(rng) * 2}
    cells = [wrap("<b>{}</b>", r["name"]), wrap("<i>{}</i>", r["motto"]), r["place"], r["phone"]]
    cells += [wrap("<a href=w>{}</a>", r["site"]), r["about"]]
    return f"<table><tr><td><table>{wrap('<tr><td>{}</td></tr>', *cells)}</table></table>", r


@site
def rival_captions(rng: random.Random) -> tuple[str, Record]:
    r = {"title": name(rng), "list": maybe(rng, price(rng)), "price": price(rng)}
    r["sku"] = f"KX{rng.randint(1000, 9999)}"
    r["maker"] = rng.choice(["Norvik", "Altra", "Pell"])
    dollars, cents = r["price"][1:].split(".")
    return (
        f"<div><p class=crumbs><a href=h>Home</a> &gt; <a href=m>{r['maker']}</a> &gt; {r['title']}"
        f"</p><h1>{r['title']}</h1><p>Item #: {r['sku']} | Made by: <a href=m>{r['maker']}</a></p>"
        f"{wrap('<div>List Price: <s>{}</s></div>', r['list'])}<div><label>Our Price</label> "
        f"<span><sup>$</sup>{dollars}<sup>.{cents}</sup></span></div></div>"
    ), r


@site
def news(rng: random.Random) -> tuple[str, Record]:
    r = {"title": words(rng, 4, 9).capitalize(), "lead": maybe(rng, prose(rng))}
    r |= {"author": maybe(rng, name(rng), 0.8), "date": f"March {rng.randint(1, 28)}, 2019"}
    body, texts = "", []
    for _ in range(rng.randint(3, 14)):
        tag = rng.choice(["p"] * 6 + ["h2", "blockquote", "p class=note"])
        texts.append(words(rng, 2, 4) if tag == "h2" else prose(rng))
        body += f"<{tag}>{texts[-1]}</{tag.split()[0]}>"
    r["body"] = " ".join(texts)
    return (
        f"<article><header><h1>{r['title']}</h1>{wrap('<p>{}</p>', r['lead'])}<div>"
        f"{wrap('<a rel=author href=a>{}</a> · ', r['author'])}"
        f"<time>{r['date']}</time></div></header>"
        f"<div class=entry>{body}</div></article>"
    ), r


@site
def vacancy(rng: random.Random) -> tuple[str, Record]:
    r = {"title": name(rng), "Company": name(rng), "Location": name(rng)}
    r["Pay"] = maybe(rng, price(rng))
    rows = "".join(wrap(f"<dt>{key}:</dt><dd>{{}}</dd>", r[key]) for key in list(r)[1:])
    blocks = [prose(rng)]
    for heading in ["Duties:", "Skills:", "Benefits:", f"{name(rng)}:"]:
        blocks += [heading, prose(rng)] * (rng.random() < 0.2)
    r["description"] = " ".join(blocks)
    body = "<br><br>".join(f"<b>{text}</b>" if text[-1] == ":" else text for text in blocks)
    return f"<div><h1>{r['title']}</h1><dl>{rows}</dl><div id=description>{body}</div></div>", r


@site
def value_first(rng: random.Random) -> tuple[str, Record]:
    r = {"title": name(rng)}
    tiles = ""
    for key in ["Stars", "Forks", "Issues", "Releases"]:
        r[key] = maybe(rng, str(rng.randint(1, 999)), 0.75)
        tiles += wrap(
            f"<div class=tile><div class=n>{{}}</div><div class=l>{key}</div></div>", r[key]
        )
    return f"<main><h1>{r['title']}</h1><div class=tiles>{tiles}</div></main>", r


@site
def icons(rng: random.Random) -> tuple[str, Record]:
    r = {"title": name(rng)}
    rows = ""
    for key in ["pin", "user", "briefcase"]:
        r[key] = maybe(rng, name(rng), 0.7)
        rows += wrap(f"<li><i class='icon icon-{key}'></i> {{}}</li>", r[key])
    return f"<div><h1>{r['title']}</h1><ul>{rows}</ul></div>", r


@site
def data_attributes(rng: random.Random) -> tuple[str, Record]:
    r = {"title": name(rng)}
    rows = ""
    for key in ["seller", "town", "series"]:
        r[key] = maybe(rng, name(rng), 0.7)
        rows += wrap(f"<div class=css-a7k data-testid={key}>{{}}</div>", r[key])
    return f"<div id=root><h1>{r['title']}</h1><div>{rows}</div></div>", r


@site
def infobox(rng: random.Random) -> tuple[str, Record]:
    r = {"title": name(rng), "intro": prose(rng) * 2}
    rows = specification(rng, "<tr><th><a href=w>{}</a></th><td>{}</td></tr>", r, shuffle=False)
    sections = "".join(f"<h2>{name(rng)}</h2><p>{prose(rng)}</p>" for _ in range(rng.randint(1, 6)))
    return (
        f"<h1>{r['title']}</h1><div class=text><table class=infobox><tr><th colspan=2>{r['title']}"
        f"</th></tr>{rows}</table><p class=intro>{r['intro']}</p>{sections}</div>"
    ), r


@site
def car(rng: random.Random) -> tuple[str, Record]:
    r = {"model": f"2010 {name(rng)}", "price": price(rng), "engine": f"{rng.randint(2, 5)}.0L V6"}
    r["economy"] = f"{rng.randint(15, 25)} city / {rng.randint(26, 40)} hwy"
    advert = maybe(rng, f"<div><div><a href=x>{name(rng)}</a></div><div>{prose(rng)}</div></div>")
    return (
        f"<div>{advert}<div><div><h2>{r['model']}</h2></div>"
        f"<div>Starting at <b>{r['price']}</b></div>"
        f"</div>{advert}<div><div><strong>Engine</strong><br>{r['engine']}<br><br><strong>Fuel"
        f"</strong><br>{r['economy']}</div></div></div>"
    ), r
