from typing import Any

from django import forms
from django.forms.renderers import TemplatesSetting


class Renderer(TemplatesSetting):
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"


def checkbox(label: str, help_text: str = "") -> forms.BooleanField:
    return forms.BooleanField(label=label, help_text=help_text, required=False)


def textarea(label: str, help_text: str = "", rows: int = 4, **options: Any) -> forms.CharField:
    widget = forms.Textarea({"rows": rows})
    options = {"required": False} | options
    return forms.CharField(label=label, help_text=help_text, widget=widget, **options)


def suggesting(datalist: str, placeholder: str = "") -> forms.TextInput:
    return forms.TextInput({"list": datalist, "autocomplete": "off", "placeholder": placeholder})
