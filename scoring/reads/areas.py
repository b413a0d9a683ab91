"""An area chair's papers, each with its row of the whole conference's ranking."""

from typing import NamedTuple

import numpy as np

from conference.models import Member
from conference.reads import areas
from conference.reads.search import Search
from fairchair.core.ranking import RankedDocument, Ranking


class Placed(NamedTuple):
    standing: areas.Standing
    row: RankedDocument | None


def placed(viewer: Member, search: Search, ranking: Ranking | None) -> list[Placed]:
    """List those of the viewer's area that a search finds, the best first."""
    standings = areas.standings(viewer, search.among(areas.own_papers(viewer)))
    rows: dict[str, RankedDocument] = {}
    if ranking:
        own = ranking.board.mask_of(each.document.identifier for each in standings)
        rows = {row.document: row for row in ranking.document_rows(np.flatnonzero(own)) if row.rank}
    found = [Placed(each, rows.get(each.document.identifier)) for each in standings]
    return sorted(found, key=lambda each: (each.row and each.row.rank) or np.inf)
