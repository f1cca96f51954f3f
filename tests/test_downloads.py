import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from notes_connector.core import downloads
from notes_connector.core.errors import Unavailable

MODEL = bytes(range(256)) * 4000


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        start = int(self.headers.get("Range", "bytes=0-")[6:-1])
        self.server.starts.append(start)
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", str(len(MODEL) - start))
        self.end_headers()
        self.wfile.write(self.server.content[start:])

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    file = downloads.Download("m.bin", [f"{downloads.HUB}/m"], hashlib.sha256(MODEL).hexdigest(), len(MODEL))
    with HTTPServer(("127.0.0.1", 0), Hub) as server:
        server.content, server.starts = MODEL, []
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        monkeypatch.setattr(downloads, "manifest", lambda _: (file,))
        monkeypatch.setenv("INMYNOTES_MODELS", str(tmp_path / "models"))
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
        yield server
        server.shutdown()


def test_a_model_is_fetched_once_with_progress_on_stderr(hub, capsys):
    assert [(downloads.fetch("m") / "m.bin").read_bytes() for _ in range(2)] == [MODEL, MODEL]
    assert hub.starts == [0]
    printed = capsys.readouterr()
    assert ("Fetching" in printed.err, printed.out) == (True, "")


def test_a_half_finished_download_is_resumed(hub):
    hub.content = MODEL[:600_000]
    with pytest.raises(Unavailable, match="Check the network"):
        downloads.fetch("m")
    assert not downloads.is_fetched("m")
    hub.content = MODEL
    assert (downloads.fetch("m") / "m.bin").read_bytes() == MODEL
    assert hub.starts[1] > 0


def test_wrong_bytes_are_never_kept(hub):
    hub.content = MODEL[::-1]
    with pytest.raises(Unavailable, match="checksum"):
        downloads.fetch("m")
    assert not list(downloads.models_folder().glob("m/m.bin*"))


def test_verifying_mends_a_damaged_file(hub):
    (downloads.fetch("m") / "m.bin").write_bytes(MODEL[::-1])
    assert (downloads.fetch("m", verify=True) / "m.bin").read_bytes() == MODEL
