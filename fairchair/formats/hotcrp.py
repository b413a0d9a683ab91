"""HotCRP: its review exports in, and its bulk-assignment file out."""

import csv
import io
import re
from collections.abc import Mapping

from fairchair.core.errors import InputError
from fairchair.core.wording import quoted


def bulk_update(ranks: Mapping[str, int], decisions: Mapping[str, str]) -> str:
    """Write one file for Assignments → Bulk update that sets the tag `rank` and the decisions."""
    for document in (*ranks, *decisions):
        if not re.fullmatch(r"[1-9][0-9]*", document):
            raise InputError(f"HotCRP knows papers by number, and {quoted(document)} is not one.")
    output = io.StringIO()
    writer = csv.writer(output, lineterminator="\n")
    writer.writerow(["paper", "action", "tag", "tag_value", "decision"])
    writer.writerows([paper, "tag", "rank", rank, ""] for paper, rank in ranks.items())
    writer.writerows([paper, "decision", "", "", word] for paper, word in decisions.items())
    return output.getvalue()
