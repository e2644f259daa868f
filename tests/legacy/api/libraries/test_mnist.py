"""Downloading MNIST, from a server of our own."""

import hashlib
import http.server
import threading

import pytest

from tests.legacy.api.libraries.programs.learn import mnist_files
from tf1compat.errors import UsageError
from tf1compat.legacy.api.contrib.learn import mnist

FILES = dict(mnist_files())
FIRST = "train-images-idx3-ubyte.gz"


@pytest.fixture
def server(monkeypatch):
    """Stands in for the default source. Tests change `server.files`; `server.asked` lists the requests."""

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            name = self.path[1:]
            server.asked.append(name)
            self.send_response(200 if name in server.files else 404)
            self.send_header("Content-Length", str(len(FILES[name])))
            self.end_headers()
            self.wfile.write(server.files.get(name, b""))

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.asked, server.url = dict(FILES), [], f"http://127.0.0.1:{server.server_port}/"
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(mnist, "DEFAULT_SOURCE_URL", server.url)
        monkeypatch.setattr(
            mnist, "SHA256", {name: hashlib.sha256(content).hexdigest() for name, content in FILES.items()}
        )
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def read(folder, server):
    return mnist.read_data_sets(str(folder), one_hot=True, validation_size=2, source_url=server.url)


def test_downloads_once_with_a_progress_bar(server, tmp_path, capsys):
    folder = tmp_path / "new folder"
    assert read(folder, server).validation.labels.argmax(axis=1).tolist() == [0, 1]
    assert f"{FIRST}: 100%" in capsys.readouterr().err
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == FILES

    assert read(folder, server).train.num_examples == 5
    assert sorted(server.asked) == sorted(FILES)


@pytest.mark.parametrize(
    "content, reason",
    [(FILES[FIRST][::-1], "SHA-256"), (FILES[FIRST][:10], "closed after 10 of"), (None, "404")],
    ids=["altered", "cut short", "absent"],
)
def test_a_failed_download_leaves_no_file(server, tmp_path, content, reason):
    server.files = {FIRST: content} if content else {}
    with pytest.raises(OSError, match=f"{reason}.* Put the file at .*{FIRST}"):
        read(tmp_path, server)
    assert not list(tmp_path.iterdir())


def test_another_source_may_serve_other_data(server, tmp_path, monkeypatch):
    monkeypatch.setattr(mnist, "DEFAULT_SOURCE_URL", f"{server.url}original/")
    monkeypatch.setattr(mnist, "SHA256", dict.fromkeys(FILES, "0" * 64))
    assert read(tmp_path, server).test.num_examples == 7


@pytest.mark.parametrize("content", [b"<html>", FILES[FIRST][:-12], FILES["train-labels-idx1-ubyte.gz"]], ids=len)
def test_a_damaged_file_is_named_and_kept(server, tmp_path, content):
    (tmp_path / FIRST).write_bytes(content)
    with pytest.raises(UsageError, match=f"{FIRST} is not an MNIST file"):
        read(tmp_path, server)
    assert (tmp_path / FIRST).read_bytes() == content
