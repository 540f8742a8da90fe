"""The paper's three equations, each against an example worked out another way."""

import math

import pytest
import torch
from pages import typed

from core.compositor.attention import Asked
from core.compositor.generator import Vectors
from core.compositor.matchers import answers, bio_loss, sequential_losses
from core.compositor.model import WIDTH, Compositor, Match
from core.compositor.resampler import Resampler
from core.layout.layout import Layout

LAYOUT = Layout(typed("pay Harbour Supplies"))


def padded(*rows):
    return torch.nn.functional.pad(torch.tensor(rows, dtype=torch.float), (0, WIDTH - 2))


def test_equation_1_is_attention_from_queries_and_prompt_to_page_and_themselves():
    torch.manual_seed(0)
    resampler, prompt, page = Resampler(8), torch.randn(1, 2, 8), torch.randn(5, 8)
    block = resampler.attend
    combined = torch.cat([resampler.queries + prompt[0].mean(0), prompt[0]])
    keys, values = block.key_value(block.memory_norm(torch.cat([page, combined]))).chunk(2, dim=1)
    heads = zip(
        *(part.chunk(4, dim=1) for part in (block.query(block.query_norm(combined)), keys, values)), strict=True
    )
    heard = combined + block.out(torch.cat([(q @ k.T / math.sqrt(2)).softmax(1) @ v for q, k, v in heads], dim=1))

    resampled, real = resampler(prompt, torch.ones(1, 2, dtype=torch.bool), [Asked(page, 1)])

    assert real.all()
    torch.testing.assert_close(resampled[0], heard + block.feed(heard))


def test_only_the_prompt_aware_resampler_looks_for_what_was_asked():
    torch.manual_seed(0)
    resampler, prompts, page = Resampler(8), torch.randn(2, 2, 8), torch.randn(5, 8)
    real = torch.ones(2, 2, dtype=torch.bool)
    aware, plain = (resampler(prompts, real, [Asked(page, 2)], prompt_aware)[0][:, 0] for prompt_aware in (True, False))
    assert not torch.allclose(*aware)
    torch.testing.assert_close(*plain)


def test_equation_2_is_binary_cross_entropy_over_pieces_and_tags():
    source = padded((1, 0), (0, 1), (1, 1))
    tags = padded((-1, 2), (1, 1), (3, -2))[None]
    # M = X_m · V_r, a row for each piece; the right tags are O, B and I.
    similarity, right = [(-1, 1, 3), (2, 1, -2), (1, 2, 1)], [(0, 0, 1), (1, 0, 0), (0, 1, 0)]
    pairs = [pair for rows in zip(similarity, right, strict=True) for pair in zip(*rows, strict=True)]
    wanted = -sum(math.log(1 / (1 + math.exp(-m)) if y else 1 - 1 / (1 + math.exp(-m))) for m, y in pairs)

    loss = bio_loss(Match(source, Vectors(tags, None, None)), answers(LAYOUT, range(3), [[(1, 2)]]))

    assert loss.item() == pytest.approx(wanted, rel=1e-5)


def test_equation_3_is_cross_entropy_over_each_pointer_with_sep_and_eos():
    model = Compositor(4).requires_grad_(False)
    model.sep.copy_(padded((0, -1))[0])
    model.eos.copy_(padded((-1, 0))[0])
    # With these weights V_seq is (1, 2) at every step inside a value.
    model.generator.point.weight.zero_()
    model.generator.point.bias.copy_(padded((1, 2))[0] / model.generator.scale)
    match = Match(padded((1, 0), (0, 1), (1, 1)), Vectors(None, padded((-1, 2)), torch.zeros(1, WIDTH)))

    def surprise(right, *others):
        return -math.log(math.exp(right) / sum(map(math.exp, (right, *others))))

    wanted = (
        surprise(2, -1, 1, 1)  # "Harbour", against "pay", "Supplies" and [EOS]
        + surprise(3, -2)  # "Supplies", against [SEP]
        + surprise(-2)  # [SEP], the only choice at the end of the page
        + surprise(1, -1, 1)  # [EOS], against "pay" and "Supplies"
    )
    assert sequential_losses(model, [match], [answers(LAYOUT, range(3), [[(1, 2)]])]).item() == pytest.approx(wanted)
