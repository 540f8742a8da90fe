"""From a seed to a finished document: draw it, wear it, and name its fields."""

from dataclasses import dataclass

from core.document import Document, Page
from core.training.synthetic.dice import Dice
from core.training.synthetic.fields import Field, collect_fields
from core.training.synthetic.form import draw_form
from core.training.synthetic.invoice import draw_invoice
from core.training.synthetic.lexicon import Family, countries
from core.training.synthetic.receipt import draw_receipt
from core.training.synthetic.wear import frame, wear
from core.training.synthetic.writer import Writer

SHARES: dict[Family, float] = {"receipt": 0.5, "invoice": 0.4, "form": 0.1}
DRAW = {"receipt": draw_receipt, "invoice": draw_invoice, "form": draw_form}


@dataclass(frozen=True, slots=True)
class Generated:
    document: Document
    fields: tuple[Field, ...]  # every role that is printed, and some that are not
    family: Family


def generate(seed: int) -> Generated:
    dice = Dice(seed)
    family = dice.weighted(SHARES)
    country = dice.choices(countries(), [country.shares[family] for country in countries()])[0]
    writer = Writer(dice, country, family)
    sheet = DRAW[family](writer)
    wear(sheet, dice)
    width, height = frame(sheet)
    page = Page(width, height, tuple(printed.word() for printed in sheet.words))
    return Generated(Document((page,)), collect_fields(sheet.words, writer), family)
