from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("conference", "0015_areas_and_affinity"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="document",
            index=models.Index(
                condition=models.Q(
                    ("decision", "accept"), ("decision__startswith", "accept:"), _connector="OR"
                ),
                fields=["conference", "id"],
                name="accepted_documents",
            ),
        ),
    ]
