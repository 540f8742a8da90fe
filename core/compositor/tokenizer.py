"""An encoder's tokenizer, loaded where possible without transformers, whose import takes seconds."""

from collections.abc import Sequence
from pathlib import Path

import tokenizers

from core.errors import ModelUnavailable


class Tokenizer:
    def __init__(self, folder: Path) -> None:
        if (whole := folder / "tokenizer.json").exists():
            self._backend = tokenizers.Tokenizer.from_file(str(whole))
        else:
            from transformers import AutoTokenizer

            self._backend = AutoTokenizer.from_pretrained(folder).backend_tokenizer
        self._backend.no_truncation()
        self._backend.no_padding()
        # LayoutLM has BERT's special tokens, and LayoutLMv3 has RoBERTa's.
        self.opening, self.closing = self._special("[CLS]", "<s>"), self._special("[SEP]", "</s>")
        self.padding, self.unknown = self._special("[PAD]", "<pad>"), self._special("[UNK]", "<unk>")

    def words(self, texts: Sequence[str]) -> list[list[int]]:
        """The token ids of each text, which may be none."""
        encoding = self._backend.encode(list(texts), is_pretokenized=True, add_special_tokens=False)
        ids: list[list[int]] = [[] for _ in texts]
        for token, word in zip(encoding.ids, encoding.word_ids, strict=True):
            ids[word or 0].append(token)  # only special tokens have no word
        return ids

    def _special(self, *names: str) -> int:
        for name in names:
            if (token := self._backend.token_to_id(name)) is not None:
                return int(token)
        raise ModelUnavailable(f"The encoder's tokenizer has no {names[0]} token.")
