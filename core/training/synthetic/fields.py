"""Gathers the marked words of a sheet into named fields."""

from collections import defaultdict
from dataclasses import dataclass

from core.document import Box
from core.schema import Key
from core.training.synthetic.lexicon import Role, roles
from core.training.synthetic.naming import NAME_SETS, english_names, foreign_names
from core.training.synthetic.phrases import Mark
from core.training.synthetic.sheet import Printed
from core.training.synthetic.writer import Writer

ABSENT_FIELDS = 7
# With dozens of rare details to choose from, the usual fields would otherwise seldom be asked for in vain.
RARE_GROUPS, RARE_WEIGHT = ("particulars", "answers", "ticks"), 0.08
# Now and then the clerk's language is not the document's.
CLERKS_LANGUAGES = ("de", "fr", "es", "it", "nl", "pt", "pl")

Stretches = dict[int, tuple[int, int]]  # word number -> its first character and the one after its last


@dataclass(frozen=True, slots=True)
class Field:
    key: Key
    role: str  # what it means, the same in every document
    names: tuple[str, ...]  # other names for it; none of them names another field of this document
    values: tuple[tuple[Box, ...], ...]  # each value's words or part-words in reading order; empty if absent
    captions: tuple[tuple[Box, ...], ...]  # for each value, the caption left of it on its line, if any


def collect_fields(words: list[Printed], writer: Writer) -> tuple[Field, ...]:
    values, captions = _stretches(words)
    marks: dict[Role, list[Mark]] = defaultdict(list)
    for mark in values:
        marks[roles()[mark.role]].append(mark)
    fields = []
    for role, names in _share_out_names(list(marks), writer).items():
        repeats = "column" if role.id in writer.listed else role.repeats
        if role.several and len(marks[role]) > 1:
            repeats = "many"
        # Where a value is printed again, a clerk marks only one place.
        kept = marks[role][:1] if repeats == "one" else marks[role]
        name = names.pop(writer.dice.randrange(len(names)))
        fields.append(
            Field(
                Key(name, role.kind, repeats),
                role.id,
                tuple(names),
                tuple(_boxes(words, values[mark]) for mark in kept),
                tuple(_caption_boxes(words, captions[mark], values[mark]) for mark in kept),
            )
        )
    return tuple(fields)


def _stretches(words: list[Printed]) -> tuple[dict[Mark, Stretches], dict[Mark, Stretches]]:
    values: dict[Mark, Stretches] = defaultdict(dict)
    captions: dict[Mark, Stretches] = defaultdict(dict)
    for number, word in enumerate(words):
        for start, end, span in word.parts:
            owners = [values[mark] for mark in span.marks] + ([captions[span.caption_of]] if span.caption_of else [])
            for stretches in owners:
                stretches[number] = (stretches.get(number, (start, end))[0], end)
    return values, captions


def _boxes(words: list[Printed], stretches: Stretches) -> tuple[Box, ...]:
    return tuple(words[number].box(*stretch) for number, stretch in stretches.items())


def _caption_boxes(words: list[Printed], caption: Stretches, value: Stretches) -> tuple[Box, ...]:
    first = min(value)
    beside = all(words[number].row == words[first].row and number <= first for number in caption)
    return _boxes(words, caption) if beside else ()


def _absent_roles(printed: list[Role], writer: Writer) -> list[Role]:
    candidates = [
        role
        for role in roles().values()
        if writer.family in role.names and not (role in printed or role.narrow or role.id in writer.implied)
    ]
    weights = [RARE_WEIGHT if role.group in RARE_GROUPS else 1 for role in candidates]
    blank = [role for role in candidates if role.id in writer.left_blank]
    return list(dict.fromkeys(blank + writer.dice.choices(candidates, weights, k=ABSENT_FIELDS)))


def _share_out_names(printed: list[Role], writer: Writer) -> dict[Role, list[str]]:
    """A name that fits several roles goes to one: a printed role before an absent one, a narrow before a wide."""
    dice, family = writer.dice, writer.family
    name_set = dice.randrange(NAME_SETS)
    language = dice.choice(CLERKS_LANGUAGES) if dice.chance(0.15) else writer.country.language
    # A bare "total" or "date" more often means the document's than a line's.
    claimants = sorted(printed, key=lambda role: (not role.narrow, dice.random() + 0.3 * (role.repeats != "one")))
    owners: dict[str, Role] = {}
    shared = {}
    for role in claimants + _absent_roles(printed, writer):
        names = english_names(role, family, name_set) + foreign_names(role, family, language)
        if own := [name.text for name in names if all(owners.setdefault(gist, role) is role for gist in name.gists)]:
            shared[role] = list(dict.fromkeys(own))
    return shared
