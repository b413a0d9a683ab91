"""Turn texts into vectors of their meaning, with a small sentence model that runs here."""

import os
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from fairchair.core.errors import InputError

REPOSITORY, REVISION = "Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9"
FILES = ("onnx/model_quantized.onnx", "tokenizer.json")
FOLDER_VARIABLE = "FAIRCHAIR_MODEL"
HOW_TO_INSTALL = "pip install 'fairchair[affinity]'"
MOST_TOKENS = 256  # as in the model's training
Vector = NDArray[np.float32]


def is_installed() -> bool:
    return all(map(find_spec, ("huggingface_hub", "onnxruntime", "tokenizers")))


def check_installed(option: str = "method") -> None:
    if not is_installed():
        raise InputError(f"Matching by meaning needs an extra: {HOW_TO_INSTALL}", option=option)


class Model:
    """The sentence model: from a folder, or else fetched once into Hugging Face's cache."""

    def __init__(self, folder: str | os.PathLike[str] | None = None) -> None:
        check_installed()
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        named = "Its folder" if folder else f"The folder in {FOLDER_VARIABLE}"
        folder = folder or os.environ.get(FOLDER_VARIABLE)
        weights, vocabulary = (Path(folder, name) if folder else _fetched(name) for name in FILES)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # so that a site's pages keep the other cores
        onnxruntime.disable_telemetry_events()
        try:
            tokenizer = Tokenizer.from_file(str(vocabulary))
            self._session = onnxruntime.InferenceSession(
                str(weights), options, providers=["CPUExecutionProvider"]
            )
        except Exception:  # noqa: BLE001 (neither library has a type of its own for its errors)
            cause = f"The model cannot be read. {named} needs {' and '.join(FILES)}."
            raise InputError(cause, option="model") from None
        tokenizer.padding, tokenizer.truncation = None, Truncation(MOST_TOKENS)
        self._tokenizer = tokenizer.compile()

    def vector(self, text: str) -> Vector:
        """Return a text's unit vector. In a batch, a quantised model would mix texts' roundings."""
        tokens = np.array([self._tokenizer.encode(text).ids], np.int64)
        inputs = {
            "input_ids": tokens,
            "attention_mask": np.ones_like(tokens),
            "token_type_ids": np.zeros_like(tokens),
        }
        mean: Vector = self._session.run(None, inputs)[0][0].mean(axis=0)
        return mean / np.linalg.norm(mean) if text else np.zeros_like(mean)


def _fetched(name: str) -> Path:
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(REPOSITORY, name, revision=REVISION, token=False))
    except Exception as error:  # noqa: BLE001 (of the hub, its HTTP client, or the disk)
        raise InputError(
            f"The model {REPOSITORY} could not be fetched ({type(error).__name__}). Try again, or "
            f"put {' and '.join(FILES)} into a folder and name it in {FOLDER_VARIABLE}.",
            option="model",
        ) from None
