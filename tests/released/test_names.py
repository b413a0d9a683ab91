"""No later change drops a name, an argument, a flag, a route or a key that was released."""

import subprocess
import sys

import pytest

from fairchair import moved
from tests.released import surface
from tests.support.paths import RELEASED, ROOT


def released(listing):
    lines = map(str.split, listing.read_text().splitlines())
    return {(kind, name): set(parts) for kind, name, *parts in lines}


def dropped(promised):
    now = surface.all_but_python()
    for kind, name in promised:
        if kind == "python":
            try:
                now[kind, name] = surface.arguments_of(surface.resolved(name))
            except (AttributeError, ImportError):
                continue
    lacking = {key: parts - set(now[key]) for key, parts in promised.items() if key in now}
    return {key: parts for key, parts in lacking.items() if parts} | dict.fromkeys(
        promised.keys() - now.keys(), "gone"
    )


@pytest.mark.parametrize("release", ["0.1", "0.2"])
def test_every_released_name_is_still_there(release):
    promised = released(RELEASED / f"{release}.names.txt")
    kinds = {"python", "command", "route", "rest", "task", "table", "export"}
    assert {kind for kind, _ in promised} == kinds
    assert dropped(promised) == {}


def test_a_dropped_name_or_part_is_noticed():
    promised = {
        ("python", "fairchair:rank"): {"reviews@0", "papers@1"},
        ("python", "fairchair:grade"): set(),
        ("task", "scoring.grade"): set(),
    }
    assert dropped(promised) == {
        ("python", "fairchair:rank"): {"papers@1"},
        ("python", "fairchair:grade"): "gone",
        ("task", "scoring.grade"): "gone",
    }


def test_an_old_import_gives_the_very_thing_that_has_moved():
    for old, new in moved.MODULES.items():
        assert surface.resolved(old) is surface.resolved(new)
    for module, names in moved.NAMES.items():
        for old, new in names.items():
            now = surface.resolved(":".join(new.rsplit(".", 1)))
            assert surface.resolved(f"{module}:{old}") is now


def test_an_old_import_works_as_a_programs_first_and_needs_no_django():
    program = (
        "from scoring import storage; from fairchair.formats.tables import restored;"
        "from fairchair.formats import hotcrp; from fairchair.formats.scores import read;"
        "import fairchair, sys; assert read is fairchair.read and 'django' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program], check=True, cwd=ROOT)
