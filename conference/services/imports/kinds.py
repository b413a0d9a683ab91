"""The importer for each kind of upload."""

from conference.models import Upload
from conference.services.imports.importer import Importer
from conference.services.imports.pairs import Pairs
from conference.services.imports.papers import Papers
from conference.services.imports.people import People
from conference.services.imports.publications import Publications
from conference.services.imports.scores import Scores

Kind = Upload.Kind

IMPORTERS: dict[str, type[Importer]] = {
    Kind.SCORES: Scores,
    Kind.PAPERS: Papers,
    Kind.PEOPLE: People,
    Kind.PUBLICATIONS: Publications,
    **dict.fromkeys([Kind.BIDS, Kind.CONFLICTS, Kind.AFFINITIES, Kind.ASSIGNMENTS], Pairs),
}
