"""What a viewer asks to have ranked, and the keys under which its run is kept."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import fairchair
from conference import policy
from conference.models import Document, Member
from conference.policy import Right
from conference.rules.scope import Scope
from fairchair.core.options import METHOD_OPTIONS, Options
from scoring.rules import storage

PARAMETERS = (*METHOD_OPTIONS, "accept", "track")


def _key(value: Any) -> str:
    return hashlib.blake2b(json.dumps(value, sort_keys=True).encode(), digest_size=16).hexdigest()


@dataclass(frozen=True)
class RunSpec:
    scope: Scope
    options: Options  # whose number to accept counts the hidden documents in
    without: tuple[str, ...] = ()  # a review to pretend away: its document and its referee
    until: str = ""  # a past moment, in ISO form, to take the scores from
    is_brief: bool = False  # a referee's own, which is made when there is time, and stored small
    asker: int | None = None  # the account whose allowance a brief run uses

    @property
    def keys(self) -> dict[str, Any]:
        """The fields that identify a Run of this spec, whatever the scores were at the time."""
        asked = [
            storage.pack_options(self.options),
            self.without,
            self.until,
            fairchair.__version__,
            *["brief"] * self.is_brief,
        ]
        return {
            "conference_id": self.scope.conference.pk,
            "scope": _key(self.scope.parts),
            "spec": _key(asked),
        }

    @property
    def job_key(self) -> str:
        return ":".join(["rank", *map(str, self.keys.values())])


def chosen_options(scope: Scope, parameters: Mapping[str, Any]) -> dict[str, Any]:
    """Return the conference's own ranking options, overridden by any that the address gives."""
    given = {name: parameters[name] for name in (*METHOD_OPTIONS, "accept") if parameters.get(name)}
    saved = dict(scope.conference.ranking_options)
    if given.keys() & {"weights", "criterion"}:
        saved = {name: v for name, v in saved.items() if name not in ("weights", "criterion")}
    if given.get("prune") in ("true", "false"):
        given["prune"] = given["prune"] == "true"
    # A field that is sent empty asks for the method's default, and not for the conference's.
    saved = {name: value for name, value in saved.items() if parameters.get(name) != ""}
    return {"accept": scope.accept()} | saved | given


def about(scope: Scope, parameters: Mapping[str, Any]) -> RunSpec:
    scales = {"scale": scope.conference.scale, "expertise_scale": scope.conference.expertise_scale}
    return RunSpec(scope, Options.of(**chosen_options(scope, parameters), **scales))


def asked_by(viewer: Member, parameters: Mapping[str, Any]) -> RunSpec:
    """Return the spec of a viewer's ranking. A referee's is brief, unless it is the usual one."""
    return _for(
        viewer, about(policy.ranking_scope(viewer, parameters.get("track", "")), parameters)
    )


def _for(viewer: Member, spec: RunSpec) -> RunSpec:
    if policy.can(viewer, Right.ANALYSE) or spec == about(Scope(viewer.conference), {}):
        return spec
    return replace(spec, is_brief=True, asker=viewer.user_id)


def of_an_area(viewer: Member) -> RunSpec:
    """Return the spec that places an area chair's papers. It is brief, as they are many."""
    return _for(viewer, about(policy.area_scope(viewer), {}))


def placing(viewer: Member, document: Document, parameters: Mapping[str, Any]) -> RunSpec | None:
    """Return the spec that gives one document its place for this viewer, if they may know it."""
    if scope := policy.placing_scope(viewer, document):
        return about(scope, {}) if policy.manages(viewer, document) else of_an_area(viewer)
    return asked_by(viewer, parameters) if policy.can(viewer, Right.SEE_RANKING) else None
