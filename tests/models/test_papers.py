"""The papers' equations, worked by hand on tiny tensors."""

from dataclasses import replace
from math import exp, log, sqrt, tanh

import pytest
import torch
from torch import nn

from fashion_demo.captions.captioners import CAPTIONERS
from fashion_demo.captions.captioners.base import CaptionerConfig, Context
from fashion_demo.encoders.factory import encoder_config
from fashion_demo.encoders.features import Words
from fashion_demo.outfits.fusions import FUSIONS, PAPER_FUSIONS
from fashion_demo.outfits.fusions.base import Batch, Fused, FusionConfig
from fashion_demo.outfits.spaces import FullSpaces, SharedSpaces
from fashion_demo.outfits.text import BiLSTM
from fashion_demo.training.outfits.data import Blank, Labelled, Split
from fashion_demo.training.outfits.losses import ListwiseLoss, OutfitBatch, TripletBatch, TripletLoss
from fashion_demo.training.outfits.metrics import mean_of_pairs, measure

X, Y, T = [1.0, -2.0], [0.5, 2.0], 0.7  # two regions, two words and a sentence, in a common space of one dimension


def softmax(logits):
    return [exp(logit) / sum(map(exp, logits)) for logit in logits]


def dot(first, second):
    return sum(a * b for a, b in zip(first, second, strict=True))


def with_unit_weights(module):
    for name, weight in module.named_parameters():
        nn.init.constant_(weight, "bias" not in name)
    return module.requires_grad_(False).eval()


def fused(name):
    words = Words(torch.tensor([[*Y, 9.0]])[..., None], torch.tensor([[True, True, False]]), torch.tensor([[T]]))
    return with_unit_weights(FUSIONS[name](FusionConfig(name, 1, 1, 1)))(
        Batch(torch.tensor([X])[..., None], torch.zeros(1, 1), words)
    )


def test_the_common_space_is_the_mean_region():
    result = fused("common-space")
    assert (result.vector.tolist(), result.regions.tolist(), result.words.sum()) == ([[-0.5]], [[0.5, 0.5]], 0)


def test_dot_product_attention():
    alpha, result = softmax([tanh(x) * tanh(T) for x in X]), fused("dot-product")
    assert result.regions[0].tolist() == pytest.approx(alpha)
    assert result.vector[0].tolist() == pytest.approx([dot(alpha, X), T])


def test_stacked_attention():
    first = softmax([tanh(x + T) for x in X])
    second = softmax([tanh(x + T + dot(first, X)) for x in X])
    assert fused("stacked").vector[0].tolist() == pytest.approx([T + dot(first, X) + dot(second, X), T])


def test_co_attention():
    result, beta = fused("co-attention"), softmax(Y)
    merged = [sign / sqrt(2) for sign in (1, -1)]  # each F_i is two equal numbers of x_i c_t's sign, with a length of 1
    alpha = softmax([max(0, 2 * own) for own in merged])
    assert result.words[0].tolist() == pytest.approx([*beta, 0])
    assert result.regions[0].tolist() == pytest.approx(alpha)
    assert result.vector[0].tolist() == pytest.approx([1 / sqrt(2)] * 2)
    assert float(result.sentence) == pytest.approx(sum(Y) / 2)  # for the losses: the mean word, not c_t or t


def test_mfb_sums_each_group_then_takes_the_signed_root_and_normalises():
    mfb = with_unit_weights(FUSIONS["co-attention"](FusionConfig("co-attention", 1, 1, 1)).merge_regions)
    mfb.left.weight.copy_(torch.tensor([[1.0], [-4.0], [2.0], [-4.0]]))  # groups (1, 2) and (-4, -4)
    assert mfb(torch.tensor([3.0]), torch.tensor([1.0])).tolist() == pytest.approx(
        [sqrt(9 / 33), -sqrt(24 / 33)], abs=1e-3
    )


class Given(nn.Module):
    def forward(self, fused):
        return fused


def at(*degrees):
    radians = torch.tensor(degrees).deg2rad()
    return torch.stack([radians.cos(), radians.sin()], dim=1)


def plain_spaces():
    spaces = FullSpaces(2, 2, 2).requires_grad_(False)
    spaces.matrices.copy_(torch.eye(2))
    return spaces


def test_the_four_triplet_losses():
    # The anchor, the positive and the negative. cos 0 = 1, cos 60 = 0.5, cos 90 = 0 and cos 120 = -0.5.
    vectors, photos, sentences = at(0, 90, 60), at(0, 60, 120), at(0, 60, 180)
    batch = TripletBatch(
        Fused(vectors, None, None, photos, sentences), torch.tensor([0, 1, 1]), torch.tensor([[0], [1], [2]])
    )
    loss = TripletLoss(Given(), plain_spaces())
    expected = {"comp": 0.5 - 0 + 0.2, "vsim": (0.2 + 0) / 2, "tsim": (0.5 + 0.5 + 0.2 + 0) / 2, "vse": 0.2 / 6}
    assert {name: float(term) for name, term in loss.terms(batch).items()} == pytest.approx(expected, abs=1e-6)
    assert float(loss(batch)) == pytest.approx(0.7 + 5e-5 * (0.1 + 0.6) + 5e-3 * 0.2 / 6, abs=1e-6)


def test_the_listwise_loss_sets_each_item_against_the_others_of_its_type():
    members = torch.tensor([[1, 0, 1, 0], [0, 1, 0, 1]]).bool()
    batch = OutfitBatch(Fused(at(0, 60, 0, 60), None, None), torch.tensor([0, 0, 1, 1]), members, torch.ones(4))
    assert float(ListwiseLoss(Given(), plain_spaces())(batch)) == pytest.approx(
        -log(softmax([1 / 0.17, 0.5 / 0.17])[0]), abs=1e-5
    )


@torch.no_grad()
def test_each_pair_of_types_has_its_own_space():
    torch.manual_seed(0)
    vectors, types, full, shared = (
        torch.randn(4, 6),
        torch.tensor([2, 0, 1, 0]),
        FullSpaces(3, 6, 5),
        SharedSpaces(3, 6, 5, 0),
    )
    shared.weights.normal_()
    for spaces, project in (
        (full, lambda n, m: full.matrices[n] @ m),
        (shared, lambda n, m: shared.weights[n] * shared.shared(m)),
    ):
        embeddings = spaces.embed(vectors, types)
        for (a, b), cosine in zip(
            torch.cartesian_prod(*[torch.arange(4)] * 2),
            spaces.cosines(embeddings, types, embeddings, types).flatten(),
            strict=True,
        ):
            space = spaces.pair[types[a], types[b]]
            assert float(cosine) == pytest.approx(
                float(torch.cosine_similarity(project(space, vectors[a]), project(space, vectors[b]), 0)), abs=1e-5
            )


@pytest.mark.parametrize("name", PAPER_FUSIONS)
def test_each_paper_fusion_learns_from_the_four_losses(name):
    torch.manual_seed(0)
    fusion = FUSIONS[name](FusionConfig(name, 8, 8, 16))
    loss = TripletLoss(fusion, FullSpaces(2, fusion.size, 8))
    inputs = Batch(torch.randn(6, 4, 8), torch.zeros(6, 8), Words(torch.randn(6, 3, 8), torch.ones(6, 3) > 0))
    batch = TripletBatch(inputs, torch.tensor([0, 0, 0, 1, 1, 1]), torch.tensor([[0, 1, 2], [3, 4, 5], [4, 5, 3]]))
    optimizer, before = torch.optim.Adam(loss.parameters(), 1e-2), loss(batch).item()
    for _ in range(40):
        optimizer.zero_grad()
        loss(batch).backward()
        optimizer.step()
    assert loss(batch).item() < before / 10


@torch.no_grad()
def test_the_bilstm_reads_the_sentence_as_written():
    text = BiLSTM(["and", "black", "white"], 8)
    tokens = text.tokens(["Black and white, and black", "white tulle"])
    assert tokens.tolist() == [[2, 1, 3, 1, 2], [3, 0, -1, -1, -1]]
    vectors, _, sentence = text(tokens)
    assert torch.equal(sentence[1], torch.cat([vectors[1, 1, :4], vectors[1, 0, 4:]]))  # each direction's last step


def test_auc_and_fitb():
    table = torch.tensor([[0, 0.9, 0.1, 0.5], [0.9, 0, 0.3, 0.2], [0.1, 0.3, 0, torch.nan], [0.5, 0.2, torch.nan, 0]])
    labelled = [Labelled((0, 1), True), Labelled((0, 2, 3), True), Labelled((0, 3), False), Labelled((1, 3), False)]
    blanks = [Blank((0,), (2, 1, 3), 1), Blank((0, 1), (2, 3), 2)]
    metrics = measure(Split([], [], blanks, labelled), mean_of_pairs(lambda rows: table[rows][:, rows]))
    assert metrics == (3 / 4, 1 / 2, [1, 3])  # the real outfits' means are 0.9 and 0.3, and the others' 0.5 and 0.2


@torch.no_grad()
def test_the_papers_captioner_attends_from_the_last_state_and_feeds_the_glimpse_to_its_step():
    resnet = replace(encoder_config("timm/resnet18.a1_in1k"), grid=14)
    captioner = CAPTIONERS["paper"](CaptionerConfig("paper", ("<end>",), 1, 1), resnet)
    assert captioner.tuned(torch.zeros(1, 3, resnet.side, resnet.side)).regions.shape == (1, 14 * 14, 512)

    captioner = with_unit_weights(
        CAPTIONERS["paper"](CaptionerConfig("paper", ("<end>",), 1, 1), replace(resnet, channels=1))
    )
    regions, (h, c) = torch.tensor([X])[..., None], (0.3, -0.4)
    context = Context(
        regions, captioner.key(regions), torch.full((1, 1), torch.nan), torch.zeros(1, 2)
    )  # no summary input
    (hidden, _), _, attention = captioner.step(context, (torch.tensor([[h]]), torch.tensor([[c]])), torch.tensor([0]))
    alpha = softmax([tanh(a + h) for a in X])
    total = 1 + dot(alpha, X) + h  # into each gate: the word's embedding, z_t and h_{t-1}
    gate = 1 / (1 + exp(-total))
    assert attention[0].tolist() == pytest.approx(alpha)
    assert float(hidden) == pytest.approx(gate * tanh(gate * c + gate * tanh(total)), abs=1e-6)
