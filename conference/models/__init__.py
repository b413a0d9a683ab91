from conference.models.accounts import AccessLink, AccountEvent, ApiToken, User
from conference.models.attempts import Attempt
from conference.models.audit import AuditEntry
from conference.models.bids import Bid, Clearance, Separation
from conference.models.committee import Member, Track
from conference.models.conferences import Audience, Conference, Need
from conference.models.decision_kinds import DecisionKind
from conference.models.discussion import Comment, EarlierComment, MetaReview
from conference.models.documents import Conflict, Document, SearchText
from conference.models.edits import Edit, EditedValue
from conference.models.jobs import Job
from conference.models.mail import Briefing, Mail, MailTemplate
from conference.models.operations import Operation, Step, StepFile
from conference.models.publications import Affinities, Embedding, Publication
from conference.models.questions import Question
from conference.models.reviews import Review, SentReview
from conference.models.roles import Approval, PaperRole
from conference.models.rounds import Round
from conference.models.submissions import (
    Author,
    PaperAnswer,
    PaperFile,
    Release,
    Submission,
    Version,
)
from conference.models.tags import SavedList, Tag, Tagging
from conference.models.uploads import Upload
