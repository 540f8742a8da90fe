"""What the command line says about results."""

from collections import Counter
from collections.abc import Iterable, Iterator

from core.batch.duplicates import place_of
from core.schema import Result
from gc_studio.terminal import counted

_WORDS = {"review": "to review"}


class Tally:
    def __init__(self) -> None:
        self.statuses: Counter[str] = Counter()
        self.templates: Counter[str | None] = Counter()
        self.failures: list[str] = []

    def counting(self, results: Iterable[Result]) -> Iterator[Result]:
        for result in results:
            self.statuses[result.status] += 1
            if result.status == "failed":
                self.failures.append(f"{place_of(result)}: {result.message}")
            else:
                self.templates[result.template] += 1
            yield result

    def summary(self) -> str:
        parts = ", ".join(f"{count} {_WORDS.get(status, status)}" for status, count in self.statuses.most_common())
        return counted(self.statuses.total(), "document") + (f" ({parts})" if parts else "")


def described(result: Result) -> str:
    flagged = sum(bool(value.flags) for value in result.values)
    note = result.message or (f"{counted(flagged, 'value')} flagged." if flagged else "")
    template = f" ({result.template})" if result.template else ""
    return f"{place_of(result)}: {_WORDS.get(result.status, result.status)}{template}. {note}".strip()
