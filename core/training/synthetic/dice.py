"""The kinds of random choice that the generator makes."""

import random
from collections.abc import Mapping, Sequence
from typing import TypeVar

T = TypeVar("T")


class Dice(random.Random):
    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def favour(self, options: Sequence[T]) -> T:
        """Any of the options, the early ones more often."""
        return options[int(len(options) * self.random() ** 1.8)]

    def weighted(self, weights: Mapping[T, float]) -> T:
        return self.choices(list(weights), list(weights.values()))[0]

    def some(self, chances: Mapping[T, float]) -> list[T]:
        """Each option with its own probability, in the given order."""
        return [option for option, probability in chances.items() if self.chance(probability)]

    def jumbled(self, options: Sequence[T], reach: float) -> list[T]:
        """The options roughly in order: two may swap if they are under `reach` places apart."""
        order = sorted(range(len(options)), key=lambda place: place + self.uniform(0, reach))
        return [options[place] for place in order]
