from django.apps import AppConfig


class ScoringConfig(AppConfig):
    name = "scoring"

    def ready(self) -> None:
        from conference.signals import scores_changed
        from scoring.services.runs import on_scores_changed

        scores_changed.connect(on_scores_changed)
