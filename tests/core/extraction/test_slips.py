import pytest

from core.extraction.parsing import Style
from core.extraction.slips import Form
from core.schema import Key


@pytest.mark.parametrize(
    ("kind", "sample", "slip", "meant"),
    [
        ("date", "21/06/2017", "13707/2017", "13/07/2017"),
        ("amount", "12.50", "1O.4S", "10.45"),
        ("amount", "12.50", "30-00", "30.00"),
        ("text", "09:15:00", "17 21:00", "17:21:00"),
        ("text", "CS00011983", "CSO0012004", "CS00012004"),
    ],
)
def test_lookalikes_are_swapped_back_to_the_samples_form(kind, sample, slip, meant):
    form = Form(Key("key", kind), Style(("DMY", ".")), [sample])
    assert not form.fits(slip)
    assert list(form.guesses(slip)) == [meant]
    assert form.fits(meant)


@pytest.mark.parametrize(("sample", "other"), [("INV-2041", "INV-12041"), ("INV-2041", "INV-204X"), ("Bob", "B0b")])
def test_a_new_code_or_free_text_is_no_slip(sample, other):
    assert Form(Key("key"), Style(), [sample]).fits(other)
