"""The errors that a user can act on, and the notices that do not stop a run."""

import warnings
from collections.abc import Iterable


class RelextractError(Exception):
    """A failure whose message is complete: the command line prints it without a traceback."""


class InputError(RelextractError, ValueError):
    """A file or an option cannot be used. The message names it and the cause."""


class OutputError(RelextractError):
    """A result could not be written. Nothing is left half written."""


class ResourceError(RelextractError):
    """A model, lexicon or corpus is missing and could not be fetched."""


class RelextractWarning(UserWarning):
    """The work went on, but something was assumed, skipped or left out."""


def notice(message: str) -> None:
    """Tell the user something on standard error, as a `RelextractWarning`."""
    warnings.warn(message, RelextractWarning, stacklevel=2)


def root_cause(error: BaseException) -> str:
    """The failure at the bottom of a chain, such as the refused connection under an HTTP client's retries."""
    while inner := error.__cause__ or (None if error.__suppress_context__ else error.__context__):
        error = inner
    return " ".join(str(getattr(error, "strerror", None) or error).split()) or type(error).__name__


def check_choice(kind: str, value: str, choices: Iterable[str]) -> None:
    """Raise an `InputError` that lists the choices unless `value` is one of them."""
    known = list(choices)
    if value not in known:
        raise InputError(f"unknown {kind} {value!r}; choose from {', '.join(known)}")
