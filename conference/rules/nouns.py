"""Call a paper what its conference calls it: a paper, a talk or a proposal."""

import re

# What people have typed stands in quotation marks, and a placeholder in braces. Both stay.
_PAPER = re.compile(r"“[^”]*”|\{[^{}]*\}|(?<![\w/=:#@.-])([Pp])aper(?=s?(?![\w=@/-]|\.\w))")


def reworded(text: str, noun: str) -> str:
    """Put the noun in place of "paper" in a text of our own."""
    if noun == "paper":
        return text
    by_initial = {"p": noun, "P": noun.capitalize()}
    return _PAPER.sub(lambda found: by_initial.get(found[1], found[0]), text)
