"""Register each model of this app. A model comes after those that its exported rows link to."""

from conference.rules.registry import Because, Export, Registration, register
from conference.services.erasers import deleted, renamed
from conference.tables import NAMES_NOBODY, THE_CHAIRS_RECORD, UNDER_THE_ALIAS
from scoring import models, policy
from scoring.reads import exported
from scoring.services import arrivals, erasers

A_CHAIRS_OWN = Because("A proposal is its chair's own, and rests on what they could see.")
FOR_ONE_SITTING = Because("It lasts for one sitting. The log has each tally.")

register(
    Registration(
        models.Run,
        export=Export(
            "runs",
            policy.kept_runs,
            omit=["scope", "inputs", "tracks", "is_brief"],
            released_as={"spec": "question"},
            settle=arrivals.run,
        ),
        erase=[erasers.referees_in_runs],
        route_parameters=["run"],
    ),
    Registration(
        models.DecisionBatch,
        export=Export("rounds", policy.visible_batches, withhold=exported.cut_of_a_closed_run),
        erase=UNDER_THE_ALIAS,
        route_parameters=["batch", "round_id"],
        personal=THE_CHAIRS_RECORD,
    ),
    Registration(
        models.Decision,
        export=Export(
            "decisions",
            policy.visible_decisions,
            released_as={"batch": "round"},
            withhold=exported.rank_in_a_closed_run,
        ),
        erase=NAMES_NOBODY,
        is_work=False,
    ),
    Registration(
        models.PublishedLeniency,
        export=Because("It may rest on reviews that this chair cannot see."),
        erase=[deleted("member")],
        personal=THE_CHAIRS_RECORD,
        is_work=False,
    ),
    Registration(models.Meeting, export=FOR_ONE_SITTING, erase=NAMES_NOBODY, is_work=False),
    Registration(
        models.Vote,
        export=FOR_ONE_SITTING,
        erase=[deleted("member")],
        personal=FOR_ONE_SITTING,
        is_work=False,
    ),
    Registration(
        models.Proposal,
        export=A_CHAIRS_OWN,
        erase=[deleted("member"), renamed("outcome", conference="member__conference")],
        route_parameters=["proposal"],
        personal=THE_CHAIRS_RECORD,
        is_work=False,
    ),
    Registration(
        models.ProposedPair,
        export=A_CHAIRS_OWN,
        erase=UNDER_THE_ALIAS,
        personal=THE_CHAIRS_RECORD,
        is_work=False,
    ),
)
