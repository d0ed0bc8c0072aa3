"""The compiled kernels, against NumPy and torch."""

import numba
import numpy as np
import pytest
import torch
from scipy.linalg import block_diag, hadamard

from graph2text.kernels.hadamard import mix
from graph2text.kernels.tiles import tile
from graph2text.nn.packed import Int16Linear, PackedLinear

ERRORS = {"fp32": 1e-5, "int16": 1e-3, "int8": 2e-2}


@pytest.mark.parametrize("precision", ERRORS)
@pytest.mark.parametrize("rows, inputs, outputs", [(1, 1, 1), (9, 33, 21), (128, 96, 64), (247, 50, 70)])
def test_a_product_is_close_in_each_row_and_the_same_in_any_batch(precision, rows, inputs, outputs, threads):
    torch.manual_seed(0)
    layer = torch.nn.Linear(inputs, outputs, bias=rows < 100).requires_grad_(False)
    x = torch.randn(rows, inputs) * torch.tensor([1, 0, 1e-9, 10, 1e6]).repeat(50)[:rows, None]
    packed = PackedLinear.of(layer.weight, layer.bias, precision)
    expected, found = layer(x), packed(x)
    assert ((found - expected).norm(dim=1) <= ERRORS[precision] * expected.norm(dim=1)).all()
    assert all(torch.equal(packed(x[start:]), found[start:]) for start in range(min(rows, 6)))
    threads(2)
    assert torch.equal(packed(x[None])[0], found) and torch.get_num_threads() == 2


@pytest.mark.parametrize("precision", ["int16", "int8"])
def test_the_largest_sums_do_not_overflow(precision):
    x = torch.cat([torch.ones(1, 8192), -torch.eye(8192)[:1]])
    torch.testing.assert_close(PackedLinear.of(x, None, precision)(x), x @ x.T, rtol=1e-2, atol=0)


def test_a_row_is_mixed_by_a_hadamard_matrix_for_each_whole_block():
    row, out = np.random.default_rng(0).normal(size=150).astype(np.float32), np.zeros(150, np.float32)
    mix(row, out)
    np.testing.assert_allclose(out, row @ block_diag(*[hadamard(64) / 8] * 2, np.eye(22)), atol=1e-5)


def test_one_huge_value_does_not_round_the_rest_of_its_row_to_zero():
    torch.manual_seed(0)
    x, weight = torch.randn(20, 2048), torch.randn(64, 2048)
    x[:, 7], weight[:, 7] = 1000, 0
    expected = x @ weight.T
    assert (PackedLinear.of(weight, None, "int8")(x) - expected).norm() < 0.4 * expected.norm()


@pytest.mark.parametrize("value", [torch.nan, torch.inf])
def test_rounding_does_not_hide_a_run_that_has_diverged(value):
    found = PackedLinear.of(torch.ones(3, 2), None, "int16")(torch.tensor([[1, value], [1, 2]]))
    assert found.isfinite().tolist() == [[False] * 3, [True] * 3]


@pytest.mark.parametrize(
    "kinds, group", [(("float32", "float32"), 1), (("int16", "int16"), 2), (("uint8", "int8"), 4)]
)
@pytest.mark.parametrize("width", [16, 32])
def test_the_panels_of_both_avx2_and_avx512_are_multiplied(width, kinds, group):
    rng = np.random.default_rng(0)
    x, panel = (
        rng.integers(-63, 63, shape).astype(kind)
        for shape, kind in zip([(3, 8 * group), (8, width, group)], kinds, strict=True)
    )
    out = np.zeros((3, width), np.float32)
    numba.njit(lambda x, panel, out: tile(3, width, x, panel, out, 0, 0))(x, panel, out)
    assert (out == np.einsum("rsg,swg->rw", x.reshape(3, 8, group), panel, dtype=float)).all()


def test_a_frozen_layer_in_int16_has_the_gradient_of_the_real_one():
    torch.manual_seed(0)
    layer, x, weights = torch.nn.Linear(40, 21), torch.randn(7, 40, requires_grad=True), torch.randn(7, 21)
    rounded = Int16Linear(layer.weight, layer.bias)
    found, expected = (torch.autograd.grad((f(x).relu_() * weights).sum(), x)[0] for f in (rounded, layer))
    torch.testing.assert_close(found, expected, atol=1e-3, rtol=0)
