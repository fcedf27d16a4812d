"""Words that pages use for their own interface, in the web's main languages, and for fields."""

import re


def _finder(words: str, unspaced: str = "") -> re.Pattern[str]:
    """Matches the words whole (or by their stem, before a *), and the unspaced ones anywhere."""
    whole = "|".join(word.replace("*", r"\w*") for word in words.split())
    return re.compile("|".join([rf"(?<!\w)(?:{whole})(?!\w)", *unspaced.split()]), re.IGNORECASE)


ACTION = _finder(
    """add apply basket book bookmark buy cached cart click close compare contact continue details?
    download edit email enquire expand favou?rites? follow go hide info learn like login map more
    open order permalink preview print quick quote rate read related remove reply report save see
    select send share shop shortlist show sign similar subscribe top tweet view visit watch
    wishlist zoom
    ansehen anzeigen kaufen mehr merk* teilen vergleich* warenkorb weiter* zum zur
    acheter ajouter comparer détails lire panier partager plus suite voir
    añadir carrito compart* comprar detalles guardar leer más mais ler ver continua* leggi vedi
    bekijk* lees meer więcej zobacz купить корзину подробн* читать далее ответить поделиться
    المزيد ادامه بیشتر עוד לפרטי* פרטים""",
    "更多 详情 查看 收藏 购买 分享 咨询 詳細 見る 追加 保存 もっと 보기 담기 지원 확인",
)
CAPTION = _finder(
    """added asked at author by categor* created date edited filed from in last listed no now of on
    only per post* price published ref save since started submitted tag* to until updated was
    ab am bis im preis vom von depuis dès le par publié de desde el em en por post?ad* publicad*
    da di il door op vanaf автор дата от создано цена""",
)

# The words of class names that may name a column.
FIELDS = frozenset(
    """abstract actor address affiliation age agency agent airline album amenity amount answer area
    arrival artist author availability award badge balance bath bathroom bed bedroom bid brand
    budget capacity caption carrier category categories city code colour comment company
    composer condition contact cost count country county coupon course court credit cuisine
    currency date day deadline degree delivery department departure description destination
    difficulty dimension director discount distance district docket doi domain download duration
    edition editor email employer episode excerpt experience fare fax feature fee floor follower
    format forum fuel genre grade headline host hour id ingredient institution instructor intro isbn
    issue journal judge keyword language length level like location manufacturer member merchant
    message mileage model month name neighborhood number offer office opponent organisation
    organization organizer origin owner participant percent period phone platform player point
    population position postcode prerequisite price priority producer profession province publisher
    quantity question quote rank rate rating reference region rent replies reply reputation review
    reviewer role room salary saving schedule score season seller sender series shipping shop
    signature size skill sku snippet source speaker sponsor stock street subject subtitle summary
    symbol tag tagline team teaser temperature term time title topic total town track transmission
    type unit updated published posted edited username user vendor venue version views volume vote
    website weekday weight year zip status""".split()
)
SHORTENED = {
    "addr": "address", "cat": "category", "datetime": "date", "desc": "description",
    "descr": "description", "loc": "location", "num": "number", "org": "organisation",
    "qty": "quantity", "tel": "phone", "timestamp": "date",
}  # fmt: skip
