from dataclasses import replace

import huggingface_hub
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from invoices import make_invoice
from pages import expected, found, invoice_sample, tiny_encoder, typed

from core.compositor.encoder import Encoder, load_encoder
from core.compositor.names import name_words
from core.compositor.windows import windows
from core.errors import ModelUnavailable
from core.extraction.extractor import Extractor
from core.layout.layout import Layout
from core.reading.files import read_document
from core.schema import DEFAULT_ENCODER, Settings
from core.training.fit import fit


@settings(derandomize=True, deadline=None, database=None)
@given(st.integers(1, 5000), st.integers(8, 510))
def test_windows_keep_every_token_once(count, longest):
    cut = windows(count, longest)
    assert [token for window in cut for token in range(count)[window.kept]] == list(range(count))
    for window in cut:
        assert window.tokens.start <= window.kept.start <= window.kept.stop <= window.tokens.stop
        assert window.tokens.stop - window.tokens.start <= longest


def test_a_page_longer_than_a_window_has_a_state_for_every_piece(tmp_path):
    layout = Layout(typed("\n".join(f"row {row} \u00ad costs 1,234.50 in all" for row in range(55))))
    (states,) = load_encoder(tiny_encoder(tmp_path)).page_states(layout).values()
    assert len(states) == len(layout)
    assert states.abs().sum(1).min() > 0


def test_cached_states_need_no_weights():
    layout, encoder = Layout(typed("Total 12.50")), load_encoder(DEFAULT_ENCODER)
    states, later = encoder.page_states(layout), Encoder(encoder.folder)
    torch.testing.assert_close(later.page_states(layout), states)
    assert vars(later).keys().isdisjoint({"model", "quantised"})


@pytest.mark.parametrize("name", ["InvoiceDate", "invoice_date", "Invoice.date", "invoicedate"])
def test_a_name_is_the_same_words_however_it_is_joined(name):
    assert name_words(name, {"invoice", "date", "voice"}.__contains__) == ["invoice", "date"]


def test_without_a_network_the_message_says_what_to_do(monkeypatch):
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(ModelUnavailable, match="connect to the internet"):
        load_encoder("microsoft/layoutlm-large-uncased")


def test_a_folder_without_a_model_is_named(tmp_path):
    with pytest.raises(ModelUnavailable, match="is not an encoder"):
        load_encoder(str(tmp_path))


def test_layoutlmv3_sees_the_page_image_and_can_be_trained(tmp_path):
    name = tiny_encoder(tmp_path / "v3", "layoutlmv3")
    first, second = (make_invoice(tmp_path / f"{seed}.pdf", seed) for seed in (1, 2))
    encoder, document = load_encoder(name), read_document(first.path)
    seen, blind = (
        encoder.page_states(Layout(encoder.illustrated(d)))[0] for d in (document, replace(document, file=None))
    )
    assert not torch.equal(seen, blind)

    template = fit(first.keys, [invoice_sample(first)], Settings(encoder=name))

    assert template.samples[0].document.pages[0].picture
    assert found(Extractor(template).extract(read_document(second.path), "")) == expected(second)


def test_the_quantised_encoder_agrees_with_the_checkpoint(tmp_path):
    layout = Layout(read_document(make_invoice(tmp_path / "a.pdf", 1).path))
    quick = load_encoder(DEFAULT_ENCODER)
    exact = Encoder(quick.folder)
    exact.needs_transformers = True
    with torch.no_grad():
        (one,), (other,) = (encoder.encode([encoder.passage(layout, 0)]) for encoder in (quick, exact))
        names = (encoder._encode_names(["invoice number", "total", "due date"]) for encoder in (quick, exact))
        torch.testing.assert_close(*(torch.cat(own).cpu() for own in names), atol=1e-2, rtol=0)
    assert torch.cosine_similarity(one, other.cpu()).min() > 0.97


def test_an_abridged_page_has_real_states_only_where_they_are_wanted():
    layout, encoder = (
        Layout(typed("Invoice RE-12\nTerms and conditions apply\nTotal 12.50")),
        load_encoder(DEFAULT_ENCODER),
    )
    wanted = layout.line_of != 1
    whole, part = (encoder.page_state(layout, 0, own).float() for own in (None, wanted))
    assert torch.cosine_similarity(whole, part)[wanted].min() > 0.8
    assert len(part[~wanted].unique(dim=0)) == 1
