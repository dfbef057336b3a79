"""What an utterance can do in the course of deciding."""

from enum import IntEnum


class Act(IntEnum):
    """What an utterance does by its own words, whatever comes of it."""

    NONE = 0
    PROPOSAL = 1
    STATEMENT = 2
    """States a decision with its content: "So we'll go with the cheaper bid."."""
    UPTAKE = 3
    CLOSING = 4
    """Settles a matter without restating it: "Let's do that.", "Carried."."""
    REJECTION = 5


class Role(IntEnum):
    """What an utterance turns out to be, given the talk around it."""

    NONE = 0
    PROPOSAL = 1
    """A proposal that was adopted."""
    STATEMENT = 2
    UPTAKE = 3
    CLOSING = 4
    REJECTION = 5
    REJECTED = 6
    """A proposal that was turned down or withdrawn."""
    OPEN = 7
    """A proposal that nobody settled."""
    SUPERSEDED = 8
    """A proposal or statement that was adopted and later reversed."""

    @property
    def act(self) -> Act:
        """The act that an utterance in this role most often is."""
        return Act(self) if self <= Role.REJECTION else Act.PROPOSAL
