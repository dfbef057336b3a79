"""The options of a language model, which `summarize` and `evaluate` share."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click
from click.core import ParameterSource

from relextract.llm.server import KEY_VARIABLE, OLLAMA_URL, TIMEOUT, LanguageModel

_OPTIONS = (
    click.option(
        "--llm",
        metavar="MODEL",
        help=f"Use this language model of an OpenAI-compatible server. Put any key in ${KEY_VARIABLE}.",
    ),
    click.option("--llm-url", metavar="URL", default=OLLAMA_URL, help="The base of the server's API."),
    click.option("--llm-remote", is_flag=True, help="Allow a server that is not on this machine."),
    click.option(
        "--llm-read-all", is_flag=True, help="Have the model read everything, not only the likely passages."
    ),
    click.option(
        "--llm-timeout",
        type=float,
        metavar="SECONDS",
        default=TIMEOUT,
        help="How long to wait for an answer.",
    ),
)


def llm_options(command: Callable[..., None]) -> Callable[..., None]:
    """Gives the command one argument, `llm`: a `LanguageModel`, or None."""

    @wraps(command)
    def with_model(llm: str | None, **options: Any) -> None:
        settings = {name: options.pop(f"llm_{name}") for name in ("url", "remote", "read_all", "timeout")}
        source = click.get_current_context().get_parameter_source
        for name in settings:
            if llm is None and source(f"llm_{name}") is not ParameterSource.DEFAULT:
                raise click.UsageError(f"--llm-{name.replace('_', '-')} needs --llm MODEL")
        command(llm=None if llm is None else LanguageModel(llm, **settings), **options)

    decorated: Callable[..., None] = with_model
    for option in reversed(_OPTIONS):
        decorated = option(decorated)
    return decorated
