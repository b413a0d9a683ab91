"""The placeholders' values for a mail to an author. They come only from a version and a release."""

from conference.letters import changes
from conference.letters.templates import Kind, kind_for_decision, site_url
from conference.models import Mail, Release, Version
from conference.reads import authoring, paper_answers, results
from conference.rules import deadlines, decision_kinds, phases
from conference.rules.paper_fields import PREFIX, questions_of
from fairchair.core.wording import counted


def kind_for(release: Release) -> str:
    is_of_reviews = release.kind == Release.Kind.REVIEWS
    return Kind.REVIEWS if is_of_reviews else kind_for_decision(release.decision)


def is_a_correction(release: Release) -> bool:
    earlier = [each for each in release.submission.releases.all() if each.at < release.at]
    told = max(earlier, key=lambda each: each.at).decision if earlier else ""
    was_interim = decision_kinds.asking_for_a_revision(release.submission.conference)
    return told not in ("", release.decision, *was_interim)


def values(mail: Mail) -> dict[str, str] | None:
    if not (mail.author and mail.version) or mail.author.has_left:  # the list, or the site
        return None
    if mail.comment and not mail.comment.text:  # its writer has deleted it
        return None
    submission, release = mail.author.submission, mail.release
    conference = submission.conference
    news = changes.for_an_author(submission, *mail.news) if mail.news else ""
    if mail.news and not news:
        return None
    submission.release = release or submission.release  # a preview's is not saved
    phase = {Kind.REVIEWS.value: phases.RESPONSE, Kind.ACCEPTANCE.value: phases.FINAL}
    phase[Kind.REVISION] = phases.REVISION
    closes = phases.window(submission, phase.get(mail.kind, phases.SUBMISSION)).closes
    confirm_by = phases.window(submission, phases.CONFIRMATION).closes
    return _answers(mail, mail.version) | {
        "confirm_by": deadlines.written(confirm_by, conference),
        "name": str(mail.author),
        "conference": conference.name,
        "deadline": deadlines.written(closes, conference),
        "link": site_url() + submission.get_absolute_url(),
        "paper": str(submission),
        "title": mail.version.title,
        "changes": news,
        "receipt": _receipt(mail.version),
        "words": f"{conference.response_words:,}",
        "decision": decision_kinds.name_of(conference, release.decision) if release else "",
        "reviews": results.as_text(release) if release else "",
    }


def _answers(mail: Mail, version: Version) -> dict[str, str]:
    if PREFIX not in mail.subject + mail.body:
        return {}
    texts = paper_answers.as_texts(paper_answers.in_version(version))
    keys = questions_of(version.submission.conference)
    return {PREFIX + key: texts.get(key, "(no answer)") for key in keys}


def _receipt(version: Version) -> str:
    at = deadlines.written(version.at, version.submission.conference)
    lines = [f"Version {version.number}, received {at}"]
    if file := version.file:
        kind = "Final file" if file.is_final else "File"
        lines.append(f"{kind}: {file.name}, {counted(file.pages, 'page')}, {file.size:,} bytes")
        lines.append(f"SHA-256: {file.sha256}")
    elif authoring.awaits_a_pdf(version):
        lines.append("It has no PDF yet.")
    for each in paper_answers.in_version(version):
        if file := each.file:
            lines += [
                f"{each.question}: {each.line}, {file.size:,} bytes",
                f"SHA-256: {file.sha256}",
            ]
    return "\n".join(lines)
