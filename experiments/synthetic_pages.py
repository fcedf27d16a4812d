"""Generated pages of any size, for timing."""

import random
from collections.abc import Callable

WORDS = (
    "amber brisk cedar dune ember fjord grove heath inlet jade kelp loam marsh north opal".split()
)


def _words(rng: random.Random, fewest: int, most: int) -> str:
    return " ".join(rng.choices(WORDS, k=rng.randint(fewest, most))).capitalize()


def _row(rng: random.Random, n: int) -> str:
    return (
        f"<tr><td>{n}<td><a href='/item/{n}'>{_words(rng, 2, 4)}</a><td>{_words(rng, 1, 1)}"
        f"<td>{rng.randint(2000, 2026)}-0{rng.randint(1, 9)}-1{n % 10}<td>${rng.randint(1, 999)}.50"
    )


def _card(rng: random.Random, n: int) -> str:
    tags = "".join(f"<a class=tag href=/t/{w}>{w}</a> " for w in rng.sample(WORDS, n % 4))
    note = f"<p>{_words(rng, 5, 9)} <b>opal</b> {_words(rng, 3, 6).lower()}</p>" if n % 3 else ""
    return (
        f"<div class=card><h3><a href=/item/{n}>{_words(rng, 2, 4)}</a></h3>{note}"
        f"<span class=price>${rng.randint(1, 999)}.00</span><div>{tags}</div></div>"
    )


def _line(rng: random.Random, n: int) -> str:
    return f"<b>C{n}</b> - {_words(rng, 2, 5)}<br><i>{rng.randint(1, 9)} credits</i><br><br>"


def _small_list(rng: random.Random, n: int) -> str:
    items = (f"<li><b>{_words(rng, 2, 3)}</b> <i>${rng.randint(1, 99)}</i>" for _ in range(4))
    return f"<h2>Shelf {n}</h2><ul>{''.join(items)}</ul>"


def _fixed(rng: random.Random, n: int) -> str:
    return f"{n:<8}{_words(rng, 1, 3):24}{rng.randint(1, 9999):6}  {_words(rng, 1, 1)}\n"


def _repeat(make: Callable[[random.Random, int], str], count: int, seed: int) -> str:
    rng = random.Random(seed)
    return "".join(make(rng, n) for n in range(count))


def _wide(columns: int, seed: int) -> str:
    rng = random.Random(seed)
    head = "".join(f"<th>Day {n}" for n in range(columns))
    rows = ("".join(f"<td>{rng.randint(0, 999)}" for _ in range(columns)) for _ in range(20))
    return f"<table><tr>{head}<tr>{'<tr>'.join(rows)}</table>"


# Each takes a size and a seed. The size counts records, except for the wide table's cells.
LAYOUTS: dict[str, Callable[[int, int], str]] = {
    "table": lambda n, seed: (
        f"<table><tr><th>No<th>Item<th>Town<th>Day<th>Price{_repeat(_row, n, seed)}"
    ),
    "cards": lambda n, seed: f"<main>{_repeat(_card, n, seed)}</main>",
    "flat": lambda n, seed: f"<div>{_repeat(_line, n, seed)}</div>",
    "small lists": lambda n, seed: _repeat(_small_list, n // 4, seed),
    "fixed width": lambda n, seed: f"<pre>{_repeat(_fixed, n, seed)}</pre>",
    "deep": lambda n, seed: "<div>" * 400 + _repeat(_card, n, seed),
    "wide table": lambda n, seed: _wide(n // 20, seed),
}
