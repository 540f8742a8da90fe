import cv2
import numpy as np
import pytest

from core.reading.ink import find_blots


@pytest.mark.parametrize("share", [0, 0.05, 0.3, 0.6, 1])
def test_traced_blots_are_the_connected_components(share):
    chance = np.random.default_rng(0)
    for _ in range(20):
        ink = (chance.random(chance.integers(1, 60, 2)) < share).astype(np.uint8) * 255
        _, labels, expected, _ = cv2.connectedComponentsWithStats(ink)
        blots, seeds = find_blots(ink)
        own = labels[seeds[:, 1], seeds[:, 0]]
        assert sorted(own) == list(range(1, len(expected)))
        assert blots.tolist() == expected[own, :4].tolist()
