from django import forms

from conference.forms.base import checkbox, suggesting, textarea


class MemberForm(forms.Form):
    email = forms.EmailField(label="Email address", max_length=254)
    name = forms.CharField(label="Name", required=False, max_length=200)
    is_chair = checkbox("Chair", "A chair sees and decides every paper, except in a conflict.")


class DocumentForm(forms.Form):
    title = forms.CharField(label="Title", required=False)
    abstract = textarea("Abstract", rows=6)
    track = forms.CharField(label="Track", required=False, max_length=200)


class NewDocumentForm(DocumentForm):
    title = forms.CharField(label="Title")
    identifier = forms.CharField(
        label="Number or code",
        help_text="The next free number if empty.",
        required=False,
        max_length=200,
    )


class PairForm(forms.Form):
    """Names a document and a member, for an assignment or a conflict."""

    document = forms.CharField(label="Paper’s number or code", max_length=200)
    referee = forms.CharField(label="Referee", required=False, widget=suggesting("members"))
