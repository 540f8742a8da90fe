"""Control totals: what an export should add up to once it is in the accounts."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from decimal import Decimal

from core.export.profile import KeysByTemplate, Profile
from core.export.styles import is_figure
from core.export.table import keys_of
from core.schema import Result


class Totals:
    """Each exported amount outside the line items, counted once a document. Duplicates and failures add nothing."""

    def __init__(self, templates: KeysByTemplate, profile: Profile) -> None:
        self.documents = 0
        self.sums: dict[str, dict[str, Decimal]] = defaultdict(dict)  # by column title, then currency ("" for none)
        self.missing: Counter[str] = Counter()  # by column title: the documents that have no figure there
        self._templates, self._columns = templates, [column for column in profile.columns if column.shows == "value"]
        self._titles: dict[str | None, dict[str, str]] = {}

    def add(self, result: Result) -> None:
        self.documents += 1
        if result.status not in ("ok", "review"):
            return
        titles = self._titles_in(result.template)
        amounts = [value for value in result.values if value.key in titles and is_figure(value.value or "")]
        # Many invoices print their currency beside the total alone.
        printed = {value.currency for value in amounts if value.currency}
        usual = printed.pop() if len(printed) == 1 else ""
        for value in amounts:
            sums, currency = self.sums[titles[value.key]], value.currency or usual
            sums[currency] = sums.get(currency, 0) + Decimal(value.value or 0)
        for name in titles.keys() - {value.key for value in amounts}:
            self.missing[titles[name]] += 1

    def counting(self, results: Iterable[Result]) -> Iterator[Result]:
        for result in results:
            self.add(result)
            yield result

    def lines(self) -> list[str]:
        lines = []
        for title in dict.fromkeys(column.title for column in self._columns):
            parts = [f"{total:,f} {currency}".strip() for currency, total in sorted(self.sums.get(title, {}).items())]
            if self.missing[title]:
                parts.append(f"empty in {self.missing[title]:,} of {self.documents:,}")
            if parts:
                lines.append(f"{title}: {'; '.join(parts)}")
        return lines

    def _titles_in(self, template: str | None) -> dict[str, str]:
        if template not in self._titles:
            keys = keys_of(self._templates, template)
            shown = [(column.key_in(keys, template), column.title) for column in reversed(self._columns)]
            self._titles[template] = {
                key.name: title for key, title in shown if key and key.kind == "amount" and key.repeats != "column"
            }
        return self._titles[template]
