"""ParseHTML: what counts as a token, and where it stands."""

import pickle
import sys

import pytest

import clustex
from clustex.page.collector import collector_paused


def texts(html):
    return clustex.parse(html=html).texts


def test_a_token_is_the_text_between_two_tags():
    assert texts("<p> Fish &amp;\n chips <b>£4</b>&nbsp;</p>last words") == [
        "Fish & chips",
        "£4",
        "last words",
    ]


@pytest.mark.parametrize(
    "unseen",
    [
        "<script>var a = 1</script>",
        "<style>p {}</style>",
        "<!-- note -->",
        "<template><p>later</p></template>",
        "<noscript>turn it on</noscript>",
        "<span hidden>key</span>",
        '<span style="color: red; DISPLAY: none">key</span>',
        '<span style="visibility:hidden">key</span>',
        "<select><option>one</select>",
    ],
)
def test_what_a_reader_does_not_see_is_not_text(unseen):
    assert texts(f"<p>seen</p>{unseen}<p>also seen</p>") == ["seen", "also seen"]


def test_a_body_hidden_until_its_script_runs_is_still_read():
    assert texts('<body style="display:none"><p>soon</p>') == ["soon"]


def test_a_comment_does_not_split_a_token():
    assert texts("<p>$<!-- -->12<!-- --> each</p>") == ["$12 each"]


def test_long_tokens_are_kept():
    assert texts(f"<p>{'x' * 5000}</p>") == ["x" * 5000]


def test_unclosed_cells_and_font_soup_do_not_nest():
    page = clustex.parse(html="<table><tr><td><font>a<td><b>b<tr><td>c</table>")
    depths = [[n.tag for n in token.ancestors()].count("td") for token in page.tokens]
    assert (page.texts, depths) == (["a", "b", "c"], [1, 1, 1])


def test_text_over_several_tokens_is_spaced_as_shown():
    page = clustex.parse(html="<div>un<b>broken</b> word<br>next<p>block</p></div>")
    assert page.text(0, 5) == "unbroken word next block"


def test_a_cells_rank_is_its_column():
    page = clustex.parse(html="<table><tr><td rowspan=2>a<td colspan=2>b<td>c<tr><td>d<td>e")
    assert [token.parent.rank for token in page.tokens] == [0, 1, 3, 1, 2]


def test_preformatted_lines_are_tokens():
    assert texts("<pre>a  1\nb  2\n</pre>") == ["a 1", "b 2"]


def test_a_page_crosses_to_another_process():
    page = clustex.parse(html="<p>a</p>", url="https://example.org/")
    copy = pickle.loads(pickle.dumps(page))
    assert (copy.texts, copy.url) == (["a"], "https://example.org/")


def test_a_dropped_page_is_freed_without_the_cycle_collector():
    html = "<ul><li><a><img><br></a>Oak<li><b>Elm</b><table><tr><td></table></ul>" * 200
    clustex.parse(html=html)
    with collector_paused():
        before = sys.getallocatedblocks()
        for _ in range(10):
            clustex.parse(html=html)
        assert sys.getallocatedblocks() - before < 1000


@pytest.mark.parametrize("first", ["<b>Oak", "<b><b>Oak</b>"])
def test_bold_that_is_left_open_ends_with_its_line(first):
    page = clustex.parse(html=f"<p>{first}<br>4 m<br><b>Elm</b><br>5 m<br><b>Ash</b><br>6 m")
    paths = [page.tag_paths[token.path].removeprefix("html > body > ") for token in page.tokens]
    assert paths == ["p > b", "p"] * 3
