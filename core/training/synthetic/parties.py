"""Addresses and contact details of whoever sells, buys or receives."""

from collections.abc import Mapping

from core.training.synthetic.lexicon import roles
from core.training.synthetic.phrases import Phrase, filled, joined, marked, plain
from core.training.synthetic.writer import Writer

# These are known by their look, so they are often printed without a caption.
SELF_EVIDENT = {"seller_email": 0.6, "website": 0.85, "seller_phone": 0.25, "registration": 0.3, "buyer_email": 0.5}


def address(writer: Writer, party: str, one_line: bool = False) -> Phrase:
    def part(slot: str) -> Phrase:
        role, text = f"{party}_{slot}", writer.text(slot)
        return marked(role, text) if role in roles() else plain(text)

    template = writer.text("address")
    if writer.family == "invoice" and writer.dice.chance(0.2):
        template += "\n<COUNTRY>"
    if one_line:
        template = template.replace(",\n", "\n").replace("\n", writer.dice.favour((", ", " - ", " ", " · ")))
    return marked(f"{party}_address", filled(template, part, runs=False))


def contacts(writer: Writer, chances: Mapping[str, float]) -> list[Phrase]:
    """A line for each of the details that chance picks; now and then two share one."""
    lines: list[Phrase] = []
    for role in writer.dice.jumbled(writer.dice.some(chances), 2.5):
        bare = writer.dice.chance(SELF_EVIDENT.get(role, 0))
        line = writer.value(role) if bare else writer.inline(writer.pair(role))
        if lines and writer.dice.chance(0.6 if role == "seller_fax" else 0.08):
            line = joined([lines.pop(), line], "  ")
        lines.append(line)
    return lines
