"""The one trained copy of a user's program, which outlives the documents that it was fitted on."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from relextract.constraints.layout import Floats
from relextract.relations.mean_field import Factors
from relextract.relations.observations import Observations

if TYPE_CHECKING:
    from relextract.relations.program import RelationProgram


class KeptProgram:
    """Holds a `trained` program or, until a loaded model first sees documents, its `saved` state."""

    def __init__(
        self, trained: "RelationProgram | None" = None, saved: Mapping[str, Floats] | None = None
    ) -> None:
        self._trained, self._saved = trained, saved

    def on(
        self, kind: "type[RelationProgram]", observations: Observations, factors: Factors, seed: int
    ) -> "RelationProgram":
        """The program on these observations, with the trained one's parameters and modules."""
        from relextract.relations.elbo import added_latents
        from relextract.relations.state import restore_state, share_state

        program = build_program(kind, observations, factors, seed)
        if self._trained is not None:
            share_state(self._trained, program)
        elif self._saved is not None:
            added_latents(program)
            restore_state(program, self._saved)
            self._trained = program
        return program

    def state(self) -> Mapping[str, Floats] | None:
        """What the subclass learned, by name. None for a model of the format that did not keep it."""
        if self._trained is None:
            return self._saved
        from relextract.relations.state import added_tensors

        return {name: value.detach().numpy() for name, value in added_tensors(self._trained).items()}


def build_program(
    kind: "type[RelationProgram]", observations: Observations, factors: Factors, seed: int
) -> "RelationProgram":
    """A new program. Whatever its constructor draws at random depends on `seed` alone."""
    import pyro

    from relextract.relations.state import seeded

    with seeded(seed % 2**63):
        with pyro.get_param_store().scope() as declared:
            program = kind(observations, factors)
        program._store = declared
    return program
