"""The user's language model, behind an OpenAI-compatible server."""

import ipaddress
import json
import math
import os
import re
import time
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from relextract.llm.tokens import ANSWER, CONTEXT, fewest_tokens
from relextract.resources.cache import DerivedStore, content_key
from relextract.resources.errors import InputError, RelextractError, ResourceError, notice, root_cause

if TYPE_CHECKING:
    import httpx2
    import openai

OLLAMA_URL = "http://localhost:11434/v1"
KEY_VARIABLE = "RELEXTRACT_LLM_KEY"
TIMEOUT = 300.0
STORE = "answers"

_TEMPERATURES = (0.0, 0.3, 0.6)
"""Of each try at a usable answer. At 0, a second try would only repeat the first."""
_RETRIES = 2
_CONNECT_SECONDS = 5.0
_MOST_BYTES = 1 << 20
_SMALLEST_CONTEXT = 256
_SHORTEST_SECRET = 8
_HEADERS = {"host", "accept", "accept-encoding", "content-type", "content-length", "user-agent"}
_TOO_LONG = re.compile(r"context[ _](size|length|window)|too many tokens", re.I)

Answer = TypeVar("Answer")


class Prompt(NamedTuple):
    """`system` is ours alone: a transcript's words are only ever in `user`."""

    system: str
    user: str
    schema: Mapping[str, Any]

    @property
    def key(self) -> str:
        return content_key(self.system, self.user, json.dumps(self.schema))


class CutOff(RelextractError):
    """The prompt or the answer did not fit. A shorter passage may. `begun` is as much as was written."""

    def __init__(self, message: str, begun: str = "") -> None:
        super().__init__(message)
        self.begun = begun


@dataclass
class LanguageModel:
    """The model `name` of the server whose API is at `url`. Nothing is sent until it is asked.

    A server on another machine needs `remote`. With `read_all` the model reads a whole meeting, and not
    only what the tagger picks. `timeout` is in seconds, for one request. Any key is read from
    `$RELEXTRACT_LLM_KEY` for each request, so that this object never holds it.
    """

    name: str
    url: str = OLLAMA_URL
    _: KW_ONLY
    remote: bool = False
    read_all: bool = False
    timeout: float = TIMEOUT
    _has_answered: bool = field(default=False, init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        if not self.name.strip() or not self.name.isprintable():
            raise InputError(f"{self.name!r} is not the name of a language model")
        if not (math.isfinite(self.timeout) and 0 < self.timeout <= 86400):
            raise InputError(f"the timeout must be above 0 and at most 86400 seconds, not {self.timeout:g}")
        self.url = self.url.rstrip("/")
        if not is_local(self.url) and not self.remote:
            raise InputError(f"{self.url} is not this machine; give --llm-remote to send transcripts there")
        _key()

    @property
    def fingerprint(self) -> str:
        return content_key(self.name, self.url, str(self.read_all))

    @property
    def label(self) -> str:
        """Its row in a table of scores."""
        return f"summarize --llm {self.name}{' --llm-read-all' * self.read_all}"

    def ask(
        self, prompt: Prompt, read: Callable[[Any], Answer], finish: Callable[[str], Any] | None = None
    ) -> Answer:
        """What `read` makes of the answer's JSON. It raises a `ValueError` to have the model try again.

        `finish` may make JSON of an answer that was cut off, or else gives None.
        """
        store, key = DerivedStore(STORE), content_key(self.name, self.url, prompt.key)
        if kept := store.get([key]).get(key):
            try:
                answer = read(json.loads(kept))
            except ValueError:
                pass  # Another release accepted it.
            else:
                self._has_answered = True
                return answer
        for temperature in _TEMPERATURES:
            try:
                written = self._finished(prompt, temperature, finish)
                answer = read(written)
            except (ValueError, RecursionError) as error:
                cause = _quoted(str(error))
            else:
                store.put({key: json.dumps(written).encode()})
                self._has_answered = True
                return answer
        raise self.failure(f"gave no usable answer in {len(_TEMPERATURES)} tries: {cause}")

    def failure(self, what: str) -> RelextractError:
        """Fails one meeting if the model has managed other passages, and otherwise the whole run."""
        return (RelextractError if self._has_answered else ResourceError)(f"{self.url}: {self.name} {what}")

    def _finished(self, prompt: Prompt, temperature: float, finish: Callable[[str], Any] | None) -> Any:
        try:
            return _written(self._complete(prompt, temperature), prompt, self.url)
        except CutOff as error:
            if finish is None or (written := finish(error.begun)) is None:
                raise
        notice(f"{self.url}: {self.name} repeated itself until it was cut off, so items may be missing")
        return written

    def _complete(self, prompt: Prompt, temperature: float) -> str:
        """The body of the reply. The client retries lost connections, timeouts, rate limits and 5xx."""
        import httpx2
        import openai

        tries = f"in {_RETRIES + 1} tries"
        try:
            with (
                self._client() as client,
                client.chat.completions.with_streaming_response.create(
                    model=self.name,
                    messages=[
                        {"role": "system", "content": prompt.system},
                        {"role": "user", "content": prompt.user},
                    ],
                    response_format={
                        "type": "json_schema",
                        "json_schema": {"name": "minutes", "strict": True, "schema": dict(prompt.schema)},
                    },
                    max_tokens=ANSWER,
                    temperature=temperature,
                    seed=0,
                ) as response,
            ):
                # The client's timeout starts afresh with each byte, so a trickle would never end.
                body, deadline = b"", time.monotonic() + self.timeout
                for chunk in response.iter_bytes():
                    body += chunk
                    if len(body) > _MOST_BYTES or time.monotonic() > deadline:
                        raise ValueError("the reply does not end")
                return _without_key(body.decode(errors="replace"))
        except openai.APITimeoutError:
            cause = f"no answer within {self.timeout:g} s, {tries}; --llm-timeout allows longer"
        except openai.APIConnectionError as error:
            cause = (
                f"no connection {tries} ({_quoted(root_cause(error))}); start the server, or see --llm-url"
            )
        except openai.APIStatusError as error:
            cause = _refusal(error, self.name)
        except httpx2.HTTPError as error:
            raise ValueError(f"the reply broke off ({root_cause(error)})") from None
        # Not chained to the client's error, which holds the request and so the key.
        raise ResourceError(f"{self.url}: {cause}")

    def _client(self) -> "openai.OpenAI":
        import httpx2
        import openai

        try:
            # A redirect could lead off this machine, as a proxy would.
            transport = openai.DefaultHttpxClient(
                trust_env=not is_local(self.url),
                follow_redirects=False,
                event_hooks={"request": [_set_headers]},
            )
        except (ImportError, OSError, ValueError, httpx2.InvalidURL):
            raise ResourceError(f"{self.url}: the environment's proxy or certificates are unusable") from None
        return openai.OpenAI(
            base_url=self.url,
            api_key="unused",
            http_client=transport,
            max_retries=_RETRIES,
            timeout=httpx2.Timeout(self.timeout, connect=min(self.timeout, _CONNECT_SECONDS)),
        )


def is_local(url: str) -> bool:
    """Whether the address is this machine's by its form alone. No name is looked up."""
    import httpx2  # The client's own parser, so that both see the same host.

    if re.search(r"[@?#]", url):
        # The address is not repeated, since it may hold a secret.
        raise InputError(f"the server's address must have no user or query; put a key in ${KEY_VARIABLE}")
    try:
        parts = httpx2.URL(url)
        is_valid = parts.scheme in ("http", "https") and parts.host and 0 < (parts.port or 80) < 1 << 16
    except (httpx2.InvalidURL, ValueError):
        is_valid = False
    if not is_valid:
        raise InputError(f"{url!r} is not the address of a server, such as {OLLAMA_URL}")
    try:
        address = ipaddress.ip_address(parts.host)
    except ValueError:
        return parts.host == "localhost"
    return address.is_loopback or address.is_unspecified


def _key() -> str:
    key = os.environ.get(KEY_VARIABLE, "").strip()
    if not (key.isascii() and key.isprintable()):
        raise InputError(f"${KEY_VARIABLE} holds characters that no key has")
    return key


def _set_headers(request: "httpx2.Request") -> None:
    """The client fills headers from $OPENAI_*, which are meant for another server."""
    for name in set(request.headers) - _HEADERS:
        if not name.startswith("x-stainless-"):
            del request.headers[name]
    if key := _key():
        request.headers["Authorization"] = f"Bearer {key}"


def _without_key(text: str) -> str:
    """Servers echo keys. A placeholder such as "none" is no secret, and may be a spoken word."""
    return text.replace(_key(), "[key]") if len(_key()) >= _SHORTEST_SECRET else text


def _quoted(text: str) -> str:
    return " ".join(_without_key(text).split())[:200]


def _refusal(error: "openai.APIStatusError", name: str) -> str:
    status = error.status_code
    said = str(error.body.get("message", error.body) if isinstance(error.body, dict) else error.body or "")
    if status in (401, 403):
        # Its own words may quote a part of the key.
        return f"the server refused the request ({status}); set ${KEY_VARIABLE} to its key"
    if status == 413 or (status != 429 and _TOO_LONG.search(said)):
        raise CutOff(f"has too small a context; give it {CONTEXT} tokens")
    if status < 400:
        return f"the server redirects ({status}), which is not followed; give its final address"
    advice = {
        404: f"; check that it has the model {name}, and that the address ends in /v1",
        429: "; it limits the rate, so run again later to go on from here",
    }
    return f"the server answered {status}{f' ({_quoted(said)})' * bool(said)}{advice.get(status, '')}"


def _written(body: str, prompt: Prompt, url: str) -> Any:
    """The JSON that the model wrote."""
    try:
        reply = json.loads(body)
        choice, counted = reply["choices"][0], (reply.get("usage") or {}).get("prompt_tokens")
        content, ending = choice["message"].get("content") or "", choice.get("finish_reason")
        fenced = re.fullmatch(r"\s*```(?:json)?(.*)```\s*", content, re.S)
    except (AttributeError, LookupError, TypeError, ValueError):
        raise ValueError("the reply is not a chat completion") from None
    # Ollama drops the start of a prompt that is too long, and only this count shows it.
    if isinstance(counted, int) and 0 < counted < fewest_tokens(f"{prompt.system} {prompt.user}"):
        if counted >= _SMALLEST_CONTEXT:
            raise CutOff(f"read only {counted} tokens of the prompt; give it a context of {CONTEXT}")
        notice(f"{url}: the server counts too few tokens; check that its context holds {CONTEXT}")
    if ending == "length":
        advice = f"give it a context of {CONTEXT} tokens, and turn thinking off"
        raise CutOff(f"had its answer cut off; {advice}", content)
    try:
        return json.loads(fenced[1] if fenced else content)
    except ValueError:
        raise ValueError("the answer is not JSON") from None
