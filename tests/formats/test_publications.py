from io import BytesIO

import pytest
from pypdf import PdfWriter
from pypdf.generic import ContentStream

from fairchair.core.errors import InputError
from fairchair.formats.containers.archives import zip_chunks
from fairchair.formats.publications import examine_publications, zipped
from fairchair.site.demo.authors import invented_pdf

LONG = "We weave " + "very " * 40 + "well."
BIBTEX = r"""
% Exported today
@string{venue = "Looms"}
@Article{a, TITLE = {The {\"U}ber-Loom:
   50% {F}aster \& $\alpha$}, journal = venue, abstract = "Cards & tables."}
@misc{a, title = "Its key again"}
@book{c, author = {Nobody}}
"""


def own(content, name="Pasted text", encoding="utf-8"):
    content = content.encode(encoding) if isinstance(content, str) else content
    return [each[1:3] for each in examine_publications([(name, content)], is_own=True).entries]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_bibtex_becomes_plain_text(encoding):
    assert own(BIBTEX.replace("\n", "\r\n"), encoding=encoding) == [
        ("The Über-Loom: 50% Faster & α", "Cards & tables."),
        ("Its key again", ""),
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Abstract looms\nCards\n- Tables",
            [("Abstract looms", ""), ("Cards", ""), ("Tables", "")],
        ),
        ("Looms.\nCards.\nTables.", [("Looms.", ""), ("Cards.", ""), ("Tables.", "")]),
        ("Looms\nWe weave.\n\nCards\nWe punch.", [("Looms", "We weave."), ("Cards", "We punch.")]),
        (f"Looms\n{LONG}\nCards\n{LONG}", [("Looms", LONG), ("Cards", LONG)]),
        (f"1. Looms\n\n{LONG}\n\n2. Cards", [("Looms", LONG), ("Cards", "")]),
        ("Looms\nWe weave", [("Looms", "We weave")]),
        ("Looms\nOf wood\n\nCards\nOf paper", [("Looms", "Of wood"), ("Cards", "Of paper")]),
        ("Looms\nWe weave\nvery well.", [("Looms", "We weave very well.")]),
        ("Looms\n\nWe weave\nvery well.", [("Looms", "We weave very well.")]),
        ("Title: Looms\nAbstract: We weave\nTitle: Cards", [("Looms", "We weave"), ("Cards", "")]),
        ("Looms\tWe weave.\nCards\tWe punch.", [("Looms", "We weave."), ("Cards", "We punch.")]),
        ("Title\tAbstract\nLooms\tWe weave.\nLOOMS!\t", [("Looms", "We weave.")]),
    ],
)
def test_pasted_titles_and_abstracts_are_read_however_they_are_laid_out(text, expected):
    assert own(text) == expected


def test_a_pdf_gives_its_title_and_abstract():
    page = "On looms\nAda Lovelace\nAbstract. We wea-\nve well.\n1 Introduction\nLong ago"
    assert own(invented_pdf(page).read(), "a.pdf") == [("On looms", "We weave well.")]


def test_a_column_a_folder_or_a_files_name_says_whose_they_are():
    files = {
        "all/ada@example.org/x.pdf": invented_pdf("Engines").read(),
        "all/Bob Person.bib": b"@misc{a, title={Looms}}",
        "all/table.csv": b"Reviewer;E-mail;Title\nCy;CY@example.org;Cards\nDi;;Tables\n",
        "__MACOSX/all/._table.csv": b"\0",
    }
    archive = b"".join(zip_chunks((name, [content]) for name, content in files.items()))
    again = zipped([("a.zip", archive), ("eve@example.org.txt", b"Moss")])
    assert [each[:2] for each in examine_publications([("2 files", again)]).entries] == [
        ("ada@example.org", "Engines"),
        ("Bob Person", "Looms"),
        ("cy@example.org", "Cards"),
        ("Di", "Tables"),
        ("eve@example.org", "Moss"),
    ]


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        (
            "a.bib",
            b"@misc{a, title={A}}\n@misc{b, title={B",
            "a.bib: The entry at line 2 is damaged",
        ),
        ("a.bib", b"% nothing", "There is no publication"),
        ("a.csv", b"title\nLooms", "a.csv, row 2: it does not say whose"),
        ("a.csv", b"referee,year\nada,1843", "needs a column “title”"),
        ("a.pdf", invented_pdf("").read(), "The PDF has no text"),
        ("a.ris", b"TY  - JOUR\nTI  - Looms", "This is not BibTeX"),
        ("a.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "This is not BibTeX"),
        ("a.txt", LONG.encode(), "Begin with a title"),
    ],
    ids=range(8),
)
def test_what_cannot_be_read_is_refused_with_its_place(name, content, said):
    with pytest.raises(InputError, match=said):
        examine_publications([(name, content)])


def test_bibtex_joins_macros_and_leaves_out_what_is_commented_out():
    text = """@string{X = "Graph"}
    %@misc{a, title = {No}}
    @misc{b, title = x # " # Mining" # {s}, abstract = {In C# and "F#"}}"""
    assert own(text) == [("Graph # Minings", 'In C# and "F#"')]


def test_a_pdfs_title_is_its_largest_upright_print():
    writer = PdfWriter(clone_from=invented_pdf(""))
    text = ContentStream(None, writer)
    text.set_data(
        b"BT /F 8 Tf 72 800 Td (Proceedings of Looms) Tj ET "
        b"BT /F 20 Tf 0 1 -1 0 30 300 Tm (A preprint server) Tj ET "
        b"BT /F 16 Tf 72 750 Td (On weaving) Tj 0 -20 Td (with cards) Tj ET "
        b"BT /F 10 Tf 72 700 Td (Abstract. We weave.) Tj ET"
    )
    writer.pages[0].replace_contents(text)
    writer.write(content := BytesIO())
    assert own(content.getvalue(), "a.pdf") == [("On weaving with cards", "We weave.")]


def test_a_table_of_several_people_is_nobodys_own():
    with pytest.raises(InputError, match="“ada” and “bo”"):
        own("referee,title\nada,Looms\nbo,Cards", "a.csv")
