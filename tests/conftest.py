import http.server
import threading
from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def shared_file():
    """Finds a file of ../shared, or skips the test."""

    def find(name):
        if not (SHARED / name).exists():
            pytest.skip(f"../shared/{name} is absent")
        return SHARED / name

    return find


@pytest.fixture(scope="session")
def ami(shared_file):
    from relextract.corpora import load_corpus

    return load_corpus(shared_file("corpora/ami_public_manual_1.6.2.zip"))


@pytest.fixture(scope="session")
def icsi(shared_file):
    from relextract.corpora import load_corpus

    return load_corpus(shared_file("corpora/icsi_bmr_bro.zip"))


@pytest.fixture(scope="session")
def example():
    from relextract.corpora import load_corpus

    return load_corpus()


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("RELEXTRACT_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def run_cli():
    """Runs the command line in this process. The result has exit_code, stdout and stderr."""
    from click.testing import CliRunner

    from relextract.cli.main import cli

    def run(*arguments, input=None):
        return CliRunner().invoke(cli, [str(a) for a in arguments], input=input, catch_exceptions=False)

    return run


@pytest.fixture
def web_server():
    """A server on this machine. `serve(name, body)` returns its URL; `length` may promise more bytes."""
    files, requests = {}, []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            if self.path not in files:
                return self.send_error(404)
            body, length = files[self.path]
            self.send_response(200)
            self.send_header("Content-Length", str(length))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *arguments):
            pass

    def serve(name, body=None, length=None):
        if body is not None:
            files[f"/{name}"] = body, length or len(body)
        return f"http://127.0.0.1:{server.server_port}/{name}"

    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    serve.requests = requests
    yield serve
    server.shutdown()
    server.server_close()
