"""Fit the guesser of column names on the names that label files give their fields."""

import json
from collections import defaultdict

import training_cases as cases
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

# Label files have many names for the commonest fields.
SYNONYMS = {
    "title": "title name case headline product subject topic course forum thread",
    "description": "description summary excerpt snippet text abstract teaser details tagline body",
    "price": "price rent salary",
    "old_price": "old_price list_price rrp",
    "discount": "discount saving",
    "date": """date posted filed updated last_date published added started day decided datetime age
        listed""",
    "time": "time",
    "author": """author authors user by started_by last_by posted_by instructor instructors speaker
        uploader""",
    "location": "location address city place district street region country",
    "company": "company employer agent agency seller brand publisher",
    "category": "category categories kind type tags genre genres skills",
    "status": "status badge stock availability flags",
    "number": "number code id ref docket case_number",
    "rank": "rank position",
    "rating": "rating score stars",
    "comments": "comments replies",
    "reviews": "reviews ratings",
    "area": "area",
    "website": "url site",
}


def fit(pages):
    usual = {name: own for own, names in SYNONYMS.items() for name in names.split()}
    rows, names, sites = [], [], defaultdict(set)
    for page in pages:
        for features, name in cases.naming_cases(page, cases.seeded(page, "naming")):
            rows.append(features)
            names.append(usual.get(name, "other"))
            for feature in features:
                sites[feature].add(page.site)
    vectorizer = DictVectorizer()
    matrix = vectorizer.fit_transform({f: 1 for f in row if len(sites[f]) > 2} for row in rows)
    with threadpool_limits(1):
        model = LogisticRegression(fit_intercept=False, max_iter=500).fit(matrix, names)
    weights = (model.coef_.T.round(1) + 0.0).tolist()
    return {
        "names": model.classes_.tolist(),
        "weights": dict(zip(vectorizer.feature_names_, weights, strict=True)),
    }


def save(model, path):
    weights = ",\n".join(
        f"{json.dumps(name)}:{json.dumps(own, separators=(',', ':'))}"
        for name, own in model["weights"].items()
    )
    head = f'{{"names": {json.dumps(model["names"])},\n'
    path.write_text(f'{head}"weights": {{\n{weights}\n}}}}\n', encoding="utf-8")
