import numpy as np
import pytest
import torch
from invoices import make_invoice
from pages import expected, found, invoice_sample, tiny_encoder

from core.compositor.encoder import Encoder, load_encoder
from core.compositor.fitted import unpack
from core.errors import StudioError
from core.extraction.extractor import Extractor
from core.layout.layout import Layout
from core.reading.files import read_document
from core.schema import Settings
from core.template import load_template, save_template
from core.training import deep
from core.training.fit import fit


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    folder = tmp_path_factory.mktemp("deep")
    invoices = [make_invoice(folder / f"{seed}.pdf", seed) for seed in (1, 2)]
    return fit(invoices[0].keys, [*map(invoice_sample, invoices)], Settings(encoder=tiny_encoder(folder / "encoder")))


@pytest.mark.parametrize("full", [False, True])
def test_the_encoder_learns_and_the_shared_one_is_left_alone(template, tmp_path, full):
    shared, other = load_encoder(template.settings.encoder), make_invoice(tmp_path / "other.pdf", 5)
    layout = Layout(read_document(other.path))
    (before,) = shared.encode([shared.passage(layout, 0)])

    save_template(deep.deepen(template, full), tmp_path / "deep.gctemplate")
    deepened = load_template(tmp_path / "deep.gctemplate")

    assert deepened.stage == ("deep-full" if full else "deep")
    assert all("adapter" in name for name in deepened.tensors if name.startswith("encoder.")) != full
    assert not torch.equal(unpack(deepened, shared).encoder.page_states(layout)[0], before.half())
    torch.testing.assert_close(shared.encode([shared.passage(layout, 0)])[0], before)
    assert found(Extractor(deepened).extract(layout.document, "")) == expected(other)


@pytest.mark.parametrize("room", [1, 0])
def test_out_of_memory_means_fewer_pages_and_then_a_message(template, monkeypatch, room):
    encode, sizes = Encoder.encode, []

    def cramped(self, passages):
        sizes.append(len(passages))
        if len(passages) > room:
            raise torch.OutOfMemoryError
        return encode(self, passages)

    monkeypatch.setattr(Encoder, "encode", cramped)
    if room:
        assert deep.deepen(template).stage == "deep"
    else:
        with pytest.raises(StudioError, match="not enough memory"):
            deep.deepen(template)
    assert sizes[:2] == [2, 1]


def test_a_worse_deep_model_is_turned_down(template, monkeypatch):
    spoiled = template.tensors | {"context.biases": np.full_like(template.tensors["context.biases"], -500)}
    monkeypatch.setattr(deep, "deepen", lambda template, progress: deep.replace(template, tensors=spoiled))
    assert deep.deepen_if_better(template) is None
