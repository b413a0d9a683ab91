"""Name a review's past apart from a paper's revision. No table changes."""

from django.db import migrations

from conference.migrations._operations import Redeclare

RENAMES = [
    migrations.AlterModelTable("revision", "conference_revision"),
    migrations.RenameModel("Revision", "SentReview"),
]


class Migration(migrations.Migration):
    dependencies = [("conference", "0016_accepted_documents")]
    operations = [Redeclare(RENAMES)]
