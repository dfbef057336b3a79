"""Each way in which a server fails, and where requests and keys may go."""

import json
import pickle
import time

import pytest

from relextract import InputError, RelextractError, RelextractWarning, ResourceError
from relextract.llm import LanguageModel
from relextract.llm.answers import read_passage
from relextract.llm.passages import to_passages
from relextract.resources.cache import without_cache

KEY = "sk-0123456789abcdef"
NOTHING = {"items": [], "topic": None}


def item(line=1, text="Buy the van.", **fields):
    return {"lines": [line], "text": text, "kind": "adopted", "weight": "main", "link": "new"} | fields


def passage(lines=40, word="van"):
    return to_passages([f"Let us buy the {word} and then go home."] * lines, [None] * lines, range(lines))[0]


def read(server, **settings):
    return read_passage(LanguageModel("tiny", server.url, **settings), passage())


def test_the_request_holds_the_schema_and_leaves_room_for_the_answer(server):
    server.replies = [{"items": [item(3)]}]
    (reading,) = read(server)
    assert reading.claims[0].statement == ("Buy the van.", (2,))
    (request,) = server.requests
    assert (request.path, request.body["model"], request.body["temperature"]) == (
        "/v1/chat/completions",
        "tiny",
        0,
    )
    schema = request.body["response_format"]["json_schema"]["schema"]
    pytest.importorskip("jsonschema").validate({"items": [item(owner=None, due=None)], "topic": None}, schema)
    assert request.body["max_tokens"] < 2048


def test_a_server_that_is_down(server):
    server.stop()
    with pytest.raises(ResourceError, match=rf"{server.url}: no connection in 3 tries.*start the server"):
        read(server)


def test_a_slow_server(server):
    server.replies = [lambda _: time.sleep(1)]
    with pytest.raises(ResourceError, match=r"no answer within 0.1 s.*--llm-timeout"):
        read(server, timeout=0.1)


def test_a_reply_that_trickles_for_ever(server):
    def trickle(request):
        request.reply(200, "")
        while True:
            request.wfile.write(b" ")
            time.sleep(0.01)

    server.replies = [trickle]
    with pytest.raises(ResourceError, match="does not end"):
        read(server, timeout=0.5)


@pytest.mark.parametrize(
    ("status", "tries", "advice"),
    [
        (429, 3, "limits the rate"),
        (503, 3, "503"),
        (404, 1, "has the model tiny"),
        (401, 1, "RELEXTRACT_LLM_KEY"),
    ],
)
def test_refusals(server, status, tries, advice):
    server.replies = [lambda request: request.refuse(status)]
    with pytest.raises(ResourceError, match=advice):
        read(server)
    assert len(server.requests) == tries


def test_passing_faults_are_got_over(server):
    fenced = '```json\n{"items": []}\n```'
    server.replies = [lambda r: r.refuse(429), lambda r: r.complete("Sure!"), lambda r: r.complete(fenced)]
    assert read(server)[0].claims == []
    assert [request.body["temperature"] > 0 for request in server.requests] == [False, False, True]


@pytest.mark.parametrize(
    "reply",
    [
        lambda request: request.reply(200, "<html>Welcome</html>"),
        lambda request: request.reply(200, '{"choices": []}'),
        lambda request: request.reply(200, '{"choi', Content_Length=500),
        lambda request: request.complete(None),
        lambda request: request.complete("I found no decisions."),
        lambda request: request.complete("[" * 100_000),
        {},
        [],
        {"items": ["Buy the van."]},
        {"items": [item(kind="pondered")]},
        {"items": [item(text=7)]},
        {"items": [item(0), item(41), item(True), item("1")]},
    ],
)
def test_nonsense_is_never_an_empty_success_nor_kept(server, reply):
    server.replies = [reply]
    with pytest.raises(ResourceError, match="tiny gave no usable answer in 3 tries"):
        read(server)
    assert len(server.requests) == 3
    server.replies = [{"items": [item()]}]
    assert read(server)[0].claims


def test_nonsense_after_good_answers_fails_only_its_meeting(server):
    server.replies, model = [NOTHING, {}], LanguageModel("tiny", server.url)
    read_passage(model, passage())
    with pytest.raises(RelextractError) as caught:
        read_passage(model, passage(word="bus"))
    assert not isinstance(caught.value, ResourceError)


CUTS = {
    "answer cut off": lambda request: request.complete('{"items": [', "length"),
    "read only 300 tokens": lambda request: request.complete('{"items": []}', usage={"prompt_tokens": 300}),
    "too small a context": lambda request: request.refuse(400, "request exceeds the available context size"),
}


@pytest.mark.parametrize("message", CUTS)
def test_what_is_cut_off_is_asked_in_halves_and_then_refused(server, message):
    server.replies = [CUTS[message]]
    with pytest.raises(ResourceError, match=message):
        read(server)
    assert len(server.requests) == 3
    server.replies = [CUTS[message], lambda request: {"items": [item(request.passage.count("van"))]}]
    assert [reading.claims[0].statement.evidence for reading in read(server)] == [(19,), (39,)]


def test_a_model_that_loops_is_taken_at_its_first_words(server):
    looping = json.dumps({"items": [item(1, "Buy a van."), *(item(n, "Sell the bus.") for n in range(2, 6))]})
    server.replies = [lambda request: request.complete(looping[:-30], "length")]
    with pytest.warns(RelextractWarning, match="repeated itself"):
        (reading,) = read(server)
    assert [tuple(c.statement) for c in reading.claims] == [("Buy a van.", (0,)), ("Sell the bus.", (1,))]
    assert read(server) == [reading] and len(server.requests) == 1


def test_a_full_answer_may_have_left_items_out(server):
    server.replies = [{"items": [item(n, f"Buy van {n}.") for n in range(1, 13)]}, NOTHING]
    assert len(read(server)) == 2


def test_a_count_that_no_context_explains_is_only_noted(server):
    server.replies = [lambda request: request.complete('{"items": []}', usage={"prompt_tokens": 9})]
    with pytest.warns(RelextractWarning, match="too few tokens"):
        read(server)


def test_answers_are_cached_by_model_and_prompt(server):
    assert read(server) == read(server)
    assert len(server.requests) == 1
    read_passage(LanguageModel("other", server.url), passage())
    with without_cache():
        read(server)
    assert len(server.requests) == 3


@pytest.mark.parametrize(
    "host", ["example.invalid", "localhost.example.invalid", "127.0.0.1.example.invalid"]
)
def test_another_machine_needs_the_flag(host):
    with pytest.raises(InputError, match="--llm-remote"):
        LanguageModel("tiny", f"http://{host}/v1")
    assert LanguageModel("tiny", f"http://{host}/v1/", remote=True).url == f"http://{host}/v1"


@pytest.mark.parametrize(
    "url", ["", "localhost:1/v1", "ftp://localhost", "http://[::1", "http://localhost:99999"]
)
def test_bad_addresses(url):
    with pytest.raises(InputError, match="not the address"):
        LanguageModel("tiny", url)


@pytest.mark.parametrize("url", [f"http://me:{KEY}@localhost/v1", f"http://localhost/v1?key={KEY}"])
def test_a_key_in_the_address_is_refused_unseen(url):
    with pytest.raises(InputError) as caught:
        LanguageModel("tiny", url)
    assert KEY not in str(caught.value)


def test_local_requests_use_no_proxy_and_follow_no_redirect(server, other_server, monkeypatch):
    for name in ("http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY", "OPENAI_BASE_URL"):
        monkeypatch.setenv(name, other_server.url.removesuffix("/v1"))
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    server.replies = [lambda request: request.refuse(307, Location=f"{other_server.url}/chat/completions")]
    with pytest.raises(ResourceError, match="redirects"):
        read(server)
    assert (len(server.requests), other_server.requests) == (1, [])


def test_secrets_meant_for_another_server_are_not_sent(server, monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, KEY)
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", f"X-Token: {KEY}")
    read(server)
    assert KEY not in str(server.requests[0].headers)


def test_the_key_is_sent_but_never_kept_or_shown(server, monkeypatch, tmp_path):
    monkeypatch.setenv("RELEXTRACT_LLM_KEY", KEY)
    server.replies = [
        {"items": [item(text=f"Use {KEY}.")]},
        lambda request: request.refuse(400, f"bad {KEY}"),
    ]
    model = LanguageModel("tiny", server.url)
    readings = read_passage(model, passage())
    with pytest.raises(ResourceError, match="bad") as caught:
        read_passage(model, passage(word="bus"))
    assert server.requests[0].headers["Authorization"] == f"Bearer {KEY}"
    assert KEY not in f"{readings} {caught.value} {model}"
    assert KEY.encode() not in pickle.dumps(model) + (tmp_path / "answers.sqlite").read_bytes()
