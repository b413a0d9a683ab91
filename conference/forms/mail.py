from django import forms

from conference.forms.base import textarea
from conference.services.mail import AUDIENCES


class LetterForm(forms.Form):
    subject = forms.CharField(label="Subject", max_length=200)
    body = textarea("Text", rows=12, required=True)


class MailingForm(LetterForm):
    audience = forms.ChoiceField(label="To", choices=AUDIENCES)
    field_order = ["audience"]
