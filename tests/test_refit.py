"""Refitting with a user's features, on a few invented pages in place of the real ones."""

from pathlib import Path

import clustex
from clustex.template import alignment

HTML = """<li><h3>Stool</h3><i>Leeds</i> <i>Ash</i> <li><h3>Shelf</h3><i>Yew</i>
    <li><h3>Chest</h3><i>Bath</i> <li><h3>Bench</h3><i>Hull</i> <i>Fir</i>"""


def test_refitted_weights_serve_their_run_and_no_other(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[1] / "experiments")
    import fit_extraction
    import refit

    monkeypatch.setattr(fit_extraction, "INVENTED", 15)
    monkeypatch.setattr(fit_extraction.detail_sites, "SITES", [])
    shipped, seen = alignment.weights.values, []

    def length(token):
        seen.append(alignment.weights.values)
        return len(token).bit_length()

    run = refit.refit({"length": length}, folder=tmp_path)
    assert len(run(clustex.parse(html=HTML)).records) == 4
    assert seen[-1]["cluster"] != shipped["cluster"]
    assert alignment.weights.values is shipped


def test_the_default_method_takes_categories_with_missing_values():
    wood = {"kind": lambda token: "wood" if token in ("Ash", "Fir", "Yew") else None}
    records = clustex.extract(html=HTML, features=wood).records
    assert records.iloc[:, -1].dropna().tolist() == ["Ash", "Yew", "Fir"]
