"""Time the widgets from a click or key press to the paint of its answer, in JupyterLab.

The pages are made-up listings of so many records. Times are seconds by the browser's clock, the
median of five. They include the kernel's extraction, scoring, markup and saving.
"""

import argparse
import random
import statistics
import sys
import tempfile
from functools import partial
from pathlib import Path

import pandas as pd

ROOT = Path(__file__).parent.parent
sys.path.insert(0, str(ROOT / "tests"))

import lab  # noqa: E402

WORDS = "oak elm ash pine birch stool table bench shelf lamp small tall round".split()
# The answer is complete once the kernel has handled the input, and the frame after that is drawn.
STOPWATCH = """() => {
  const kernel = window.jupyterapp.shell.currentWidget.sessionContext.session.kernel;
  window.answered = new Promise((resolve) => {
    let start, end, timer;
    const begin = (event) => (start ??= event.timeStamp);
    const first = { capture: true, once: true };
    for (const type of ["mousedown", "keydown"]) addEventListener(type, begin, first);
    const heard = (_, status) => {
      clearTimeout(timer);
      if (!start || status !== "idle") return;
      requestAnimationFrame(() => setTimeout(() => {
        end = performance.now();
        clearTimeout(timer);
        timer = setTimeout(() => {
          if (kernel.status !== "idle") return;
          kernel.statusChanged.disconnect(heard);
          resolve((end - start) / 1000);
        }, 300);
      }));
    };
    kernel.statusChanged.connect(heard);
  });
}"""


def write_listing(folder, size):
    """A page of cards, and its labels."""
    rng = random.Random(0)
    table = pd.DataFrame(
        {
            "title": f"{' '.join(rng.sample(WORDS, 3)).title()} {number}",
            "price": f"${rng.randint(5, 900)}.50",
            "text": " ".join(rng.choices(WORDS, k=12)),
        }
        for number in range(size)
    )
    card = "<div class=card><h3>{}</h3><b>{}</b><p>{}</p><button>Buy</button></div>"
    (folder / f"{size}.html").write_text("".join(card.format(*row) for row in table.to_numpy()))
    table.to_csv(folder / f"{size}.csv", index=False)


def seconds(page, *actions):
    """The median time of the first action. Any others take it back, and are not timed."""
    times = []
    for _ in range(5):
        for action in actions:
            page.evaluate(STOPWATCH)
            action()
            times.append(page.evaluate("window.answered"))
    return statistics.median(times[:: len(actions)])


def label_timings(jupyter, size):
    widget = jupyter.run(f"import clustex\nclustex.label('{size}.html')")
    page, tokens = jupyter.page, widget.locator(".clustex-token")
    press, undo = page.keyboard.press, partial(page.keyboard.press, "z")
    yield "click a token", seconds(page, tokens.nth(4).click, tokens.nth(9).click)
    for name, key in {
        "correct a value": "1",
        "review a record": "r",
        "delete a record": "x",
    }.items():
        yield name, seconds(page, partial(press, key), undo)
    press("a")
    yield "correct a column", seconds(page, partial(press, "1"), undo)


def explore_timings(jupyter, size):
    widget = jupyter.run(f"import clustex\nclustex.explore('{size}.html', '{size}.csv')")
    page, tokens = jupyter.page, widget.locator(".clustex-token")
    yield "click a token", seconds(page, tokens.nth(4).click, tokens.nth(9).click)
    keep = widget.locator("[data-action='keep']").last
    yield "drop a column", seconds(page, keep.click, keep.click)
    stages = [widget.get_by_role("button", name=name).click for name in ("Clusters", "Records")]
    yield "change stage", seconds(page, *stages)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "sizes", nargs="*", type=int, default=[100, 1000, 10_000], help="in records"
    )
    sizes = parser.parse_args().sizes
    if reason := lab.missing():
        sys.exit(reason)
    rows = []
    with tempfile.TemporaryDirectory() as home, lab.running(Path(home)) as jupyter:
        for size in sizes:
            write_listing(jupyter.folder, size)
            for widget, timings in (("label", label_timings), ("explore", explore_timings)):
                rows += [(widget, size, *own) for own in timings(jupyter, size)]
    table = pd.DataFrame(rows, columns=["widget", "records", "change", "seconds"]).round(3)
    table.to_csv(ROOT / "experiments/results/widget_speed.csv", index=False)
    print(table.pivot(index=["widget", "change"], columns="records", values="seconds"))


if __name__ == "__main__":
    main()
