"""The widgets in JupyterLab, in headless Chromium."""

import re
import threading
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import lab
import pandas as pd
import pytest

import clustex
from clustex.page.presets import FEATURE_SETS

pytestmark = pytest.mark.skipif(bool(lab.missing()), reason=lab.missing())

BOOKS = [(f"Volume {n} of Moss", f"${n}.50 or ${n + 2}.00 bound") for n in range(1, 9)]
LISTING = "<ul>{}</ul>".format(
    "".join(f"<li><h3>{title}</h3><i>{price}</i></li>" for title, price in BOOKS)
)


def expect(locator):
    from playwright.sync_api import expect

    return expect(locator)


@pytest.fixture(scope="module")
def jupyter(tmp_path_factory):
    with lab.running(tmp_path_factory.mktemp("lab")) as running:
        yield running


@pytest.fixture
def counter():
    """A server's address, and the paths that it has been asked for."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}", asked
        server.shutdown()


def press(widget, caption):
    widget.get_by_role("button", name=re.compile(rf"^\W*{caption}( \(.\))?$")).click()


def token(widget, text):
    return widget.locator(".clustex-token").filter(has_text=text).first


def upload(widget, caption, name, content):
    with widget.page.expect_file_chooser() as chooser:
        press(widget, caption)
    chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": content.encode()})


def record_f1(**options):
    example = clustex.load_example("nyu")
    result = clustex.extract(example.page, **options)
    return f"{clustex.evaluate(result, example.labels).records['F1']:.3f}"


def test_explore_change_a_feature_see_the_scores_change_and_export(jupyter):
    widget = jupyter.open("import clustex\nclustex.explore()")
    message, panel = widget.locator(".clustex-message"), widget.locator(".clustex-stage")
    score = widget.locator(".clustex-scores tr", has_text="whole records").locator("span").last
    expect(widget.locator(".clustex-scores")).to_contain_text("reconstruction")
    widget.get_by_label("Page", exact=True).select_option("nyu")
    token(widget, "G22.1170").click()
    expect(widget.locator(".clustex-token-facts")).to_contain_text("G22.1170")

    widget.get_by_label("Method").select_option("thesis")
    whole = record_f1(method="thesis", features="courses")
    without = (
        (name, record_f1(method="thesis", features=["courses", f"-{name}"]))
        for name in reversed(FEATURE_SETS["courses"])
    )
    telling, fewer = next((name, f1) for name, f1 in without if f1 != whole)
    expect(score).to_have_text(whole)
    press(widget, "Features")
    panel.get_by_label(f"use {telling}", exact=True).click()
    expect(score).to_have_text(fewer)

    regex = panel.get_by_placeholder("regular expression")
    regex.fill("^(G22")
    regex.press("Enter")
    expect(message).to_contain_text("bad regular expression")
    expect(regex).to_have_value("^(G22")
    expect(score).to_have_text(fewer)
    regex.fill(r"^[A-Z][a-z]+$")
    press(widget, "Add feature")
    features = ["courses", {"regex_1": r"^[A-Z][a-z]+$"}, f"-{telling}"]
    expect(panel).to_contain_text("regex_1")
    expect(score).to_have_text(record_f1(method="thesis", features=features))
    widget.get_by_role("tab", name="Python").click()
    expect(widget.locator(".clustex-python")).to_contain_text(repr(features))

    widget.get_by_label("Method").select_option("structure")
    upload(widget, "Upload page", "empty.html", " ")
    expect(message).to_contain_text("empty.html is empty")
    upload(widget, "Upload page", "books.html", LISTING)
    expect(token(widget, "Volume 8")).to_be_attached()
    table = pd.DataFrame(BOOKS, columns=["title", "price"])
    upload(widget, "Upload labels", "books.csv", table.to_csv(index=False))
    expect(widget.locator(".clustex-scores")).to_contain_text("price")

    press(widget, "Records")
    names = panel.locator("[data-action=name]")
    first = names.first.input_value()
    names.first.fill("")
    names.first.press("Enter")
    expect(message).to_contain_text("cannot be named")
    expect(names.first).to_have_value(first)
    names.first.fill("book")
    names.first.press("Enter")
    expect(widget.locator(".clustex-python")).to_contain_text("'book'")
    press(widget, "Export table")
    expect(message).to_contain_text("Wrote records.csv")
    press(widget, "Export wrapper")
    expect(message).to_contain_text("Wrote wrapper.json")
    applied = clustex.Wrapper.load(jupyter.folder / "wrapper.json").apply(html=LISTING).records
    for records in (applied, pd.read_csv(jupyter.folder / "records.csv")):
        assert records["book"].tolist() == table["title"].tolist()


def test_label_save_reload_and_resume(jupyter):
    missed = "<p>Also in stock</p><div><b>Ferns</b> <u>free</u></div>"
    (jupyter.folder / "shop.html").write_text(LISTING + missed)
    code = "import clustex\nclustex.label('shop.html', labeller='Ann')"
    widget, keys = jupyter.open(code), jupyter.page.keyboard
    status, records = widget.locator(".clustex-status"), widget.locator(".clustex-records")
    expect(status).to_contain_text("0 of 8 records reviewed")

    widget.locator("[data-action=name]").first.fill("book")
    keys.press("Tab")
    expect(records).to_contain_text("book")
    widget.locator("[data-action=name]").nth(1).fill("cost")
    token(widget, "Ferns").click()
    keys.press("1")
    expect(status).to_contain_text("of 9 records")
    token(widget, "free").click()
    widget.get_by_role("button", name="Assign (2)").click()
    expect(records.locator("tr").last).to_contain_text("Fernsfree")

    token(widget, "$1.50").click()
    expect(widget.get_by_label("Text", exact=True)).to_have_value(BOOKS[0][1])
    widget.get_by_label("Text", exact=True).fill("$1.50")
    widget.get_by_role("button", name="Assign (2)").click()
    expect(token(widget, "$1.50").locator(".clustex-ink")).to_have_text("$1.50")

    token(widget, "Volume 2").click()
    token(widget, "Volume 4").click(modifiers=["Shift"])
    expect(widget.locator(".clustex-token.clustex-selected")).to_have_count(5)
    keys.press("x")
    expect(status).to_contain_text("of 6 records")
    press(widget, "Undo")
    expect(status).to_contain_text("of 9 records")
    token(widget, "Volume 3").click()
    press(widget, "Join")
    expect(status).to_contain_text("of 8 records")
    keys.press("s")
    expect(status).to_contain_text("of 9 records")
    keys.press("d")
    expect(status).to_contain_text("3 of 9")
    records.get_by_label("review 8").click()
    press(widget, "Save")
    expect(status).to_contain_text("4 of 9 records reviewed. Saved in shop.json")
    expect(jupyter.page.locator(".jp-CodeCell .clustex")).to_have_count(
        1
    )  # no key reached the cell

    labels = clustex.Labels.load(jupyter.folder / "shop.json")
    assert labels.credit == "hand-labelled by Ann, 5 of 9 unreviewed"
    expected = [(BOOKS[0][0], "$1.50"), *BOOKS[1:], ("Ferns", "free")]
    assert labels.table.equals(pd.DataFrame(expected, columns=["book", "cost"]))
    scores = clustex.evaluate(clustex.extract(jupyter.folder / "shop.html"), labels)
    assert scores.record_counts == [8, 7, 9]

    widget = jupyter.open(code)  # a new browser page and a new kernel
    expect(status).to_contain_text("4 of 9 records reviewed")
    expect(records.get_by_label("review 8")).to_be_checked()


def test_a_page_runs_nothing_loads_nothing_and_styles_nothing(jupyter, counter):
    address, asked = counter
    image = f'<img src="{address}/image" onerror="window.ran = true">'
    rows = "".join(
        f'<tr style="background: url({address}/row)" onmouseover="window.ran = true">'
        f'<td background="{address}/cell">{image}<a href="{address}/link">{title}</a>'
        f'<td class="jp-Toolbar">{price}<td>{escape(image)} {title[7]}'
        for title, price in BOOKS
    )
    (jupyter.folder / "active.html").write_text(
        f'<html><head><base href="{address}/"><meta http-equiv=refresh content="0; url={address}">'
        f'<link rel=stylesheet href="{address}/sheet"><script src="{address}/script"></script>'
        f"<style>@import '{address}/import'; * {{ letter-spacing: 7px !important }}</style></head>"
        f'<body><script>window.ran = true</script><iframe src="{address}/frame"></iframe>'
        f'<object data="{address}/object">plug-in</object><video poster="{address}/poster"></video>'
        f'<svg><image href="{address}/svg"/></svg><p>\\(x^2\\) and $$y$$</p>'
        f"<table><tr><th>Title<th>Price<th>Note{rows}</table>"
    )
    page = jupyter.page
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    jupyter.open(
        "import clustex\nfrom IPython.display import Markdown, display\n"
        "display(clustex.explore('active.html'), clustex.label('active.html'), Markdown('$z^2$'))"
    )
    expect(page.locator(".clustex")).to_have_count(2)
    explorer, labeller = page.locator(".clustex").all()
    for stage in ("Tokens", "Features", "Clusters", "Pattern", "Refinement", "Records"):
        press(explorer, stage)
    expect(explorer.locator(".clustex-stage")).to_contain_text("Rename a column")
    for widget in (explorer, labeller):
        token(widget, "Volume 1").click()
        expect(widget.locator(".clustex-token.clustex-selected")).to_have_count(1)
        for text in (BOOKS[0][1], image, r"\(x^2\) and $$y$$"):
            expect(widget.locator(".clustex-page")).to_contain_text(text)

    # MathJax and the counter are both shown to work, so that their silence means something.
    expect(page.locator(".jp-RenderedMarkdown mjx-container")).to_have_count(1)
    page.evaluate("address => { new Image().src = address; }", f"{address}/control")
    for _ in range(lab.WAIT // 100):
        if not asked:
            page.wait_for_timeout(100)
    assert asked == ["/control"]
    elsewhere = [url for url in requests if jupyter.address not in url and url[:5] != "data:"]
    assert elsewhere == [f"{address}/control"]
    assert page.locator(".clustex mjx-container").count() == 0
    assert page.locator(".clustex-pane :is(a, img, script, style, link, .jp-Toolbar)").count() == 0
    assert page.evaluate("window.ran") is None
    assert page.evaluate("getComputedStyle(document.body).letterSpacing") == "normal"
