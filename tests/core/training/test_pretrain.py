import pytest
import safetensors.torch
import torch
from invoices import make_invoice, write_labels
from pages import tiny_encoder, typed_sample

from core.errors import ModelUnavailable, StudioError
from core.schema import Key, Settings
from core.training import pretrain as pretraining
from core.training.fit import fit
from core.training.pretext import TASKS


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    return tiny_encoder(tmp_path_factory.mktemp("encoder"))


def test_a_stopped_run_resumes_to_the_same_weights(tmp_path, encoder, monkeypatch):
    monkeypatch.setattr(pretraining, "_STEPS_A_CHECKPOINT", 2)
    (folder := tmp_path / "documents").mkdir()
    write_labels(folder / "labels.jsonl", [make_invoice(folder / "a.pdf", 1)])
    (folder / "broken.pdf").write_bytes(b"")
    whole, resumed, shares = tmp_path / "whole.safetensors", tmp_path / "resumed.safetensors", []

    def run(output, stop_at=None):
        def progress(message, done):
            if message == "Pre-training":
                shares.append(done)
                if done == stop_at:
                    raise KeyboardInterrupt

        return pretraining.pretrain([folder], output, 4, 31, 0, encoder, progress)

    assert set(run(whole)) == {*TASKS, "named keys"}
    with pytest.raises(KeyboardInterrupt):
        run(resumed, stop_at=0.75)
    shares.clear()
    run(resumed)

    assert shares == [0.5, 0.75]
    torch.testing.assert_close(*map(safetensors.torch.load_file, (whole, resumed)), atol=2e-3, rtol=1e-2)
    keys, samples = [Key("total", "amount")], [typed_sample("Total  12.50", {"total": "12.50"})]
    assert fit(keys, samples, Settings(encoder=encoder, weights=str(whole))).versions.starting_weights != "none"
    with pytest.raises(ModelUnavailable, match="not pre-trained with the encoder"):
        fit(keys, samples, Settings(weights=str(whole)))


def test_an_empty_folder_is_refused(tmp_path, encoder):
    with pytest.raises(StudioError, match="too few"):
        pretraining.pretrain([tmp_path], tmp_path / "w.safetensors", 4, 0, 0, encoder)
