"""Each task's answer, checked on a grid where the right words are plain from their names."""

from random import Random

import pytest
from pages import typed

from core.layout.layout import Layout
from core.training.pretext import INSTRUCTIONS, match_to_fill, search_all_directions, search_one_direction

ROWS, COLUMNS = "abcdef", "uvwxyz"
LAYOUT = Layout(typed("\n".join(" ".join(row + column for column in COLUMNS) for row in ROWS)))
STEPS = {"left": (0, -1), "right": (0, 1), "above": (-1, 0), "below": (1, 0)}
COUNTS = {"one": 1, "two": 2, "three": 3}


def cell(piece):
    row, column = LAYOUT.pieces[piece].text
    return ROWS.index(row), COLUMNS.index(column)


def ask(task, seed):
    question = task(LAYOUT, LAYOUT.pages[0], Random(seed))
    assert question.instruction in INSTRUCTIONS
    return question


@pytest.mark.parametrize("seed", range(20))
def test_match_to_fill_wants_the_words_between(seed):
    question = ask(match_to_fill, seed)
    (row, first), (same_row, last) = map(cell, question.anchors)
    assert row == same_row
    assert [[cell(piece) for piece in span] for span in question.answer] == [[(row, c) for c in range(first + 1, last)]]


@pytest.mark.parametrize("seed", range(20))
def test_search_one_direction_wants_the_nearest_words_that_way(seed):
    question = ask(search_one_direction, seed)
    count, way = question.instruction.split()
    row, column = cell(question.anchors[0])
    wanted = [(row + STEPS[way][0] * far, column + STEPS[way][1] * far) for far in range(1, COUNTS[count] + 1)]
    assert [cell(span[0]) for span in question.answer] == [(r, c) for r, c in wanted if 0 <= r < 6 and 0 <= c < 6]


@pytest.mark.parametrize("seed", range(20))
def test_search_all_directions_wants_the_nearest_words_of_all(seed):
    question = ask(search_all_directions, seed)
    row, column = cell(question.anchors[0])
    # The gap between rows is narrower than that between columns, and a corner is farther than either.
    rank = {(1, 0): 0, (0, 1): 1, (1, 1): 2}
    ranks = {piece: rank.get((abs(cell(piece)[0] - row), abs(cell(piece)[1] - column)), 3) for piece in LAYOUT.pages[0]}
    count = COUNTS[question.instruction.split()[0]]
    assert [ranks[span[0]] for span in question.answer] == sorted(ranks.values())[:count]
