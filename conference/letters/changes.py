"""Put changes into words: of a member's duties, and of what an author may do."""

from collections.abc import Sequence
from datetime import UTC, datetime

from conference import policy
from conference.models import Conference, Document, Member, PaperRole, Round, Submission
from conference.reads import duties
from conference.reads.duties import Duty, Kind
from conference.rules import deadlines, nouns, phases

# For each kind of duty, the words for having it, and for having it no more. "" is not told.
WORDS: dict[str, tuple[str, str]] = {
    Kind.ROLE: ("You are now a {detail}.", "You are no longer on the committee."),
    Kind.TRACK: ("You now chair the track {track}.", "You no longer chair the track {track}."),
    Kind.BID: ("Bidding is open. Please say which papers you would like to review.", ""),
    Kind.REVIEW: ("Please review {paper}.{due}", "Your review of {paper} is no longer needed."),
    Kind.REQUEST: ("", "A chair has refused your subreviewer, so {paper} stays with you."),
    Kind.REVISE: (
        "A chair has reopened your review of {paper}.",
        "Your review of {paper} is locked again.",
    ),
    Kind.RESCORE: ("The authors have revised {paper}. Please score it again.", ""),
    Kind.SHEPHERD: ("The authors have revised {paper}. Please check it, as its shepherd.", ""),
    Kind.SUMMARISE: (
        "Please write the meta-review of {paper}.",
        "You need no longer write the meta-review of {paper}.",
    ),
    Kind.HANDLE: (
        "You now handle {paper} for a chair, and decide it.",
        "You no longer handle {paper}.",
    ),
    Kind.HOLD: ("You are now the {role} of {paper}.", "You are no longer the {role} of {paper}."),
    Kind.CONCLUDE: ("The revision of {paper} is approved, and awaits your decision.", ""),
    Kind.APPROVE: ("A referee of {paper} asks for a subreviewer. Please answer.", ""),
    Kind.REPLACE: ("A referee has given back {paper}, which now needs another.", ""),
    Kind.REFILL: ("The authors have withdrawn {paper}, which was accepted. Its place is free.", ""),
}
_MOVED = "The deadline for your review of {paper} has changed.{due}"
STANDING = "standing"  # an author's news that is not of a phase
_DUE = {
    phases.SUBMISSION: "The deadline for submitting and revising it is now",
    phases.RESPONSE: "The deadline for your response is now",
    phases.CONFIRMATION: "The deadline for confirming or declining is now",
    phases.REVISION: "The deadline for your revision is now",
    phases.FINAL: "The deadline for its final version is now",
}


def for_a_member(member: Member, news: Sequence[list[str]], about: Sequence[Document]) -> str:
    """Write those of the changes that are still so, and are about these documents or none."""
    conference, now = member.conference, duties.of(member.conference, only=member)[member.pk]
    # A paper that they no longer have is named by its number alone.
    visible = policy.visible_documents(member).filter(pk__in=[paper.pk for paper in about])
    titles = dict(visible.values_list("pk", "title"))
    papers = {
        d.pk: f"{conference.noun} {d}" + (f" (“{titles[d.pk]}”)" if titles.get(d.pk) else "")
        for d in about
    }
    tracks = {str(pk): name for pk, name in conference.tracks.values_list("pk", "name")}
    named = {Duty.of(key).document for key, *_ in news} - {None}
    deleted = named - set(conference.documents.filter(pk__in=named).values_list("pk", flat=True))
    papers |= dict.fromkeys(filter(None, deleted), f"a {conference.noun} that is now deleted")
    lines = []
    for key, detail, before in news:
        duty = Duty.of(key)
        if now.get(key) == detail and duty.document in (None, *papers):
            due = " It has none now." if before and detail == "" else ""
            if duty.kind == Kind.REVIEW and detail:
                moment = datetime.fromisoformat(detail)
                due = f" It is due by {deadlines.written(moment, conference)}."
            names = {"paper": papers.get(duty.document or 0), "track": tracks.get(duty.other, "")}
            has_moved = duty.kind == Kind.REVIEW and None not in (before, detail)
            words = _MOVED if has_moved else WORDS[duty.kind][detail is None]
            words = nouns.reworded(words, conference.noun)
            role = PaperRole.name_of(duty.other) if duty.kind == Kind.HOLD else ""
            lines.append(words.format(detail=detail, due=due, role=role, **names))
    return "\n".join(f"- {line}" for line in lines)


def for_an_author(submission: Submission, news: str) -> str:
    """Say how a paper stands now in one respect: a phase's deadline, or being withdrawn."""
    if news == STANDING:
        if submission.withdrawn_by_authors:
            return "It is withdrawn again, as its authors had asked."
        return "A chair has brought it back, so it is no longer withdrawn."
    window = phases.window(submission, news)
    if not window.applies or (news == phases.CONFIRMATION and submission.is_confirmed):
        return ""
    return f"{_DUE[news]}: {deadlines.written(window.closes, submission.conference)}."


def cause_of(news: str, holder: Conference | Round | Submission | None) -> str:
    """Return as text the value whose change is this news: a deadline, or being withdrawn."""
    if news == STANDING:
        return str(isinstance(holder, Submission) and holder.withdrawn_by_authors)
    name = f"{news}_extension" if isinstance(holder, Submission) else f"{news}_deadline"
    moment = getattr(holder, name, None)
    return str(moment and moment.timestamp())


def moment_in(cause: str) -> datetime | None:
    """Read back a deadline that `cause_of` has written."""
    return None if cause == str(None) else datetime.fromtimestamp(float(cause), UTC)
