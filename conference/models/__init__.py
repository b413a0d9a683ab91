from conference.models.accounts import AccessLink, ApiToken, User
from conference.models.audit import AuditEntry
from conference.models.conferences import Conference, Member, Track
from conference.models.documents import Conflict, Document
from conference.models.jobs import Job
from conference.models.reviews import Review
from conference.models.uploads import Upload

__all__ = [
    "AccessLink",
    "ApiToken",
    "AuditEntry",
    "Conference",
    "Conflict",
    "Document",
    "Job",
    "Member",
    "Review",
    "Track",
    "Upload",
    "User",
]
