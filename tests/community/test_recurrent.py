import numpy as np
import pytest
import torch
from torch import nn

from relextract.community.paper.recurrent import BidirectionalGRU, pack
from relextract.community.training import seeded


@pytest.mark.parametrize("lengths", [[1], [1, 1, 1], [4, 1, 7, 2, 7, 3]])
def test_values_and_gradients_equal_pytorchs_gru(lengths):
    with seeded(0):
        ours, theirs = BidirectionalGRU(5, 3).double(), nn.GRU(5, 3, bidirectional=True).double()
        rows = torch.randn(sum(lengths), 5, dtype=torch.float64, requires_grad=True)
        probe = torch.randn(sum(lengths), 6, dtype=torch.float64)
    names = {"input_weight": "weight_ih", "input_bias": "bias_ih"}
    names |= {"hidden_weight": "weight_hh", "hidden_bias": "bias_hh"}
    weights = {
        f"{name}_l0{suffix}": getattr(ours, own)[direction].transpose(1, 2).flatten(0, 1).squeeze(1)
        for own, name in names.items()
        for direction, suffix in enumerate(["", "_reverse"])
    }
    expected = torch.cat([torch.func.functional_call(theirs, weights, one)[0] for one in rows.split(lengths)])

    packing = pack(np.arange(sum(lengths)), np.array(lengths), "cpu")
    found = ours(rows[packing.source], packing)[packing.source.argsort()]

    torch.testing.assert_close(found, expected)
    leaves = [rows, *ours.parameters()]
    torch.testing.assert_close(
        torch.autograd.grad((found * probe).sum(), leaves),
        torch.autograd.grad((expected * probe).sum(), leaves),
    )
