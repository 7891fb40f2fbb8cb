"""A text as a vector of its meaning."""

from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer, Truncation

from paperreader.domain.model import DIMENSIONS, NETWORK, TOKENIZER
from paperreader.index.arrays import Scores

# A title and the first half of an abstract. 256 takes twice as long, and ranks no better.
MOST_TOKENS = 160
_MOST_CHARACTERS = 12 * MOST_TOKENS


class Embedder:
    """The loaded model. Each call uses one core and frees the GIL, so threads may share it."""

    def __init__(self, folder: Path, most_tokens: int = MOST_TOKENS) -> None:
        tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        tokenizer.padding = None
        tokenizer.truncation = Truncation(max_length=most_tokens)
        self._tokenizer = tokenizer.compile()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_cpu_mem_arena = False  # it holds on to 50 MB, and is no faster
        options.log_severity_level = 4
        onnxruntime.disable_telemetry_events()
        self._session = onnxruntime.InferenceSession(
            folder / NETWORK, options, providers=["CPUExecutionProvider"]
        )
        self._inputs = [given.name for given in self._session.get_inputs()]
        if self.embed("a test").shape != (DIMENSIONS,):
            raise ValueError(f"its vectors do not have {DIMENSIONS} dimensions")

    def embed(self, text: str) -> Scores:
        """Return a text's vector, of unit length.

        There are no batches: the model is quantised by each batch's range, so a text's vector would
        depend on its neighbours.
        """
        ids = np.array([self._tokenizer.encode(text[:_MOST_CHARACTERS]).ids], np.int64)
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": ids * 0}
        tokens = self._session.run(None, {name: given[name] for name in self._inputs})[0][0]
        total: Scores = tokens.sum(axis=0)
        return total / np.linalg.norm(total)
