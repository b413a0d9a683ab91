"""Keep the imports of earlier releases working, after a module or a name has moved.

No other module knows an old name. Nothing is loaded until a program asks for one.
"""

import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Any


def _into(package: str, names: str) -> dict[str, str]:
    """Map modules that moved one level down, into this package."""
    parent = package.rpartition(".")[0]
    return {f"{parent}.{name}": f"{package}.{name}" for name in names.split()}


MODULES = {
    **_into("fairchair.formats.cells", "identifiers marks times vocabulary"),
    **_into("fairchair.formats.containers", "archives calamine_child decoding delimited grid"),
    **_into("fairchair.formats.containers", "limits records sheets spreadsheetml workbooks"),
    **_into("fairchair.formats.systems", "cmt easychair hotcrp openreview openreview_api pretalx"),
    **_into("fairchair.formats.scores", "assembly columns layouts selection tidying"),
    "fairchair.formats.tables": "fairchair.formats.containers.writing",
    **_into("conference.web", "adapters context converters markup middleware"),
    **_into("conference.downloads", "pdfs personal_data"),
    **_into("conference.services", "signals"),
    **_into("conference.reads", "authoring bidding proceedings progress queries reading"),
    **_into("conference.reads", "results suggestions"),
    **_into("conference.rules", "authorship deadlines fingerprint phases scope"),
    **_into("conference.models", "database"),
    "conference.templatetags": "conference.web",
    "conference.templatetags.pages": "conference.web.tags",
    "conference.views.errors": "conference.web.errors",
    **_into("scoring.downloads", "exports"),
    **_into("scoring.reads", "history listing proposed"),
    **_into("scoring.rules", "labels storage"),
    "scoring.templatetags": "scoring.web",
    "scoring.templatetags.ranking": "scoring.web.tags",
    "scoring.services.questions": "scoring.reads.specs",
    "scoring.services.transfer": "fairchair.site.transfer",
}

# For each module as it is called today: its old names, and where each has gone.
NAMES = {
    "fairchair.core.reviews": {
        name: f"fairchair.core.decisions.{name}"
        for name in ("DESK_REJECTED", "OUT_OF_THE_RUNNING", "WITHDRAWN")
    },
    "fairchair.formats.containers": {"tables_in": "fairchair.formats.scores.opening.tables_in"},
    "fairchair.formats.containers.writing": {
        "restored": "fairchair.formats.cells.formulas.restored"
    },
    "fairchair.formats.scores": {
        name: f"fairchair.formats.scores.reader.{name}"
        for name in ("examine", "examine_file", "read")
    },
    "fairchair.formats.systems": {
        name: f"fairchair.formats.systems.recognition.{name}"
        for name in ("recognised", "system_name")
    },
    "fairchair.site.environment": {"open_site": "fairchair.site.startup.open_site"},
    "conference.downloads": {
        name: f"conference.downloads.responses.{name}" for name in ("attachment", "csv_download")
    },
    "conference.models": {"Revision": "conference.models.SentReview"},
    "scoring.models": {"Round": "scoring.models.DecisionBatch"},
    "scoring.reads.specs": {"Question": "scoring.reads.specs.RunSpec"},
    "scoring.services.decisions": {
        "Proposal": "scoring.services.decisions.Preview",
        "propose": "scoring.services.decisions.preview_of",
    },
    "scoring.services.runs": {
        "Answer": "scoring.services.runs.Lookup",
        "answer": "scoring.services.runs.look_up",
    },
}


class _Alias(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        sys.modules[self.name] = import_module(MODULES[self.name])


class _WithOldNames(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        def old_name(name: str) -> Any:
            if name not in NAMES[self.name]:
                raise AttributeError(f"module {self.name!r} has no attribute {name!r}")
            home, _, new_name = NAMES[self.name][name].rpartition(".")
            return getattr(import_module(home), new_name)

        super().exec_module(module)
        vars(module)["__getattr__"] = old_name


class _Finder:
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name in MODULES:
            return ModuleSpec(name, _Alias(name, ""))
        if (
            name in NAMES
            and (spec := PathFinder.find_spec(name, path))
            and isinstance(spec.loader, SourceFileLoader)
        ):
            spec.loader = _WithOldNames(name, spec.loader.path)
            return spec
        return None


def install() -> None:
    sys.meta_path.insert(0, _Finder())
