"""Numbers that carry their own proof. python-stdnum is imported on first use, since most templates have none."""

import re


def is_iban(text: str) -> bool:
    if not re.match(r"\W*[A-Za-z]{2} ?\d\d", text):
        return False
    from stdnum import iban

    return bool(iban.is_valid(text, check_country=False))


def is_vat_number(text: str) -> bool:
    """Only with its country's letters in front, without which most numbers would pass for some country's."""
    if not re.match(r"[A-Za-z]{2}.*\d{2}", text):
        return False
    from stdnum import vatin

    return bool(vatin.is_valid(text))
