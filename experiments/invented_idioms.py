"""The ways in which pages commonly write a part of a record, and records put together from them.

In a pattern, {name} is a field's value and {name=text} a field with that text throughout. Some
records lack [?this?], each has one of [(this||that)], and [*a*b*] is a list of b parted by a.
"""
# ruff: noqa: E501 (a pattern is one line)

import re

from invented_values import labelled, makers, sentence, words

_PATTERNS = {
    "heading": """
<h2><a href=/p>{title}</a></h2>
<h3 class=title>{title}</h3>
<a class=name href=/p>{title}</a> <span class=price>{price4}</span>
<span>{title}</span> <span>{number}</span> <b>{price4}</b>
<h3>{title}[? <span class=badge>{badge=New}</span>?]</h3>
[?<span class=label>{badge=Featured}</span>?]<h2 class=name><a href=/p>{title}</a></h2>
[(<h2><a href=/p>{title}</a></h2>||<h2>{title}</h2>)]
[(<h2><a href=/p>{title}</a></h2>||<div class=top><h2><a href=/p>{title}</a></h2></div>)]
<div class=title><a href=/p>{found}</a></div>
<div><a href=/p>{found}</a></div>
<div>{rank}. <a href=/p>{found}</a></div>
<div><span class=rank>{rank}.</span> <a href=/p>{title}</a> <span class=year>({year})</span></div>
<div><a href=/p>{title}</a> by <a href=/u>{author}</a></div>
<div><a href=/p>{title}</a> by {author}</div>
<div><b>{code}</b> {title}</div>
<h3>{code}: {title}</h3>
<h3>{code} - {title}</h3>
<p><b>{code} {title}</b> ({number} credits)</p>
<div>{date} {title}</div>
<div>{date} - <a href=/p>{title}</a></div>
<div><a href=/p>{code}</a> {date} {title}</div>
<div><span class=date>{date}</span><a href=/p>{title}</a></div>
<div>[?<span class=prefix>[{category}]</span> ?]<a href=/p>{title}</a></div>
<div><a href=/p>{title}</a>[? <span class=count>({number})</span>?]</div>
<a href=/p><span class=brand>{company}</span> <span class=name>{title}</span></a>
<div>{authors}, "{title}," <i>{venue}</i>, {year}.</div>
<div>{authors}, ``{title}'', {venue}.</div>
<div>{authors}, “{title}”, {venue}</div>
<div>{authors}. <a href=/p>{title}</a>. {venue}</div>
<div>{authors} ({year}). {title}. <em>{venue}</em></div>
<div><b>{title}</b><br>{authors}<br><i>{venue}</i></div>
<div><a href=/p>{title}</a><br>[*, *<a href=/u>{author}</a>*]<br>{venue}</div>
""",
    "byline": """
<div class=meta>Posted by {author2} on {date2}</div>
<div class=meta>Posted by <a href=/u>{author2}</a> on {when}</div>
<div class=meta>Posted on <a href=/d>{date2}</a> by <a href=/u>{author2=admin}</a></div>
<p class=byline>By {author2} | {date2} | <a href=/c>{comments}</a></p>
<p class=byline>by <span class=author>{author2}</span> on <time>{date2}</time>[? in <a href=/c>{category2}</a>?]</p>
<div class=meta><span class=date>{date2}</span> <span class=author>{author2=Editor}</span></div>
<div><a href=/u>{author2}</a> · <span>{ago}</span> · <span>{comments}</span></div>
<div>{author2}, {date2}</div>
<div>Started by <a href=/u>{author2}</a>, {when}</div>
<div>{number2} points by <a href=/u>{author2}</a> <span class=age>{ago}</span> | <a href=/h>hide</a></div>
<div><time>{when}</time>[? <span class=edited>edited {date2}</span>?]</div>
<div>Case No. {code2}, Filed {date2}</div>
<div>Published: {date2} Updated: {date3}</div>
<div class=date><span class=day>{day}</span> <span class=month>{month}</span></div>
<div class=when>{days}</div>
<div class=when>{hours}</div>
<div><span class=date>{date2}</span> <span class=time>{hours}</span></div>
<div class=company><a href=/c>{company2}</a> - <span class=location>{place}</span></div>
<div>{company2} | {place}</div>
<cite>{website}</cite>
<div><span class=url>{website}</span> - {size} - {date2}</div>
<div>{percent} {when} {website}</div>
<div>{website} {size}</div>
""",
    "price": """
<div class=price>{price}</div>
<div class=price>[(<span class=amount>{price}</span>||<del><span class=amount>{price2}</span></del> <ins><span class=amount>{price}</span></ins>)]</div>
<div class=price>[(<span>{price}</span>||<span>{price}</span> <s>{price2}</s>)]</div>
<div>[(<span class=regular>{price}</span>||<span class=old>{price2}</span> <span class=special>{price}</span>)]</div>
<div>[?<strike>{price2}</strike> ?]<b>{price}</b>[? <span class=off>{percent2} off</span>?]</div>
<div>[?<span class=was>Was {price2}</span> ?]<span class=now>{price}</span></div>
<div>Our price: <b>{price}</b>[?<br>RRP {price2} Save {price3}?]</div>
<div>List Price: <s>{price2}</s><br>Price: <b>{price}</b></div>
<div><span class=price>{price}</span> <span class=stock>{status=In stock}</span></div>
<div><b>{price}</b>[? <small>{shipping=Free delivery}</small>?]</div>
<div><span class=price>{price}</span><span class=status>{status}</span></div>
<div><span class=rating>{rating}</span> <span class=count>({number3})</span></div>
[?<div><span>{rating}</span> <a href=/r>{number3} reviews</a></div>?]
""",
    "facts": """
<ul class=facts>[?<li>{rooms}?][?<li>{area}?][?<li>{floors}?]</ul>
<div>[?<span>{rooms}</span> ?][?<span>{area}</span> ?][?<span>{year2}</span>?]</div>
<div>{rooms} · {area}[? · {floors}?]</div>
<div><span><b>{number4}</b> replies</span> <span><b>{number5}</b> views</span></div>
<div>Replies: {number4}<br>Views: {number5}</div>
<div>Office: {code3} Phone: {phone}</div>
<div>{phone}[?<br><a href=/m>{email}</a>?]</div>
<div class=address>{address}</div>
<address>{address}</address>[?<div>{phone}</div>?]
<div class=location>{place2}</div>
<div><span class=type>{kind=Full time}</span> <span class=location>{place2}</span></div>
<div><i class=icon-pin></i> {place2} <i class=icon-clock></i> {ago2}</div>
<dl>[?<dt>Level<dd>{category3}?]<dt>Term<dd>{year2}[?<dt>Room<dd>{code3}?]</dl>
<ul class=features>[**<li>{feature}*]</ul>
<ul>[**<li>{feature}*]</ul>
<ul><li>{feature}<li>{feature}<li>{feature}<li>{feature}[**<li>{feature}*]</ul>
<div>[*<br>*{feature}*]</div>
""",
    "text": """
<p>{description}</p>
[?<p class=summary>{description}</p>?]
<div class=snippet>{snippet}</div>
<div>{snippet}</div>
<div>[?<span class=date>{date4}</span> - ?]{snippet}</div>
<p class=excerpt>{description} <a href=/p>Read more</a></p>
<div class=entry>{prose}</div>
<div>{prose}</div>
<blockquote>{prose}</blockquote>[?<div class=signature>{feature2}</div>?]
<p>{description}[? Prerequisite: {code4}?]</p>
""",
    "tags": """
[?<div>[*, *<a href=/t>{tag}</a>*]</div>?]
<div class=tags>Tags: [*, *<a href=/t>{tag}</a>*]</div>
<div>Filed under [*, *<a href=/t>{tag}</a>*] | <a href=/c>{comments2}</a></div>
[?<div>[* *<span class=tag>{tag}</span>*]</div>?]
<ul class=tags>[**<li><a href=/t>{tag}</a>*]</ul>
<div>[* &gt; *<a href=/t>{tag}</a>*]</div>
<div class=category><a href=/t>{tag=News}</a></div>
""",
    "controls": """
<button>Add to cart</button>
<div class=actions><a href=/a>Compare</a> <a href=/b>Wishlist</a></div>
<div><a href=/a>Cached</a> - <a href=/b>Similar pages</a></div>
<a class=btn href=/p>View details</a>
<ul class=share><li><a href=/f>Facebook</a><li><a href=/t>Twitter</a><li><a href=/e>Email</a></ul>
<label><input type=checkbox> Add to Compare</label>
<div><a href=/q>Quote</a> | <a href=/r>Reply</a></div>
""",
}
_OPTIONAL = re.compile(r"\[\?(.*?)\?\]")
_EITHER = re.compile(r"\[\((.*?)\|\|(.*?)\)\]")
_LIST = re.compile(r"\[\*(.*?)\*(.*?)\*\]")
_FIELD = re.compile(r"\{([a-z]+)(\d?)(?:=(.*?))?\}")


def records(rng, size):
    """The fields' names, and the inner markup of each record."""
    sorts = list(_PATTERNS)[1:]
    chosen = rng.sample(sorts, rng.choice([0, 1, 1, 2, 2, 3, 3, 4]))
    sorts = ["heading", *(sort for sort in sorts if sort in chosen)]
    if rng.random() < 0.2:
        sorts.insert(0, sorts.pop(rng.randrange(len(sorts))))
    pattern = "".join(rng.choice(_PATTERNS[sort].strip().splitlines()) for sort in sorts)
    if rng.random() < 0.35:
        pattern = re.sub(r" class=\w+", "", pattern)
    if rng.random() < 0.15:
        pattern = re.sub(r"</(?:div|p)>", "<br>", re.sub(r"<(?:div|p)\b.*?>", "", pattern))
    names = list(dict.fromkeys(match[1] + match[2] for match in _FIELD.finditer(pattern)))
    own, query, chances = makers(rng), words(rng, 1, 1), {}
    mark = rng.choice(
        ["<b>{}</b>", "<em>{}</em>", "<strong>{}</strong>", "<span class=hit>{}</span>"]
    )

    def some(match):
        return rng.random() < chances.setdefault(match[0], rng.choice([0.15, 0.4, 0.7, 0.9]))

    def record(number):
        def value(match):
            def label(text):
                return labelled(text, number, names.index(match[1] + match[2]))

            if match[3] or match[1] == "rank":
                return label(match[3] or str(number + 1))
            if match[1] in ("found", "snippet"):
                text = own["title" if match[1] == "found" else "description"]()
                return _highlighted(rng, text, query, mark, label)
            if match[1] == "address":
                return "<br>".join(map(label, own["address"]().split("\n")))
            return _prose(rng, label) if match[1] == "prose" else label(own[match[1]]())

        markup = _EITHER.sub(lambda match: match[1 + some(match)], pattern)
        markup = _OPTIONAL.sub(lambda match: match[1] * some(match), markup)
        markup = _LIST.sub(lambda match: match[1].join([match[2]] * rng.randint(1, 5)), markup)
        return _FIELD.sub(value, markup)

    return names, list(map(record, range(size)))


def _highlighted(rng, text, query, mark, label):
    parts = list(map(label, text.split()))
    for _ in range(rng.choice([0, 1, 1, 1, 1, 1, 2]) * (1 + (len(parts) > 12))):
        parts.insert(
            rng.randint(0, len(parts)), mark.format(label(rng.choice([query, query.title()])))
        )
    return " ".join(parts)


def _prose(rng, label):
    def line():
        inner = rng.choice(
            ["<a href=/x>{}</a>", "<b>{}</b>", "<em>{}</em>", "<code>{}</code>", *["{}"] * 5]
        )
        opening, middle = label(sentence(rng)), inner.format(label(words(rng, 1, 3)))
        return f"{opening} {middle} {label(words(rng, 1, 5) + '.')}"

    blocks = [
        *["<p>{0}</p>"] * 6,
        "<p>{0}<br>{1}</p>",
        "{0}<br><br>",
        "<h4>{2}</h4><p>{0}</p>",
        "<ul><li>{0}<li>{1}</ul>",
        "<blockquote><b>{2}</b><p>{0}</p></blockquote>",
        "<p><strong>{2}</strong></p>",
    ]
    chosen = rng.choices(blocks, k=rng.choice([1, 1, 2, 3, 5]))
    return "".join(
        block.format(line(), line(), label(words(rng, 1, 3).title())) for block in chosen
    )
