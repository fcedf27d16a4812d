"""The widgets in JupyterLab, in a headless browser."""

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

BOOKS = [(f"Volume {n} of Moss", f"${n}.50") for n in range(1, 9)]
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


def retype(box, text):
    """With keys, as Firefox sends no change event for a value that a script has set."""
    box.select_text()
    box.press("Backspace")
    box.press_sequentially(text)


def upload(widget, caption, name, content):
    file = {"name": name, "mimeType": "text/plain", "buffer": content.encode()}
    widget.locator(f"button:text-is('{caption}') + input").set_input_files(file)


def record_f1(**options):
    example = clustex.load_example("nyu")
    result = clustex.extract(example.page, **options)
    return f"{clustex.evaluate(result, example.labels).records['F1']:.3f}"


def test_explore_change_a_feature_see_the_scores_change_and_export(jupyter):
    widget = jupyter.run("import clustex\nclustex.explore()")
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
    retype(regex, "^(G22")
    regex.press("Enter")
    expect(message).to_contain_text("bad regular expression")
    expect(regex).to_have_value("^(G22")
    expect(score).to_have_text(fewer)
    retype(regex, r"^[A-Z][a-z]+$")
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
    retype(names.first, "")
    names.first.press("Enter")
    expect(message).to_contain_text("cannot be named")
    expect(names.first).to_have_value(first)
    retype(names.first, "book")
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
    widget, keys = jupyter.run(code), jupyter.page.keyboard
    status, records = widget.locator(".clustex-status"), widget.locator(".clustex-records")
    expect(status).to_contain_text("0 of 8 records reviewed")

    retype(widget.locator("[data-action=name]").first, "book")
    keys.press("Tab")
    expect(records).to_contain_text("book")
    retype(widget.locator("[data-action=name]").nth(1), "cost")
    token(widget, "Ferns").click()
    keys.press("1")
    expect(status).to_contain_text("of 9 records")
    token(widget, "free").click()
    widget.get_by_role("button", name="Assign (2)").click()
    expect(records.locator("tr").last).to_contain_text("Fernsfree")

    token(widget, "$1.50").click()
    expect(widget.get_by_label("Text", exact=True)).to_have_value(BOOKS[0][1])
    retype(widget.get_by_label("Text", exact=True), "1.50")
    widget.get_by_role("button", name="Assign (2)").click()
    expect(token(widget, "$1.50").locator(".clustex-ink")).to_have_text("1.50")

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

    labels = clustex.Labels.load(jupyter.folder / "shop.json")
    assert labels.credit == "hand-labelled by Ann, 5 of 9 unreviewed"
    expected = [(BOOKS[0][0], "1.50"), *BOOKS[1:], ("Ferns", "free")]
    assert labels.table.equals(pd.DataFrame(expected, columns=["book", "cost"]))
    scores = clustex.evaluate(clustex.extract(jupyter.folder / "shop.html"), labels)
    assert scores.record_counts == [8, 7, 9]

    widget = jupyter.open(code)  # a new browser page and a new kernel
    expect(status).to_contain_text("4 of 9 records reviewed")
    expect(records.get_by_label("review 8")).to_be_checked()


def labelling(jupyter, name, html=LISTING):
    (jupyter.folder / f"{name}.html").write_text(html)
    return jupyter.run(f"import clustex\nclustex.label('{name}.html')")


def saved(jupyter, name):
    return clustex.Labels.load(jupyter.folder / f"{name}.json")


def cell_count(jupyter):
    return jupyter.page.evaluate("jupyterapp.shell.currentWidget.content.widgets.length")


def slow_click(control, answered):
    """Hold the button down until the kernel has answered what the press set off."""
    control.hover()
    control.page.mouse.down()
    answered()
    control.page.mouse.up()


def wait_until(page, condition):
    for _ in range(lab.WAIT // 50):
        if condition():
            return
        page.wait_for_timeout(50)
    raise TimeoutError


def test_keys_stay_in_the_widget_wherever_in_it_the_last_click_was(jupyter):
    widget, keys = labelling(jupyter, "keys"), jupyter.page.keyboard
    status = widget.locator(".clustex-status")
    top = widget.locator(".clustex-bar").first
    blank = {"x": top.bounding_box()["width"] - 3, "y": 3}
    for click in (lambda: press(widget, "Save"), lambda: top.click(position=blank)):
        token(widget, "Volume 2").click()
        jupyter.page.locator(".jp-CodeCell .cm-content").first.click()  # the notebook's edit mode
        click()
        keys.press("x")
        expect(status).to_contain_text("of 7 records")
        keys.press("z")
        expect(status).to_contain_text("of 8 records")
    token(widget, "Volume 2").click()
    keys.press("Control+s")
    notebook = max(jupyter.folder.glob("*.ipynb"))
    wait_until(jupyter.page, lambda: "keys.html" in notebook.read_text())

    widget = jupyter.run("import clustex\nclustex.explore('keys.html')")
    press(widget, "Clusters")
    keys.type("bx")
    widget.locator(".clustex-bar").first.click(position=blank)
    keys.type("ab")
    expect(widget.locator(".clustex-stage")).to_contain_text("clusters")
    assert cell_count(jupyter) == 1


def test_typing_after_enter_stays_in_the_name_box(jupyter):
    widget, keys = labelling(jupyter, "enter"), jupyter.page.keyboard
    names, heads = widget.locator("[data-action=name]"), widget.locator(".clustex-records th")
    token(widget, "Volume 2").click()
    retype(names.first, "bo")
    keys.press("Enter")
    expect(heads.nth(2)).to_have_text("bo")
    keys.type("x")
    keys.press("Enter")
    expect(heads.nth(2)).to_have_text("box")
    retype(names.last, "box")  # which joins the columns, and so removes this box
    keys.press("Enter")
    expect(names).to_have_count(1)
    keys.press("End")
    keys.type("es")
    keys.press("Enter")
    expect(heads.last).to_have_text("boxes")
    assert len(saved(jupyter, "enter").records) == 8


def test_the_click_that_leaves_a_name_box_counts_and_a_double_click_counts_once(jupyter):
    rows = "".join(f"<tr><td>{t}<td>{p}<td>shelf {t[7]}<td>{t[7]} May 2020" for t, p in BOOKS)
    widget = labelling(jupyter, "clicks", f"<table>{rows}</table>")
    names, drops = widget.locator("[data-action=name]"), widget.get_by_role("button", name="Drop")
    fields = [box.input_value() for box in names.all()]

    retype(names.first, "gone")
    slow_click(
        drops.first, lambda: wait_until(widget.page, (jupyter.folder / "clicks.json").exists)
    )
    expect(names).to_have_count(len(fields) - 1)

    drops.nth(1).click()
    expect(names).to_have_count(len(fields) - 2)
    drops.nth(1).dispatch_event("click", {"detail": 2})  # the second half, after the redraw
    retype(names.first, "last")
    widget.get_by_label("review 0").click()
    expect(widget.locator(".clustex-status")).to_contain_text("1 of 8")
    assert saved(jupyter, "clicks").fields == ["last", *fields[3:]]


def test_every_record_is_reached_the_status_follows_the_file_and_a_wrapper_is_exported(jupyter):
    items = "".join(f"<li><b>CS {n}</b> <i>Topic {n}</i></li>" for n in range(300))
    widget = labelling(jupyter, "long", f"<ul>{items}</ul>")
    status = widget.locator(".clustex-status")
    press(widget, "Next")
    widget.get_by_label("review 299").click()
    expect(status).to_contain_text("1 of 300 records reviewed. Saved")
    jupyter.page.mouse.move(0, 0)
    (jupyter.folder / "long.json").unlink()
    status.hover()
    expect(status).to_contain_text("Not saved: long.json was removed")
    press(widget, "Save")
    expect(status).to_contain_text("Saved in long.json")
    assert saved(jupyter, "long").records[299].reviewed
    retype(widget.get_by_label("Wrapper file"), "topics.json")
    press(widget, "Export wrapper")
    expect(widget.locator(".clustex-message")).to_contain_text("300 of your 300")
    wrapper = clustex.Wrapper.load(jupyter.folder / "topics.json")
    assert wrapper.columns == saved(jupyter, "long").fields


def test_one_record_is_cut_out_and_trimmed_and_the_others_follow(jupyter):
    widget, keys = labelling(jupyter, "cut", "<p>Ann (12), Bob (9), Cy (40)"), jupyter.page.keyboard
    text, offer = widget.get_by_label("Text", exact=True), widget.locator(".clustex-offer")
    retype(widget.get_by_placeholder("name of a new field"), "age")
    keys.press("Enter")
    token(widget, "Ann").click()
    expect(text).to_have_value("Ann (12), Bob (9), Cy (40)")
    retype(text, "Bob")
    press(widget, "Split here")
    press(offer, "Split at 1 more place")
    expect(widget.locator(".clustex-token")).to_have_count(3)
    keys.type("a1")  # the button that had the focus has gone
    expect(widget.locator(".clustex-status")).to_contain_text("of 3 records")
    token(widget, "Bob").click()
    expect(text).to_have_value("Bob (9)")
    retype(text, "9")
    press(widget, "Assign")
    expect(offer).to_contain_text("2 other records")
    keys.press("e")
    expect(widget.locator(".clustex-page .clustex-ink")).to_have_text(["12", "9", "40"])
    assert saved(jupyter, "cut").table["age"].tolist() == ["12", "9", "40"]


def test_a_large_upload_arrives_and_work_on_the_last_page_is_kept(jupyter):
    widget = jupyter.run("import clustex\nclustex.explore('duke')")
    names, message = widget.locator("[data-action=name]"), widget.locator(".clustex-message")
    retype(names.first, "mine")
    large = f"<!--{'0123456789' * 1_100_000}-->{LISTING}"
    with jupyter.page.expect_file_chooser() as chooser:
        press(widget, "Upload page")
    (jupyter.folder / "large.html").write_text(large)
    chooser.value.set_files(jupyter.folder / "large.html")
    expect(token(widget, "Volume 8")).to_be_attached()
    assert (jupyter.folder / "uploads/large.html").read_text() == large
    upload(widget, "Upload page", "line.html", "<p>Just one line")
    expect(widget.locator(".clustex-stage")).to_contain_text("No records")
    widget.get_by_label("Page", exact=True).select_option("duke")
    expect(names.first).to_have_value("mine")

    retype(names.nth(1), "mine")
    retype(widget.get_by_label("Table file"), "refused.csv")
    press(widget, "Export table")
    expect(message).to_contain_text("nothing was written")
    expect(message).to_contain_text("two columns would be named")
    assert not (jupyter.folder / "refused.csv").exists()


def test_a_narrow_notebook_hides_no_score_legend_or_control(jupyter):
    page = jupyter.page
    size = page.viewport_size
    page.set_viewport_size({"width": 900, "height": 900})
    # The page and the tables of records may be wide. Nothing else may need scrolling sideways.
    overflowing = """root => [root, ...root.querySelectorAll(".clustex-bar, .clustex-box")]
        .filter(box => !box.closest(".clustex-page, .clustex-records, .clustex-table"))
        .filter(box => box.scrollWidth > box.clientWidth + 1).map(box => box.innerText)"""
    try:
        for call in ("label('nyu')", "explore('nyu', method='thesis')"):
            widget = jupyter.run(f"import clustex\nclustex.{call}")
            expect(page.locator("#filebrowser")).to_be_visible()
            above, below = (half.bounding_box() for half in widget.locator(".clustex-half").all())
            assert above["y"] + above["height"] <= below["y"]
            assert widget.evaluate(overflowing) == []
        expect(widget.locator(".clustex-summary")).to_contain_text("F1 0.")
        for role in ("summary", "legend"):
            expect(widget.locator(f".clustex-{role}")).to_be_in_viewport(ratio=1)
    finally:
        page.set_viewport_size(size)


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
        f'<svg><image href="{address}/svg"/></svg><p>\\(x^2\\) and $$y$$, $1 or $2</p>'
        f"<table><tr><th>Title<th>Price<th>Note{rows}</table>"
    )
    page = jupyter.page
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    jupyter.run(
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
        for text in (image, r"\(x^2\) and $$y$$, $1 or $2"):
            expect(widget.locator(".clustex-page")).to_contain_text(text)

    # MathJax and the counter are both shown to work, so that their silence means something.
    expect(page.locator(".jp-RenderedMarkdown mjx-container")).to_have_count(1)
    page.evaluate("address => { new Image().src = address; }", f"{address}/control")
    wait_until(page, lambda: asked)
    assert asked == ["/control"]
    elsewhere = [url for url in requests if jupyter.address not in url and url[:5] != "data:"]
    assert elsewhere == [f"{address}/control"]
    assert page.locator(".clustex mjx-container").count() == 0
    assert page.locator(".clustex-pane :is(a, img, script, style, link, .jp-Toolbar)").count() == 0
    assert page.evaluate("window.ran") is None
    assert page.evaluate("getComputedStyle(document.body).letterSpacing") == "normal"


@pytest.mark.parametrize(
    ("name", "holder", "row"),
    [
        ("cards", "<main>{}", "<div><h3>Volume {0} of Moss</h3><i>${0}.50</i></div>"),
        ("rows", "<table>{}", f"<tr><td>Volume {{0}} of Moss<td>{'x' * 120}{{0}}<td>${{0}}.50"),
    ],
    ids=["cards", "a wide table"],
)
def test_a_far_record_of_a_long_page_comes_into_view(jupyter, name, holder, row):
    widget = labelling(jupyter, name, holder.format("".join(map(row.format, range(1000)))))
    for _ in range(3):
        press(widget, "Next")
    widget.locator(".clustex-records tr[data-key='900'] td").nth(1).click()
    expect(token(widget, "Volume 900 of")).to_be_in_viewport(timeout=20_000)
    token(widget, "$900.50").click()  # in the table, only if it can be scrolled sideways
    expect(widget.get_by_label("Text", exact=True)).to_have_value("$900.50")
