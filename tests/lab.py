"""A JupyterLab server on loopback, driven by headless Chromium.

CLUSTEX_BROWSER=firefox-esr drives a stock Firefox instead.
"""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from importlib.util import find_spec
from itertools import count

import nbformat

WAIT = 120_000  # milliseconds; a busy machine is slow to start a kernel
NAMES = os.environ.get("CLUSTEX_BROWSER", "chromium chromium-browser").split()
BROWSER = next(filter(None, map(shutil.which, NAMES)), None)


def missing():
    """Why there is no browser to drive; empty if there is one."""
    if BROWSER is None:
        return f"needs a browser: there is no {NAMES[0]} on PATH"
    return "" if find_spec("playwright") else "needs playwright, from the test extra"


class Lab:
    def __init__(self, folder, address, token, page):
        self.folder, self.address, self.page = folder, address, page
        self._token, self._numbers = token, count(1)

    def open(self, code):
        """Run the code in a new notebook with a new kernel, and return its widget."""
        name = f"notebook{next(self._numbers)}.ipynb"
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)])
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        nbformat.write(notebook, self.folder / name)
        self._stop_kernels()
        self.page.goto(f"{self.address}/lab/tree/{name}?reset&token={self._token}")
        self.wait_for_kernel()
        return self.run(code)

    def run(self, code):
        """As `open`, but in the first cell of the notebook that is open, if there is one."""
        if not self.page.locator(".jp-Notebook").count():
            return self.open(code)
        self.page.evaluate(
            """code => {
              const cell = window.jupyterapp.shell.currentWidget.content.widgets[0].model;
              cell.outputs.clear();
              cell.sharedModel.setSource(code);
            }""",
            code,
        )
        widget = self.page.locator(".clustex").first
        widget.wait_for(state="detached")
        self.command("notebook:run-all-cells")
        ready = ".clustex[tabindex] .clustex-token"
        self.page.locator(f"{ready}, .jp-RenderedText:has-text('Error')").first.wait_for()
        assert widget.count() == 1, self.page.locator(".jp-OutputArea").inner_text()
        return widget

    def wait_for_kernel(self):
        self.page.wait_for_function(
            """() => {
              const notebook = window.jupyterapp?.shell.currentWidget;
              const kernel = notebook?.sessionContext?.session?.kernel;
              return kernel?.connectionStatus === "connected" && kernel.status === "idle";
            }"""
        )
        self.page.locator("#jupyterlab-splash").wait_for(state="detached")

    def command(self, name, **arguments):
        run = "([name, given]) => { window.jupyterapp.commands.execute(name, given); }"
        self.page.evaluate(run, [name, arguments])

    def theme(self, name):
        self.command("apputils:change-theme", theme=f"JupyterLab {name}")
        self.page.locator(f"body[data-jp-theme-name='JupyterLab {name}']").wait_for(
            state="attached"
        )
        self.page.locator("#jupyterlab-splash").wait_for(state="detached")

    def _stop_kernels(self):
        self.page.goto("about:blank")
        sessions, key = f"{self.address}/api/sessions", {"Authorization": f"token {self._token}"}
        for session in self.page.request.get(sessions, headers=key, timeout=WAIT).json():
            self.page.request.delete(f"{sessions}/{session['id']}", headers=key, timeout=WAIT)


@contextmanager
def running(home, width=1500):
    """A Lab whose files and settings are all under `home`."""
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=WAIT)
    folder, token = home / "work", secrets.token_hex(16)
    folder.mkdir()
    with _server(home, folder, token) as address, sync_playwright() as playwright:
        if "firefox" in BROWSER:  # this channel speaks WebDriver BiDi, which needs no patched build
            browser = playwright.firefox.launch(executable_path=BROWSER, channel="moz-firefox")
        else:
            browser = playwright.chromium.launch(executable_path=BROWSER, timeout=WAIT)
        page = browser.new_page(viewport={"width": width, "height": 1200})
        page.set_default_timeout(WAIT)
        page.on("dialog", lambda dialog: dialog.accept())  # leaving an unsaved notebook
        yield Lab(folder, address, token, page)
        browser.close()


@contextmanager
def _server(home, folder, token):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    private = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
    environment = os.environ | {name: str(home / name.lower()) for name in private}
    # Otherwise a question about news covers a corner of the notebook.
    notices = home / "jupyter_config_dir/lab/user-settings/@jupyterlab/apputils-extension"
    notices.mkdir(parents=True)
    (notices / "notification.jupyterlab-settings").write_text('{"fetchNews": "false"}')
    options = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        f"--port={port}",
        "--ServerApp.port_retries=0",
        "--expose-app-in-browser",
        # These three would call out to the internet.
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    log = home / "server.log"
    with log.open("w") as output:
        server = subprocess.Popen(
            [sys.executable, "-m", "jupyterlab", *options],
            cwd=folder,
            env=environment | {"JUPYTER_TOKEN": token},
            stdout=output,
            stderr=output,
        )
    try:
        deadline = time.monotonic() + WAIT / 1000
        while "is running at" not in log.read_text():
            assert server.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.2)
        yield f"http://127.0.0.1:{port}"
    finally:
        server.terminate()
        server.wait()
