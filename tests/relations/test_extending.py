"""What a subclass of the program adds is trained, saved and applied."""

from concurrent.futures import ThreadPoolExecutor

import pyro
import pyro.distributions as dist
import pytest
import torch

from relextract.relations import RelationModel, RelationProgram
from relextract.resources.errors import InputError, RelextractWarning

pytestmark = pytest.mark.filterwarnings("ignore::relextract.resources.errors.RelextractWarning")
TEXTS = ["We move the launch to March.", "I think we hire two nurses.", "Let's order the blue tiles today."]
NEW = ["We paint the hall in June.", "We hire a cook."]


def late(batch):
    return batch.pad(torch.from_numpy(batch.observations.location == 3).double()[None])


class WithParam(RelationProgram):
    def log_likelihood(self, batch, logs):
        weight = pyro.param("weight", torch.tensor(1.0), constraint=dist.constraints.positive)
        return super().log_likelihood(batch, logs) + weight * late(batch)


class WithModule(RelationProgram):
    def __init__(self, observations, concentrations):
        super().__init__(observations, concentrations)
        self.net = torch.nn.Sequential(
            torch.nn.Linear(1, 4), torch.nn.Dropout(), torch.nn.Linear(4, 1)
        ).double()

    def log_likelihood(self, batch, logs):
        pyro.module("net", self.net)
        return super().log_likelihood(batch, logs) + self.net(late(batch)[..., None])[..., 0]


class WithLatent(RelationProgram):
    def latents(self, batch, plates):
        with plates.relations:
            return {"weight": pyro.sample("weight", dist.LogNormal(0.0, 1.0))}

    def log_likelihood(self, batch, logs):
        return super().log_likelihood(batch, logs) + logs["weight"][..., None] * late(batch)


def fit(program, steps=3):
    options = {"inference": "svi", "steps": steps, "without": ["occurrence"], "features": ["unigram"]}
    return RelationModel(2, program=program, **options).fit(TEXTS)


def tables(model):
    return [posterior.probabilities.tolist() for posterior in model.posteriors(NEW)]


@pytest.mark.parametrize("program", [WithParam, WithModule, WithLatent])
def test_what_is_added_is_trained_repeats_and_survives_saving(program, tmp_path):
    model = fit(program)
    trained, earlier = model.stage().kept.state(), fit(program, steps=1).stage().kept.state()
    assert trained and all((trained[name] != earlier[name]).any() for name in trained)
    assert tables(model) == tables(model)
    model.save(tmp_path / "first")
    RelationModel.load(tmp_path / "first", program=program).save(tmp_path / "second")
    assert tables(RelationModel.load(tmp_path / "second", program=program)) == tables(model)
    assert not list(pyro.get_param_store().keys())
    with pytest.raises(InputError, match="not the program that was fitted"):
        tables(RelationModel.load(tmp_path / "first", program=RelationProgram))


@pytest.mark.filterwarnings("ignore:Found vars in model but not guide")
def test_a_latent_that_nothing_infers_is_pointed_out():
    class Unguided(RelationProgram):
        def model(self, documents=None):
            pyro.sample("noise", dist.Normal(0.0, 1.0))
            super().model(documents)

    class OfEachDocument(RelationProgram):
        def latents(self, batch, plates):
            with plates.documents:
                return {"mood": pyro.sample("mood", dist.Normal(0.0, 1.0))}

    with pytest.warns(RelextractWarning, match="leaves noise at the prior"):
        fit(Unguided, steps=1)
    with pytest.raises(InputError, match="write `guide_latents`"):
        fit(OfEachDocument)


def test_fits_in_threads_do_not_share_pyros_state():
    expected = tables(fit(WithParam, steps=1))
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(lambda _: tables(fit(WithParam, steps=1)), range(2))) == [expected] * 2
