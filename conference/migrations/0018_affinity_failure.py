from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("conference", "0017_sent_reviews"),
    ]

    operations = [
        migrations.AddField(
            model_name="conference",
            name="affinity_failure",
            field=models.TextField(blank=True, editable=False),
        ),
    ]
