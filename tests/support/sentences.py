"""A sentence model of a few words, in the real one's files, so that tests need no download."""

import numpy as np
from tokenizers import Tokenizer, models, pre_tokenizers

# Words that mean the same have the same vector.
WORDS = {"?": (0, 0, 1), "car": (1, 0, 0), "automobile": (1, 0, 0), "moss": (0, 1, 0)}


def _number(value):
    return bytes([value]) if value < 128 else bytes([value % 128 + 128]) + _number(value // 128)


def _message(*fields):
    """Write numbered fields as Protocol Buffers do."""
    written = b""
    for number, value in fields:
        if isinstance(value, int):
            written += _number(8 * number) + _number(value)
        else:
            value = value.encode() if isinstance(value, str) else value
            written += _number(8 * number + 2) + _number(len(value)) + value
    return written


def _value(name, kind):
    return _message((1, name), (2, _message((1, _message((1, kind))))))


def model_in(folder):
    """Write an ONNX graph that looks each word's vector up, with its tokenizer."""
    floats, whole, vectors = 1, 7, np.array(list(WORDS.values()), "<f4")
    graph = _message(
        (1, _message((1, "table"), (1, "input_ids"), (2, "vectors"), (4, "Gather"))),
        (2, "words"),
        (5, _message((1, len(WORDS)), (1, 3), (2, floats), (8, "table"), (9, vectors.tobytes()))),
        *((11, _value(name, whole)) for name in ("input_ids", "attention_mask", "token_type_ids")),
        (12, _value("vectors", floats)),
    )
    (folder / "onnx").mkdir(parents=True)
    model = _message((1, 8), (7, graph), (8, _message((2, 13))))
    (folder / "onnx/model_quantized.onnx").write_bytes(model)
    tokenizer = Tokenizer(models.WordLevel({word: n for n, word in enumerate(WORDS)}, "?"))
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    tokenizer.save(str(folder / "tokenizer.json"))
    return folder
