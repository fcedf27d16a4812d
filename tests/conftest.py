import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from clustex.evaluation import downloads


@pytest.fixture
def publisher(tmp_path, monkeypatch):
    """A loopback host in place of the public one, with an empty cache. It serves its `files`."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            host.asked.append(self.path)
            self.send_response(200 if self.path in host.files else 404)
            self.end_headers()
            self.wfile.write(host.files.get(self.path, b""))

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as host:
        host.asked, host.files = [], {}
        monkeypatch.setattr(downloads, "HOST", f"http://127.0.0.1:{host.server_port}")
        monkeypatch.setenv("CLUSTEX_DATA", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=host.serve_forever, args=[0.01], daemon=True).start()
        yield host
        host.shutdown()
