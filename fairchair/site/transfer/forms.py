from django import forms

from fairchair.formats.containers.limits import MOST_BYTES


class RestoreForm(forms.Form):
    file = forms.FileField(
        label="The exported file",
        help_text=f"Up to {MOST_BYTES // 10**6} MB. The site's operator can import a larger one.",
    )
    slug = forms.SlugField(
        label="Short name for links",
        help_text="The same as before if empty.",
        required=False,
        max_length=50,
    )
