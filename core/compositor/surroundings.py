"""The context features themselves: what surrounds each piece, in terms that fit any document."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.layout.layout import Indices, Layout
from core.layout.neighbours import NOTHING, stacked
from core.layout.wording import grams, outline, shape, token_names

_CAPTION_WORDS = 5
_FAR = 0.6
_PLACE_GRIDS = (5, 12, 30, 75)


class Block(NamedTuple):
    """One group of features. They are listed once for each unit (a token, segment or line) that pieces share."""

    group: str
    unit_of: Indices  # for each piece; NOTHING where it has no such unit
    units: Sequence[Sequence[str]]
    usual_size: int | None = None  # for open-ended lists, whose length must not dilute each feature
    strength: NDArray[np.floating] | float = 1.0  # for each piece


def _nearness(distance: NDArray[np.floating]) -> NDArray[np.floating]:
    """1 up to a distance of 1, and then falling away."""
    return np.maximum(1 / np.sqrt(np.maximum(distance, 1)), _FAR)


@lru_cache(maxsize=1 << 10)
def _cells_at(step: float) -> tuple[str, ...]:
    return tuple(f"{grid}:{int(step / 300 * grid + shift)}:{shift}" for grid in _PLACE_GRIDS for shift in (0.25, 0.75))


class Surroundings:
    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.names = token_names(layout)
        self.word_names = [name if name[:1] != "<" else None for name in self.names]
        self.firsts = np.array([token.start for token in layout.tokens], np.intp)
        self.line_tokens = [self._tokens_in(line) for line in layout.lines]
        self.line_pages = [layout.pieces[line.start].page for line in layout.lines]
        self.line_words = [self._words(tokens) for tokens in self.line_tokens]
        # Across the printed area, since a scanner may put a receipt anywhere on its glass.
        self.places = np.zeros_like(layout.token_boxes)
        for page in filter(None, layout.pages):
            tokens = self._tokens_in(page, marks=True)
            boxes = layout.token_boxes[tokens]
            low, high = boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)
            self.places[tokens] = (boxes - np.tile(low, 2)) / np.tile(np.maximum(high - low, 1e-3), 2)

    def _tokens_in(self, pieces: range, marks: bool = False) -> list[int]:
        tokens = range(self.layout.token_of[pieces[0]], self.layout.token_of[pieces[-1]] + 1)
        return [token for token in tokens if marks or self.names[token] != "<mark>"]

    def _words(self, tokens: Sequence[int]) -> list[str]:
        words = dict.fromkeys(map(self.word_names.__getitem__, tokens))
        return [word for word in words if word is not None]

    def blocks(self) -> Iterator[Block]:
        yield from self._own()
        yield from self._along_the_line()
        yield from self._nearby_segments()
        yield from self._nearby_lines()
        yield from self._place()
        yield Block("heading", self.layout.token_of, self._headings(), usual_size=6)

    def _own(self) -> Iterator[Block]:
        layout, edges = self.layout, []
        for index, piece in enumerate(layout.pieces):
            token = layout.token_at(index)
            if index == token.start:
                edges.append(["token"] if token.type != "mark" else ["mark"])
            else:
                edges.append(
                    [f"in {token.type}", f"after {outline(layout.pieces[index - 1].text)} {outline(piece.text)}"]
                )
        yield Block("edge", np.arange(len(layout)), edges)
        groups = [piece.group for piece in layout.pieces]
        firsts = {group: index for index, group in reversed(list(enumerate(groups)))}
        inner = [NOTHING if group is None else int(firsts[group] != index) for index, group in enumerate(groups)]
        yield Block("given line", np.array(inner, np.intp), [["first"], ["inner"]])
        types, shapes, texts = [], [], []
        for token, text in zip(layout.tokens, layout.token_texts, strict=True):
            family = {"word": "word", "mark": "mark", "date": "date", "time": "time", "tick": "tick"}.get(token.type)
            types.append([token.type, f"like {family or 'figure'}"])
            if token.type in ("amount", "date", "tick"):
                shapes.append([f"{token.type} {shape(text)[-3:] if token.type == 'amount' else ''}"])
            else:
                shapes.append(
                    [
                        f"= {shape(text)}",
                        f"~ {outline(text)}",
                        f"{token.type} {min(len(text), 18) // 3}",
                        shape(text[0]),
                    ]
                )
            texts.append(grams(text.casefold()[:16]))
        yield Block("type", layout.token_of, types)
        yield Block("shape", layout.token_of, shapes)
        yield Block("text", layout.token_of, texts)

    def _along_the_line(self) -> Iterator[Block]:
        layout, names = self.layout, self.names
        groups: dict[str, list[Sequence[str]]] = {
            group: [()] * len(names)
            for group in ("caption", "whole caption", "previous", "left", "next", "right", "rest", "ordinal", "apart")
        }
        distances = np.ones(len(names))
        boxes, heights = layout.token_boxes.tolist(), layout.heights[self.firsts].tolist()
        for line in self.line_tokens:
            segments = layout.segment_of[self.firsts[line]].tolist()
            totals, seen = Counter(layout.tokens[token].type for token in line), Counter[str]()
            caption: list[str] = []
            since = caption_end = 0
            for at, token in enumerate(line):
                type_ = layout.tokens[token].type
                opens = at == 0 or segments[at] != segments[at - 1]
                closes = at == len(line) - 1 or segments[at] != segments[at + 1]
                said, distance = "".join(caption[-_CAPTION_WORDS:]), min(since, 3)
                groups["caption"][token] = [f"{distance}{gram}" for gram in grams(said[-28:])]
                groups["whole caption"][token] = [f"{distance} {said}", f"{distance}-{''.join(caption[-1:])}"]
                before, after = line[max(0, at - 8) : at], line[at + 1 : at + 9]
                groups["previous"][token] = self._beside(before[::-1])
                groups["next"][token] = self._beside(after)
                groups["left"][token] = self._words(before) or ["<none>"]
                groups["right"][token] = self._words(after) or ["<none>"]
                rest = [
                    other
                    for other, segment in zip(line[at : at + 6], segments[at:], strict=False)
                    if segment == segments[at]
                ]
                groups["rest"][token] = grams("".join(self._words(rest))[:24])
                groups["ordinal"][token] = [
                    f"{type_} {min(seen[type_], 5)}",
                    f"{type_} -{min(totals[type_] - seen[type_], 5)}",
                ]
                colon = token > 0 and layout.token_texts[token - 1][-1] in ":#"
                groups["apart"][token] = [f"opens {opens or colon}", f"{opens or colon} {closes}", f"colon {colon}"]
                if not caption:
                    distances[token] = np.inf
                elif layout.token_texts[caption_end + 1] != ":":
                    gap = boxes[token][0] - boxes[caption_end][2]
                    # A figure may stand far from its caption. Text that does is likelier another block.
                    reach = 12 if type_ in ("amount", "date") else 4
                    distances[token] = gap / heights[token] / reach
                seen[type_] += 1
                if type_ != "word":
                    since += 1
                else:
                    caption_end = token
                    caption = [names[token]] if opens or since else [*caption, names[token]]
                    since = 0
        nearness = _nearness(distances)[layout.token_of]
        for group, units in groups.items():
            leftward = group in ("caption", "whole caption", "previous", "left")
            yield Block(group, layout.token_of, units, strength=nearness if leftward else 1.0)

    def _beside(self, tokens: Sequence[int]) -> list[str]:
        if not tokens:
            return ["<none>"]
        types = [self.layout.tokens[token].type for token in tokens[:2]]
        return [self.names[tokens[0]], f"a {types[0]}", " ".join(types) + "."]

    def _nearby_segments(self) -> Iterator[Block]:
        layout, contents = self.layout, []
        for segment in layout.segments:
            tokens = self._tokens_in(segment)
            words = "".join(self._words(tokens))
            types = dict.fromkeys(f"<{layout.tokens[token].type}>" for token in tokens)
            contents.append([*(grams(words[:20]) if words else ()), *types])
        above, below = stacked(layout)
        # NOTHING indexes the last element, which makes "above nothing" nothing.
        above_segment = np.append(above[layout.token_of[[segment.start for segment in layout.segments]]], NOTHING)
        yield Block("two above", above_segment[above][layout.token_of], contents)
        yield Block("below", below[layout.token_of], contents)
        heights = layout.heights[self.firsts]
        rise = (layout.token_boxes[:, 1] - layout.segment_boxes[above, 3]) / heights
        nearness = np.where(above == NOTHING, _FAR, _nearness(rise / 1.5))
        yield Block("above", above[layout.token_of], contents, strength=nearness[layout.token_of])
        indent = np.abs(layout.token_boxes[:, 0] - layout.segment_boxes[above, 0]) / heights
        size = np.log(heights / np.median(heights)) if len(heights) else heights
        spacing = [
            [
                f"rise {bisect_left((0.4, 0.9, 1.8, 4), r) if a != NOTHING else 9}",
                f"flush {i < 0.5}",
                f"size {round(s * 4)}",
            ]
            for a, r, i, s in zip(above.tolist(), rise.tolist(), indent.tolist(), size.tolist(), strict=True)
        ]
        yield Block("spacing", layout.token_of, spacing)

    def _nearby_lines(self) -> Iterator[Block]:
        layout, count = self.layout, len(self.layout.lines)
        forms, contents = [], []
        for tokens, words in zip(self.line_tokens, self.line_words, strict=True):
            types = [type_ for type_, _ in groupby(layout.tokens[token].type for token in tokens)]
            figures = [token for token in tokens if layout.tokens[token].type not in ("word", "code")]
            placed = [
                f"{layout.tokens[t].type} {int(self.places[t, 2] * 8 + shift)}{shift}"
                for t in figures
                for shift in (0, 0.5)
            ]
            forms.append([" ".join(types), f"figures {len(figures)}", *dict.fromkeys(placed)])
            contents.append([*words[:12], f"<{' '.join(types[:4])}>"])
        yield Block("line form", layout.line_of, forms)
        for group, step in (("line before", -1), ("line after", 1)):
            yield Block(group, np.where((layout.line_of + step) < count, layout.line_of + step, NOTHING), contents)
        for group, low, high in (("lines before", -5, 0), ("lines after", 1, 6)):
            near = [self.line_words[max(0, line + low) : max(0, line + high)] for line in range(count)]
            yield Block(
                group, layout.line_of, [list(dict.fromkeys(w for words in lines for w in words[:8])) for lines in near]
            )
        yield Block("landmarks", layout.line_of, self._landmarks(), usual_size=40)
        openings = ["".join(words[:2]) for words in self.line_words]
        total, seen, turns = Counter(openings), Counter[str](), []
        for opening in openings:
            seen[opening] += 1
            turns.append([f"first {seen[opening] == 1}", f"last {seen[opening] == total[opening]}"])
        yield Block("turn", layout.line_of, turns)

    def _landmarks(self) -> list[list[str]]:
        """For each line, which of its page's lines come before it and which after, each known by its first word."""
        landmarks = []
        for _, page in groupby(range(len(self.line_pages)), self.line_pages.__getitem__):
            openings = [self.line_words[line][:1] for line in page]
            counts = Counter(word for opening in openings for word in opening)
            rare = [(at, word) for at, opening in enumerate(openings) for word in opening if counts[word] <= 2]
            landmarks += [
                [f"{'<' if at < line else '>'}{word}" for at, word in rare if at != line]
                for line in range(len(openings))
            ]
        return landmarks

    def _headings(self) -> list[list[str]]:
        """For each token, the words anywhere above it in its column."""
        layout, headings = self.layout, []
        for page in filter(None, layout.pages):
            tokens = np.array(self._tokens_in(page, marks=True))
            words = tokens[[layout.tokens[token].type == "word" for token in tokens]]
            own, other = layout.token_boxes[tokens, None], layout.token_boxes[words]
            reach = layout.heights[self.firsts[tokens], None] / 2
            over = (
                (other[:, 0] < own[..., 2] + reach)
                & (other[:, 2] > own[..., 0] - reach)
                & (other[:, 3] < own[..., 1] + reach)
            )
            names = np.array([self.names[word] for word in words], object)
            headings += [list(dict.fromkeys(names[row])) for row in over]
        return headings

    def _place(self) -> Iterator[Block]:
        layout = self.layout
        for group, edge in (("left edge", 0), ("right edge", 2), ("top", 1)):
            # Finer than the finest grid, so that tokens at one place share a unit.
            steps, unit_of = np.unique(np.round(self.places[:, edge] * 300), return_inverse=True)
            units = [_cells_at(step) for step in steps.tolist()]
            yield Block(group, unit_of[layout.token_of], units)
        printed = sorted(set(self.line_pages))
        pages = [[f"first {page == printed[0]}", f"last {page == printed[-1]}"] for page in self.line_pages]
        yield Block("page", layout.line_of, pages)
