from django.apps import AppConfig


class ScoringConfig(AppConfig):
    name = "scoring"

    def ready(self) -> None:
        from conference.services import signals
        from scoring import tables  # noqa: F401 (it registers the models)
        from scoring.services import decisions, meetings, proposals, runs, searching, undoing  # noqa: F401 (procedures, and keywords)

        signals.scores_changed.connect(runs.on_scores_changed)
        signals.standing_changed.connect(meetings.on_standing_changed)
        signals.file_deciding.connect(undoing.on_file_deciding)
        signals.file_undone.connect(undoing.on_file_undone)
