"""A whole conference as one JSON file, for moving it to another installation.

The file has one list of rows for each table. A row refers to another by its position in that
table's list, so no database key leaves the installation.
"""

from scoring.services.transfer.reading import restore
from scoring.services.transfer.writing import export

__all__ = ["export", "restore"]
