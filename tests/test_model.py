import itertools
import math

import pytest
import torch
from helpers import random_examples

from graph2text.graphs.levi import EDGE_TYPES
from graph2text.kinds.backbone.lora import LowRankLinear
from graph2text.kinds.backbone.t5 import RMSNorm
from graph2text.kinds.sequence.batch import collate
from graph2text.kinds.sequence.codec import SequenceCodec
from graph2text.kinds.sequence.generation import generate
from graph2text.kinds.sequence.network import HetGTModel
from graph2text.nn.hetgt import HetGTStack
from graph2text.nn.layers import Dropout
from graph2text.nn.losses import LossOfLogits, summed_loss
from graph2text.settings import Architecture, Preprocessing, SequenceSettings
from graph2text.training.muon import orthogonalize
from graph2text.training.optimizers import learning_rate
from graph2text.training.state import MicroBatch, TrainState

CPU = torch.device("cpu")
SIZES = {"width": 8, "heads": 2, "feed_forward": 12, "encoder_layers": 3, "decoder_layers": 2, "dropout": 0}
EXAMPLES = random_examples(5)
CODEC = SequenceCodec.learn(EXAMPLES, Preprocessing(merges=12))
ITEMS = [CODEC.encode(example, example.texts[0]) for example in EXAMPLES]


def randomized(module):
    """Biases and norms get random values too, so that none can be left out unnoticed."""
    torch.manual_seed(0)
    for parameter in module.parameters():
        torch.nn.init.normal_(parameter, std=0.5)
    return module.eval()


def encoder(**settings):
    return randomized(HetGTStack(Architecture(**SIZES | settings)))


def network(**settings):
    return randomized(HetGTModel(len(CODEC.vocabulary), Architecture(**SIZES | settings)))


def neighbours(item, subgraph, i):
    if subgraph == "full":
        return list(range(len(item.nodes)))
    default = [(s, t) for s, t, kind in item.edges.tolist() if EDGE_TYPES[kind] == "default"]
    parents, children = {s for s, t in default if t == i}, {t for s, t in default if s == i}
    return sorted({i} | {"default": parents, "reverse": children, "connected": parents | children}[subgraph])


def plain_layer(layer, settings, item, x):
    """Equations 2 to 6, one node, subgraph, head and neighbour at a time."""
    size = settings.width // settings.heads
    normed, rows = layer.norm(x), []
    for i in range(len(x)):
        z = []
        for subgraph, scorer in zip(settings.subgraphs, layer.scorers, strict=True):
            for head in range(settings.heads):
                part = slice(head * size, (head + 1) * size)
                values, e = layer.value(normed)[:, part], {}
                for j in neighbours(item, subgraph, i):
                    if settings.attention == "dot" or subgraph == "full":
                        e[j] = scorer.query(normed[i])[part] @ scorer.key(normed[j])[part] / math.sqrt(size)
                    else:
                        product = scorer.a[:, head].flatten() @ torch.cat([values[i], values[j]])
                        e[j] = max(product, 0.01 * product)
                total = sum(score.exp() for score in e.values())
                z.append(sum(score.exp() / total * values[j] for j, score in e.items()))
        y, ffn = x[i] + layer.output(torch.cat(z)), layer.feed_forward
        rows.append(y + ffn.outer(ffn.inner(ffn.norm(y)).clamp(min=0)))
    return torch.stack(rows)


def plain_encoder(model, item, x):
    def join(module, states):
        return module.projection(module.norm(torch.cat(states, dim=1)))

    states, aggregation = [x], model.settings.aggregation
    for i, layer in enumerate(model.layers):
        below = join(model.dense[i - 1], states) if aggregation == "dense" and i else states[-1]
        states.append(plain_layer(layer, model.settings, item, below))
    return join(model.final, states) if aggregation == "jump" else model.final(states[-1])


@pytest.mark.parametrize("backend", ["dense", "sparse"])
@pytest.mark.parametrize(
    "attention, aggregation", [("additive", "jump"), ("dot", "dense"), ("additive", "residual")]
)
@torch.no_grad()
def test_the_encoder_equals_a_plain_loop_over_the_equations(backend, attention, aggregation):
    model = encoder(backend=backend, attention=attention, aggregation=aggregation, encoder_layers=2)
    items = ITEMS[1:4]
    inputs = [torch.randn(len(item.nodes), 8) for item in items]
    expected = torch.cat([plain_encoder(model, item, x) for item, x in zip(items, inputs, strict=True)])
    actual = model(collate(items, False, CPU).graph, torch.cat(inputs))
    torch.testing.assert_close(actual, expected, atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("attention", ["additive", "dot"])
def test_the_back_ends_agree_in_values_and_gradients(attention):
    batch, results = collate(ITEMS, False, CPU), []
    for backend in ("dense", "sparse"):
        model = network(backend=backend, attention=attention)
        log_probs = model(batch)
        summed_loss(log_probs, batch.target, 0.1).backward()
        results.append([log_probs, *(parameter.grad for parameter in model.parameters())])
    torch.testing.assert_close(*results, atol=1e-3, rtol=1e-3)


@pytest.mark.parametrize(
    "backend, attention", list(itertools.product(["dense", "sparse"], ["additive", "dot"]))
)
@pytest.mark.parametrize("subgraph", ["full", "connected", "default", "reverse"])
@torch.no_grad()
def test_only_neighbours_have_influence(backend, attention, subgraph):
    model = encoder(backend=backend, attention=attention, subgraphs=subgraph, encoder_layers=1)
    graph = collate(ITEMS[:2], False, CPU).graph
    x = torch.randn(graph.num_nodes(), 8)
    before, size = model(graph, x), len(ITEMS[0].nodes)
    for j in range(size):
        changed = x.clone()
        changed[j] = torch.randn(8)
        moved = (model(graph, changed) != before).any(dim=1).nonzero().flatten().tolist()
        assert moved == [i for i in range(size) if j in neighbours(ITEMS[0], subgraph, i)]


@pytest.mark.parametrize("settings", [{}, {"copying": False}, {"encoder": "transformer"}])
@torch.no_grad()
def test_cached_steps_equal_the_whole_text_and_a_batch_equals_its_items(settings):
    model = network(**settings)
    alone = []
    for item in ITEMS:
        batch = collate([item], model.linear, CPU)
        alone.append(model(batch))
        state = model.encode(batch)
        steps = [model.step(piece.view(1, 1), state)[0, 0] for piece in batch.previous]
        torch.testing.assert_close(torch.stack(steps), alone[-1], atol=1e-4, rtol=1e-4)
    together = model(collate(ITEMS, model.linear, CPU))
    torch.testing.assert_close(together, torch.cat(alone), atol=1e-4, rtol=1e-4)
    torch.testing.assert_close(together.exp().sum(dim=1), torch.ones(len(together)))


def test_the_baseline_reads_the_linearised_graph_with_no_edges():
    batch = collate(ITEMS, network(encoder="transformer").linear, CPU)
    linear = [piece for item in ITEMS for piece in item.linear]
    assert batch.pieces.tolist() == linear != collate(ITEMS, network().linear, CPU).pieces.tolist()
    assert batch.graph.num_edges() == 0


@torch.no_grad()
def test_a_closed_gate_gives_only_the_graphs_pieces():
    model = network()
    model.copier.gate.bias.fill_(-100)
    probabilities = model(collate(ITEMS[:1], False, CPU)).exp()
    on_graph = probabilities[:, sorted(set(ITEMS[0].nodes.tolist()))].sum(dim=1)
    torch.testing.assert_close(on_graph, torch.ones_like(on_graph))


def test_no_tensor_is_made_on_the_default_device(monkeypatch):
    model = network(backend="dense", dropout=0.1)
    batch = collate(ITEMS, False, CPU)
    expected = model(batch), generate([model], CODEC, ITEMS[:2], 2, 1.0, break_loops=True)
    # DGL builds its graphs on the default device, so the batch is made beforehand, in decoding's order.
    pair = collate(sorted(ITEMS[:2], key=lambda item: len(item.nodes)), False, CPU)
    monkeypatch.setattr("graph2text.kinds.sequence.graph2seq.collate", lambda *_: pair)
    with torch.device("meta"):
        assert torch.equal(model(batch), expected[0])
        assert generate([model], CODEC, ITEMS[:2], 2, 1.0, break_loops=True) == expected[1]
        assert model.train()(batch).device == CPU


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
def test_cuda_agrees_with_the_cpu():
    model, cuda = network(), torch.device("cuda")
    expected = model(collate(ITEMS, False, CPU))
    actual = model.to(cuda)(collate(ITEMS, False, cuda))
    torch.testing.assert_close(actual.cpu(), expected, atol=1e-3, rtol=1e-3)


@pytest.mark.parametrize("bf16, error", [(False, 1e-5), (True, 0.03)])
def test_our_own_gradients_of_lora_and_t5s_norm_are_autograds(bf16, error):
    norm, layer = randomized(RMSNorm(12, 0.1)), randomized(LowRankLinear(torch.nn.Linear(12, 9), 3))
    x, direction = torch.randn(5, 12, requires_grad=True), torch.randn(5, 9)
    plain = torch.nn.functional.rms_norm(x, [12], norm.weight, 0.1) @ layer.merged_weight().T
    with torch.autocast("cpu", enabled=bf16):
        fast = layer(norm(x)).mul_(1)  # in place, as T5's ReLU is
    inputs = x, norm.weight, layer.a, layer.b
    found, expected = ([y, *torch.autograd.grad((y * direction).sum(), inputs)] for y in (fast, plain))
    assert all((a - b).norm() < error * b.norm() for a, b in zip(found, expected, strict=True))


def test_dropout_keeps_its_rate_and_the_mean():
    torch.manual_seed(0)
    dropped = Dropout(0.3)(torch.ones(301, 333))
    assert (dropped == 0).float().mean() == pytest.approx(0.3, abs=0.01)
    assert dropped.mean() == pytest.approx(1, abs=0.01)


def test_the_loss_is_torchs_smoothed_cross_entropy():
    logits, target = torch.randn(7, 11), torch.randint(11, (7,))
    expected = torch.nn.functional.cross_entropy(logits, target, label_smoothing=0.1, reduction="sum")
    torch.testing.assert_close(summed_loss(logits.log_softmax(dim=1), target, 0.1), expected)


@pytest.mark.parametrize("smoothing", [0, 0.1])
@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_the_loss_that_overwrites_its_logits_has_torchs_value_and_gradient(smoothing, dtype):
    logits, target = torch.randn(6, 11, dtype=dtype, requires_grad=True), torch.randint(11, (6,))
    expected = torch.nn.CrossEntropyLoss(reduction="sum", label_smoothing=smoothing)(logits.float(), target)
    found = LossOfLogits.apply(logits.clone(), target, smoothing)
    torch.testing.assert_close(found, expected)
    torch.testing.assert_close(*(torch.autograd.grad(loss / 3, logits) for loss in (found, expected)))


@pytest.mark.parametrize("shape", [(3, 8, 20), (3, 20, 8)])
def test_muon_keeps_singular_vectors_and_levels_the_values(shape):
    x = torch.randn(shape, generator=torch.Generator().manual_seed(0))
    u, _, v = torch.linalg.svd(x, full_matrices=False)
    values = u.mT @ orthogonalize(x) @ v.mT
    torch.testing.assert_close(values, torch.eye(8).expand(3, 8, 8), atol=0.35, rtol=0)
    torch.testing.assert_close(values, torch.diag_embed(values.diagonal(dim1=1, dim2=2)), atol=1e-3, rtol=0)


def test_the_schedule():
    settings = SequenceSettings(learning_rate=1e-3, warmup=8000)
    rates = [learning_rate(step, settings) for step in (2000, 8000, 32000)]
    assert rates == pytest.approx([2.5e-4, 1e-3, 5e-4])
    assert learning_rate(32000, settings.model_copy(update={"decay": False})) == 1e-3


def test_accumulating_equals_one_larger_batch():
    gradients = []
    for groups in ([ITEMS], [ITEMS[:1], ITEMS[1:]]):
        state = TrainState(
            network(),
            SequenceSettings(**SIZES, precision="fp32"),
            lambda model, batch: summed_loss(model(batch), batch.target),
        )
        state.update([MicroBatch(collate(group, False, CPU), 0.01) for group in groups], 1)
        gradients.append([parameter.grad for parameter in state.parameters])
    torch.testing.assert_close(*gradients)
