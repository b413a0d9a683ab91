"""A ranking as bytes: a NumPy archive of its arrays, with the rest as JSON. Nothing is pickled."""

import io
import json
from collections.abc import Mapping
from typing import Any

import numpy as np

from fairchair.core.calibration import Calibration
from fairchair.core.graph import ReviewGraph
from fairchair.core.options import Options
from fairchair.core.ranking import Columns, Notice, Ranking
from fairchair.core.scales import Scale
from fairchair.core.scoreboard import Scoreboard

FORMAT = 1  # decisions keep their runs, so `load` must go on reading every earlier format
_PARTS_OF_ONE, _NO_NUMBER = 10**6, -(2**62)
_EXACT = {"header", "score", "expertise", "withdrawn"}
_OF_LENIENCY = {
    *("columns.leniency", "columns.leniency_rank", "calibration.offset", "calibration.offset_sd"),
    *("calibration.correction", "calibration.weight"),
}


def pack_options(options: Options) -> dict[str, Any]:
    """Return the options as plain data, to store or to queue.

    Unlike `Options.to_dict`, this keeps the method and the scales' labels.
    """
    scales = {name: getattr(options, name) for name in ("scale", "expertise_scale")}
    return vars(options) | {name: scale and scale.to_dict() for name, scale in scales.items()}


def unpack_options(packed: Mapping[str, Any]) -> Options:
    scales = {name: packed[name] for name in ("scale", "expertise_scale")}
    unpacked = {name: data and Scale.from_dict(data) for name, data in scales.items()}
    return Options(**{**packed, **unpacked, "weights": tuple(map(tuple, packed["weights"]))})


def dump(ranking: Ranking, *, brief: bool = False) -> bytes:
    """Pack a ranking. A brief one, for referees, has no leniency, and its results are rounded."""
    board = ranking.board
    header = {
        "format": FORMAT,
        "options": pack_options(ranking.options),
        "documents": board.documents,
        "referees": board.referees,
        "warnings": ranking.warnings,
    }
    arrays: dict[str, Any] = {
        "header": np.frombuffer(json.dumps(header).encode(), np.uint8),
        "document": board.graph.document,
        "referee": board.graph.referee,
        "score": board.score,
        "expertise": board.expertise,
        "withdrawn": board.withdrawn,
        **{f"columns.{name}": value for name, value in vars(ranking.columns).items()},
        **{f"calibration.{name}": value for name, value in vars(ranking.calibration).items()},
    }
    buffer = io.BytesIO()
    if brief:
        np.savez_compressed(buffer, **dict(map(_narrowed, arrays.items())))
    else:
        np.savez(buffer, **arrays)
    return buffer.getvalue()


def _narrowed(entry: tuple[str, Any]) -> tuple[str, Any]:
    """Turn an array into whole numbers, with like bytes side by side, which compress well."""
    name, array = entry
    if name in _EXACT or not np.ndim(array):
        return entry
    if name in _OF_LENIENCY:
        return name, np.ones_like(array)
    if is_rounded := array.dtype.kind == "f":
        array = np.where(np.isfinite(array), np.rint(array * _PARTS_OF_ONE), _NO_NUMBER)
    planes = np.moveaxis(array.astype("<i8")[..., None].view(np.uint8), -1, 0)
    return f"{name}:{'rounded' if is_rounded else 'whole'}", np.ascontiguousarray(planes)


def _widened(entry: tuple[str, Any]) -> tuple[str, Any]:
    name, _, kind = entry[0].partition(":")
    if not kind:
        return entry
    whole = np.ascontiguousarray(np.moveaxis(entry[1], 0, -1)).view("<i8")[..., 0]
    if kind == "whole":
        return name, whole
    return name, np.where(whole == _NO_NUMBER, np.nan, whole / _PARTS_OF_ONE)


def load(data: bytes) -> Ranking:
    with np.load(io.BytesIO(data), allow_pickle=False) as archive:
        arrays = dict(map(_widened, archive.items()))
    header = json.loads(arrays["header"].tobytes())
    options = unpack_options(header["options"])
    if header["format"] != FORMAT or not options.scale or not options.steps:
        raise ValueError("This version of fairchair cannot read the stored ranking.")

    def part(prefix: str) -> dict[str, Any]:
        return {
            name.removeprefix(prefix): array if array.ndim else array.item()
            for name, array in arrays.items()
            if name.startswith(prefix)
        }

    documents, referees = header["documents"], header["referees"]
    board = Scoreboard(
        documents,
        referees,
        ReviewGraph(arrays["document"], arrays["referee"], len(documents), len(referees)),
        arrays["score"],
        arrays["expertise"],
        arrays["withdrawn"],
        options.scale,
        options.expertise_scale,
        options.steps,
    )
    warnings = [Notice(*notice) for notice in header["warnings"]]
    return Ranking(
        options, board, Columns(**part("columns.")), Calibration(**part("calibration.")), warnings
    )
