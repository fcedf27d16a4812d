"""Generated catalogues to fit on, beside the public sets.

The public sets are large, and nearly all are of electronics. These add what they lack: a handful
of offers, products with no code, packs and amounts, bundles, bar codes and other languages. All
brands, lines and codes are invented; the everyday words around them were written by a model.
"""

import random
import string

import pandas as pd

KINDS = ("devices", "configured", "goods", "works")
EVERYDAY = {
    "colours": "Black,White,Silver,Red,Blue,Grey,Gray,Green,Pink,Gold,Purple,Orange,Navy,Yellow",
    "editions": "Pro,Pro,Plus,Plus,Mark II,Max,Mini,Lite,"
    "Ultra,XL,Mark II,Mark III,II,2,3,SE,Air,Sport,Junior,Zero,Diet",
    "openers": "New,Buy,Genuine,Used,Refurbished,Brand New,Sale,Official,Cheap,The",
    "remarks": "free shipping,free delivery,in stock,new,used,refurbished,boxed,open box,"
    "best price,great condition,with warranty,sale,special offer,genuine,fast dispatch,UK,"
    "unlocked,body only,body,kit,bundle,excellent,sealed,online,2 year warranty,for sale",
    "joiners": "with,with,+,+,w/,and,incl.,including,&",
    "extras": "case,bag,charger,strap,cable,stand,battery,cleaning kit,accessory kit,cover,lens",
    "cards": "memory card,SD card,card,accessory kit,SDHC card bundle",
    "packs": "{} Pack,{}-Pack,Pack of {},{} pk,{} Count,{} pcs,x{},Box of {},{} Pieces",
    "containers": "jar,bottle,tin,box,can,bag,tub,pouch,carton,value,fresh",
    "formats": "Paperback,Hardcover,Hardback,Book,DVD,CD,Softcover,A Novel",
    "volumes": "Volume,Vol.,Book,Part,Season",
    "small": "of,the,and,in,of the,and the,to,a,for,on",
    "by": "by",
}


class Catalogue:
    """One random set of products, shops and ways of writing titles."""

    def __init__(self, kind: str, seed: int) -> None:
        self.kind, self.rng = kind, random.Random(f"{kind} {seed}")
        rng = self.rng
        self.words = {role: words.split(",") for role, words in EVERYDAY.items()}
        if rng.random() < 0.15:  # another language
            for role in self.words.keys() - {"packs"}:
                words = random.Random(f"{role} {seed}")
                self.words[role] = [self.word(words) for _ in self.words[role]]
        self.size = rng.choice([2, 3, 4, 5, 6, 8, 8, 10, 12, 20, 40])
        if seed % 6 == 0:
            self.size = rng.choice([30, 60, 100, 200])
        self.market = rng.random() < 0.4  # whether a site may list a product many times
        self.brands = [
            self.phrase(1, 1, 2) for _ in range(1 + rng.randrange(2 + int(self.size**0.4)))
        ]
        self.types = [
            self.phrase(1, 2, 2, 3) for _ in range(rng.choice([1, 1, 2, 2 + self.size // 4]))
        ]
        self.common = [self.word() for _ in range(10 + self.size // 2)]
        self.units = rng.sample(["MP", "W", "Hz", "mm", "cm", "V", "x", '"', "kg", "GHz", "p"], 3)
        # Measures take a few usual values, and a kit's options recur on many products.
        self.measures = {
            unit: [self.measure(unit) for _ in range(rng.choice([2, 4, 12]))] for unit in self.units
        }
        self.options = [self.option() for _ in range(rng.choice([2, 5, 10]))]
        self.optional = rng.choice([0, 0, 0.2, 0.6])
        self.numbered = rng.choice([0, 0.1, 0.3, 0.7])
        self.synonyms = rng.random() < 0.4
        self.glossed = rng.choice([0, 0.2, 0.4])
        self.editions = rng.sample(self.words["editions"], rng.choice([2, 4, 12]))
        self.recoded = rng.choice([0, 0.15, 0.6])
        self.tabled = self.kind == "configured" and rng.random() < 0.3  # only tables give versions
        self.sized = rng.choice([0, 0, 0.2, 0.9])
        self.uncoded = rng.choice([0, 0.1, 0.3]) if self.size >= 30 else 0
        self.lines = [self.phrase(1, 1, 2) for _ in range(2 + self.size // rng.choice([1, 4, 20]))]
        self.orders = rng.choice([[1, 0, 0], [6, 2, 1], [6, 2, 1], [1, 4, 0]])
        self.shops = [
            self.shop()
            for _ in range(
                rng.choice([2, 3, 3, 4, 6, 10] if self.size < 30 else [2, 2, 3, 6, 15, 40])
            )
        ]
        self.tables = rng.choice([0, 0, 0, 0.5, 0.9])

    def word(self, rng=None) -> str:
        rng = rng or self.rng
        syllables = (
            rng.choice("bcdfghklmnprstvwz") + rng.choice("aeiou") + rng.choice(["", "", *"nrls"])
            for _ in range(rng.choice([2, 2, 2, 3]))
        )
        return "".join(syllables).title()

    def measure(self, unit: str) -> float:
        rng = self.rng
        return rng.choice([rng.randint(2, 60), rng.randint(20, 200) / 10, 60 * rng.randint(1, 20)])

    def option(self) -> str:
        rng = self.rng
        size = rng.choice(
            [
                f"{rng.randint(10, 70)}-{rng.randrange(55, 300, 5)}mm",
                f"{2 ** rng.randint(2, 7)}GB",
                f"{rng.randint(1, 9)}m",
                "",
            ]
        )
        before, after = (self.maybe(0.5, self.capitals(2, 3)) for _ in range(2))
        return f"{before} {size} {after} {self.any('extras')}"

    def phrase(self, *lengths: int) -> str:
        return " ".join(self.word() for _ in range(self.rng.choice(lengths)))

    def capitals(self, *lengths: int) -> str:
        return "".join(self.rng.choices(string.ascii_uppercase, k=self.rng.choice(lengths)))

    def any(self, role: str) -> str:
        return self.rng.choice(self.words[role])

    def maybe(self, chance: float, text: str) -> str:
        return text if self.rng.random() < chance else ""

    def shop(self) -> dict:
        rng, name = self.rng, self.word()
        return {
            "name": name,
            "tail": self.maybe(
                0.6 if self.market else 0.25,
                rng.choice([" | ", " - "]) + name + self.maybe(0.4, " " + self.phrase(1, 3, 6)),
            ),
            "order": rng.choices(["first", "last", "middle"], self.orders)[0],
            "space": rng.choice(["", " "]),
            "mark": rng.choice([" {}", " {}", ", {}", " - {}", " ({})"]),
            "talk": rng.choice([0.1, 0.3, 0.5, 0.8, 0.95]),
            "popularity": rng.paretovariate(0.8),
            "pack": self.any("packs"),
            "kind": self.phrase(1, 1, 2),
            "suffixes": rng.choice([0, 0, 0.1, 0.6]),
            "stock": rng.random() < 0.12,
            "uncoded": self.uncoded * rng.choice([0, 0.3, 1, 2]),
            "remarks": [self.phrase(1, 1, 2) for _ in range(rng.choice([1, 3, 8]))],
        }

    def products(self) -> list[dict]:
        """Families of products that differ in one thing."""
        found: dict[tuple, dict] = {}
        while len(found) < self.size:
            product = getattr(self, self.kind)(None)
            for _ in range(self.rng.choice([1, 2, 2, 3, 4])):
                found.setdefault(
                    product["key"],
                    product | {"ean": self.bar_code(), "price": self.rng.uniform(20, 60)},
                )
                product = getattr(self, self.kind)(dict(product))
        products = list(found.values())
        return [p | {"rival": products[at - 1]} for at, p in enumerate(products)]

    def bar_code(self) -> str:
        digits = [self.rng.randint(1, 9) for _ in range(12)]
        return "".join(map(str, [*digits, -(sum(digits[::2]) + 3 * sum(digits[1::2])) % 10]))

    def devices(self, p: dict | None) -> dict:
        rng = self.rng
        if p is None:
            p = {
                "brand": rng.choice(self.brands),
                "line": self.maybe(0.7, rng.choice(self.lines)),
                "series": self.capitals(0, 1, 1, 2, 3, 3),
                "digits": rng.choice([1, 2, 2, 3, 3, 4, 4]),
                "suffix": self.maybe(
                    0.3,
                    self.capitals(1, 1, 2, 3)
                    + self.maybe(0.3, f"{rng.randrange(40)}{self.capitals(1)}"),
                ),
                "edition": "",
                "gaps": rng.choice([[1, 0, 0], [6, 2, 1], [2, 6, 1], [0, 3, 1], [0, 0, 1]]),
                "gloss": self.phrase(1, 2, 2, 3),
                "sized": self.maybe(self.sized, self.capitals(0, 2) + " "),
                "type": rng.choice(self.types),
                "specs": [(rng.choice(self.measures[u]), u) for u in self.units],
                "amount": None,
            }
            change = "number"
        else:
            change = rng.choices(["number", "suffix", "edition", "brand"], [4, 2, 4, 0.3])[0]
        if change == "number":
            p["number"] = rng.randrange(10 ** (p["digits"] - 1), 10 ** p["digits"])
            p["specs"] = [
                (rng.choice([n, n, rng.choice(self.measures[u])]), u) for n, u in p["specs"]
            ]
        elif change == "suffix":
            p["suffix"] = p["suffix"][:-1] + self.capitals(1)
        elif change == "edition":
            p["edition"] = "" if p["edition"] and rng.random() < 0.5 else rng.choice(self.editions)
        else:
            p["brand"], p["line"] = self.phrase(1), ""
        p["parts"] = [
            rng.choice(
                [
                    f"{self.capitals(0, 1, 2)}{rng.randrange(1000, 99999)}{self.capitals(1, 2)}",
                    self.bar_code(),
                ]
            )
            for _ in range(rng.choice([1, 1, 3]))
        ]
        return p | {
            "key": tuple(p[k] for k in ("brand", "series", "number", "suffix", "edition", "amount"))
        }

    def configured(self, p: dict | None) -> dict:
        """Devices that come in several capacities or with several processors."""
        rng = self.rng
        if p is None or rng.random() < 0.5:
            unit = p["unit"] if p else rng.choice(["GB", "GB", "GB", "L", '"', "chip", "chip"])
            p = self.devices(p) | {"unit": unit}
            if p["amount"]:
                return p
        if p["unit"] == "chip":
            p["amount"] = (f"{self.common[0]} {rng.randrange(2000, 5000, 10)}", rng.choice("MU"))
        else:
            p["amount"] = (rng.choice([16, 32, 64, 128, 256]), p["unit"])
        return p | {"key": (*p["key"][:-1], p["amount"])}

    def goods(self, p: dict | None) -> dict:
        rng = self.rng
        if p is None:
            p = {
                "brand": self.maybe(0.9, rng.choice(self.brands)),
                "variety": self.maybe(0.7, rng.choice(self.common)),
                "type": rng.choice([*self.types, self.phrase(1, 2)]),
                "unit": rng.choice(
                    ["g", "g", "ml", "m", "oz", "pack", "pack", "£", "$", "€", "", "", self.word()]
                ),
                "count": 1,
                "gloss": self.phrase(1, 2, 3),
                "code": self.maybe(0.15, rng.choice(["AA", "A4", "330ml", "500mg", "E27", "2in1"])),
            }
            change = "amount"
        else:
            change = rng.choices(["amount", "variety", "type", "brand", "count"], [5, 4, 2, 1, 2])[
                0
            ]
        if change == "amount" and p["unit"]:
            sizes = (
                [200, 250, 400, 500, 750, 1000, 1500, 2000]
                if p["unit"] in ("g", "ml")
                else [4, 6, 8, 10, 12, 15, 20, 24, 25, 32, 48, 50, 100]
            )
            p["amount"] = rng.choice(sizes)
        elif change == "count" and p["unit"] in ("g", "ml"):
            p["count"] = rng.choice([2, 4, 6, 12, 24])
        elif change == "type":
            p["type"] = " ".join([*p["type"].split()[:-1], self.word()])
        elif change == "brand" and p["brand"]:
            p["brand"] = rng.choice(self.brands)
        else:
            p["variety"] = " ".join(rng.sample(self.common, rng.choice([1, 1, 2])))
        return p | {"key": tuple(p.get(k) for k in ("brand", "variety", "type", "amount", "count"))}

    def works(self, p: dict | None) -> dict:
        rng = self.rng

        def name() -> str:
            words = [
                rng.choice([self.word(), rng.choice(self.common)])
                for _ in range(rng.choice([1, 1, 2, 2, 3]))
            ]
            return words[0] + "".join(
                f" {self.maybe(0.4, self.any('small'))} {w}" for w in words[1:]
            )

        if p is None:
            series = self.maybe(0.5, name() + rng.choice([":", " -", "", " " + self.any("small")]))
            p = {"author": [self.word(), self.word()], "series": series, "name": name()}
            p["volume"] = self.maybe(0.2, "1")
        elif p["volume"]:
            p["volume"] = str(rng.randint(2, 35))
        elif not p["series"] and rng.random() < 0.3:
            p["name"] += " " + self.word()
        else:
            p["name"] = name()
        return p | {"key": (p["series"], p["name"], p["volume"])}

    def device_title(self, p: dict, shop: dict) -> tuple[list[str], list[str]]:
        rng, talk = self.rng, shop["talk"]
        gap = rng.choices(["", "-", " "], p["gaps"])[0]
        code = f"{p['series']}{gap if p['series'] else ''}{p['number']}{p['suffix']}"
        if p["sized"]:  # a size opens the code, as often for screens and ovens
            code = f"{p['sized'].strip()}{int(p['specs'][0][0])}{code}"
        if len(code) > 5:
            code = (
                code.lstrip(string.ascii_uppercase + "- ")
                if p["sized"] and rng.random() < 0.1
                else code
            )
            code += self.maybe(
                shop["suffixes"], rng.choice(["", "/", "-"]) + self.capitals(2, 3, 4)
            )
        line = self.maybe(0.7 if p["series"] or len(code) > 2 else 1, p["line"])
        model = f"{line} {code} {p['edition']}"
        if rng.random() < shop["uncoded"]:
            model = p["line"]
        brand = self.maybe(0.92, p["brand"])
        specs = [
            self.maybe(talk**0.5, f"{n}{shop['space'] * (len(unit) > 1)}{unit}")
            for n, unit in p["specs"]
        ]
        kind = " ".join(self.maybe(0.4 + talk / 2, word) for word in p["type"].split())
        if self.synonyms:  # each shop has its own words for the kind of thing
            kind = self.maybe(0.6, kind) + " " + self.maybe(0.8, shop["kind"])
        kind = f"{self.maybe(self.glossed, p['gloss'])} {kind}"
        amount = (
            "{}{}{}".format(p["amount"][0], shop["space"] * (p["unit"] != "chip"), p["amount"][1])
            if p["amount"] and not self.tabled
            else ""
        )
        about = [amount, *specs, kind] if rng.random() < 0.6 else [kind, *specs, amount]
        orders = {
            "first": [brand, model, *about],
            "last": [brand, *about, model],
            "middle": [*about, brand, model],
        }
        extra = rng.choice(
            [
                self.any("extras"),
                f"{rng.choice([18, 55])}-{rng.choice([105, 135, 200])}mm {self.any('extras')}",
                f"{rng.choice([4, 8, 16, 32, 64])}GB {self.any('cards')}",
                f"{rng.choice([4, 8, 16, 32, 64])}GB {self.any('cards')}",
            ]
        )
        return orders[shop["order"]], [
            self.maybe(0.4, self.any("colours")),
            self.maybe(
                self.optional, f"{self.maybe(0.85, self.any('joiners'))} {rng.choice(self.options)}"
            ),
            self.maybe(talk * self.numbered, rng.choice(p["parts"])),
            self.maybe(talk / 2, f"{self.any('joiners')} {extra}"),
            self.maybe(talk / 2, " ".join(rng.sample(self.common, rng.randint(1, 3)))),
        ]

    def goods_title(self, p: dict, shop: dict) -> tuple[list[str], list[str]]:
        unit, amount = p["unit"], p.get("amount")
        if not unit:
            size = ""
        elif unit == "pack":
            size = shop["pack"].format(amount)
        elif unit in "£$€":
            size = f"{unit}{amount}"
        elif amount >= 1000 and self.rng.random() < 0.7:
            size = f"{amount / 1000:g}{shop['space']}{'kg' if unit == 'g' else 'L'}"
        else:
            size = f"{amount}{' ' if len(unit) > 2 else shop['space']}{unit}"
        if p["count"] > 1:
            size = f"{p['count']} x {size}"
        name = [p["variety"], p["code"], p["type"]]
        if self.rng.random() < 0.2:
            name.reverse()
        brand, gloss = self.maybe(0.95, p["brand"]), self.maybe(shop["talk"] / 4, p["gloss"])
        orders = {
            "first": [brand, *name, gloss, shop["mark"].format(size) if size else ""],
            "last": [brand, size, *name, gloss],
            "middle": [size, *name, gloss, brand],
        }
        return orders[shop["order"]], [self.maybe(shop["talk"] / 3, self.any("containers"))]

    def work_title(self, p: dict, shop: dict) -> tuple[list[str], list[str]]:
        given, family = p["author"]
        volume = f"{self.any('volumes')} {p['volume']}" if p["volume"] else ""
        name = f"{p['series']} {p['name']} {volume}"
        credit = self.rng.choice(
            [f"{self.any('by')} {given} {family}", f"- {family}, {given}", f"- {given} {family}"]
        )
        words = (
            [f"{given} {family} -", name]
            if shop["order"] == "middle"
            else [name, self.maybe(0.2 + shop["talk"], credit)]
        )
        return words, [self.maybe(shop["talk"], self.any("formats"))]

    def offer(self, p: dict, shop: dict) -> tuple[str, dict]:
        rng = self.rng
        write = {"goods": self.goods_title, "works": self.work_title}.get(
            self.kind, self.device_title
        )
        words, remarks = write(p, shop)
        remarks.append(self.maybe(shop["talk"] / 2, self.any("remarks")))
        if self.market and "number" in p:  # a seller names a rival too
            rival = p["rival"]
            remarks.append(self.maybe(0.03, f"{rival['series']}{rival['number']}{rival['suffix']}"))
        if self.market:  # private sellers add words of their own
            remarks += [
                self.maybe(0.3 if self.kind in KINDS[:2] else 0.03, self.phrase(1, 2, 4)),
                self.maybe(0.3, self.any("remarks")),
                self.maybe(0.08, str(rng.randrange(10, 30000))),
            ]
        if self.size >= 30:
            remarks.append(self.maybe(shop["talk"] / 2, rng.choice(shop["remarks"])))
        if shop["stock"]:
            remarks.append(str(rng.randrange(10**4, 10**7)))
        title = " ".join([self.maybe(shop["talk"] / 5, self.any("openers")), *words])
        title += "".join(shop["mark"].format(remark) for remark in remarks if remark)
        table = {}
        if rng.random() < self.tables:
            table = {"ean": p["ean"], "stock": str(rng.randrange(10**4, 10**6))}
            if rng.random() < 0.1:  # only the bar code tells what this is
                title = f"{self.phrase(1, 2)} {p.get('type', '')} {self.any('remarks')}"
            elif rng.random() < self.recoded:  # another colour has another bar code
                table["ean"] = self.bar_code()
            elif self.market and rng.random() < 0.06:  # a seller has copied a rival's
                table["ean"] = p["rival"]["ean"]
            table["price"] = f"{p['price'] * rng.lognormvariate(0, 0.4):.2f}"
        if self.tabled and p.get("amount") and self.kind == "configured":
            table["version"] = "{} {}".format(*p["amount"]).replace(" M", "M").replace(" U", "U")
        return " ".join((title + shop["tail"]).split()), table

    def table(self) -> pd.DataFrame:
        rng, rows, more = self.rng, [], []
        listed = min(rng.choice([0.2, 0.35, 0.5, 0.7, 0.9]), 5 / len(self.shops))
        for entity, product in enumerate(self.products()):
            if self.market:
                offers = min(
                    150,
                    int(
                        rng.paretovariate(0.9)
                        * rng.choice([1, 2, 6 if 20 <= self.size <= 60 else 1])
                    ),
                )
                shops = rng.choices(self.shops, [s["popularity"] for s in self.shops], k=offers)
            else:
                shops = [s for s in self.shops if rng.random() < listed] or [rng.choice(self.shops)]
            rows += [(*self.offer(product, shop), shop["name"], entity) for shop in shops]
            more += [(self.offer(product, rng.choice(self.shops))[0], entity) for _ in range(4)]
        table = pd.DataFrame(rows, columns=["title", "attributes", "site", "entity"])
        if rng.random() < 0.5:
            table["site"] = ""
        return table, pd.DataFrame(more, columns=["title", "entity"])


def generate(kind: str, seed: int) -> pd.DataFrame:
    """A labelled catalogue, in the form of the public sets."""
    return Catalogue(kind, seed).table()
