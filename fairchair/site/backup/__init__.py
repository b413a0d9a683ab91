"""A whole site as one zip, which either database can write and read.

It has manifest.json, a tables/NAME.jsonl for each table, and the PDFs under files/. Both directions
use the models as the backup's own migrations define them, and not as today's code does. So a site
can be backed up before it is migrated, and a backup from any release restores in every later one.
"""

from fairchair.site.backup.reading import restore
from fairchair.site.backup.writing import back_up

__all__ = ["back_up", "restore"]
