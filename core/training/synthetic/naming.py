"""The many ways in which people name a field."""

import re
from functools import cache
from typing import NamedTuple

from core.training.synthetic.dice import Dice
from core.training.synthetic.fonts import unaccented
from core.training.synthetic.lexicon import Family, Role, language_captions, lists

# Names are drawn from this many fixed sets, so that their number is bounded and their encodings can be cached.
NAME_SETS = 6


class Name(NamedTuple):
    text: str
    gists: tuple[str, ...]  # its letters alone, and those of the plain name that it was made from


@cache
def english_names(role: Role, family: Family, name_set: int) -> tuple[Name, ...]:
    """Each of the role's names as a clerk would type it, and most of them as a programmer would."""
    dice = Dice(f"{role.id} {name_set}")
    names = []
    for name in role.names[family]:
        names.append(_name(dice.choice((name, name.capitalize(), name.capitalize(), name.title())), name))
        for _ in range(2 if " " not in name else dice.chance(0.8)):
            names.append(_name(_coded(name.split(), role, dice), name))
    return tuple(names)


@cache
def foreign_names(role: Role, family: Family, language: str) -> tuple[Name, ...]:
    """The first captions of each list are the ones that would also serve as names."""
    captions = language_captions(language)
    options = captions.get(f"{family}_{role.id}") or captions.get(role.id, ())
    names = [name for name in options[:2] if "{" not in name and len(name) > 2 and language != "en"]
    names += ["_".join(re.findall(r"\w+", unaccented(name).lower())) for name in names[:1]]
    return tuple(_name(name, name) for name in names)


def _name(text: str, source: str) -> Name:
    return Name(text, tuple(re.sub(r"[\W_]", "", unaccented(name).lower()) for name in (source, text)))


def _coded(words: list[str], role: Role, dice: Dice) -> str:
    suffixes = lists("naming", "suffixes")
    if role.kind in suffixes and len(words) == 1 and words[0] not in suffixes[role.kind] and dice.chance(0.5):
        words = [*words, dice.favour(suffixes[role.kind])]
    if dice.chance(0.45):
        short = lists("naming", "abbreviations")
        words = [dice.favour(short[word]) if word in short and dice.chance(0.8) else word for word in words]
    style = dice.weighted({"snake": 52, "camel": 10, "pascal": 12, "upper": 7, "solid": 9, "kebab": 3, "spaced": 7})
    name = {
        "snake": "_".join(words),
        "camel": words[0] + "".join(map(str.capitalize, words[1:])),
        "pascal": "".join(map(str.capitalize, words)),
        "upper": "_".join(words).upper(),
        "solid": "".join(words),
        "kebab": "-".join(words),
        "spaced": " ".join(words),
    }[style]
    if dice.chance(0.5 if role.repeats == "column" else 0.3):
        group = dice.choice(lists("naming", "groups")[role.group])
        name = (group.capitalize() if style == "pascal" else group) + dice.favour("..._/") + name
    return name
