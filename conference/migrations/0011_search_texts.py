"""Give every stored document the folded texts that a search reads."""

from itertools import islice

import django.db.models.deletion
from django.db import migrations, models
from django.db.migrations.state import StateApps

from conference.rules.folding import folded

FIELDS = ("title", "authors", "abstract")


def fold_texts(apps: StateApps, schema_editor: object) -> None:
    SearchText = apps.get_model("conference", "SearchText")
    rows = apps.get_model("conference", "Document").objects.values_list("pk", *FIELDS).iterator()
    made = (
        SearchText(document_id=key, **dict(zip(FIELDS, map(folded, texts), strict=True)))
        for key, *texts in rows
        if any(texts)
    )
    while batch := list(islice(made, 500)):
        SearchText.objects.bulk_create(batch)


class Migration(migrations.Migration):
    dependencies = [("conference", "0010_operations")]

    operations = [
        migrations.CreateModel(
            name="SearchText",
            fields=[
                (
                    "document",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="conference.document",
                    ),
                ),
                ("title", models.TextField(blank=True)),
                ("authors", models.TextField(blank=True)),
                ("abstract", models.TextField(blank=True)),
            ],
        ),
        migrations.RunPython(fold_texts, migrations.RunPython.noop),
    ]
