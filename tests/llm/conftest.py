import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


class Mock:
    """An OpenAI-compatible server on this machine.

    Each of `replies` serves one request, and the last all the rest. One is the model's JSON, or a function
    that is given the handler and either replies through it or returns that JSON.
    """

    def __init__(self):
        self.replies, self.requests = [{"items": [], "topic": None}], []
        mock = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                self.body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                self.passage = self.body["messages"][-1]["content"]
                mock.requests.append(self)
                reply = mock.replies.pop(0) if len(mock.replies) > 1 else mock.replies[0]
                if (answer := reply(self) if callable(reply) else reply) is not None:
                    self.complete(json.dumps(answer))

            def complete(self, content, finish_reason="stop", **more):
                choice = {"message": {"content": content}, "finish_reason": finish_reason}
                self.reply(200, json.dumps({"choices": [choice], **more}))

            def refuse(self, status, message="no", **headers):
                self.reply(status, json.dumps({"error": {"message": message}}), **headers)

            def reply(self, status, body, **headers):
                self.send_response(status)
                for name, value in {"retry-after-ms": 1, **headers}.items():
                    self.send_header(name.replace("_", "-"), str(value))
                self.end_headers()
                self.wfile.write(body.encode())

            def log_message(self, *arguments):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.server.handle_error = lambda *_: None  # A client that has given up closes its end.
        self.url = f"http://127.0.0.1:{self.server.server_port}/v1"
        threading.Thread(target=self.server.serve_forever, args=[0.01], daemon=True).start()

    def stop(self):
        self.server.shutdown()
        self.server.server_close()


@pytest.fixture
def server():
    mock = Mock()
    yield mock
    mock.stop()


other_server = pytest.fixture(server.__wrapped__, name="other_server")


@pytest.fixture(autouse=True)
def own_answers(monkeypatch, tmp_path):
    """Keeps the downloaded models, and gives each test an empty cache of what is derived."""
    from relextract.resources import cache

    shared = cache.cache_folder
    monkeypatch.setattr(
        cache, "cache_folder", lambda name: tmp_path if name == cache.DERIVED else shared(name)
    )
    monkeypatch.delenv("RELEXTRACT_LLM_KEY", raising=False)
    monkeypatch.setattr("openai._base_client.INITIAL_RETRY_DELAY", 0.001)
