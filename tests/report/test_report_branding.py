import base64
import hashlib
from io import BytesIO

import pytest
from PIL import Image
from report_support import (
    SUPPLIES,
    broken_rules,
    opened,
    page_of,
    parsed,
    small_results,
    text_of,
    with_settings,
)

from parity.model.errors import InputError, OutputError
from parity.model.settings import Settings
from parity.report.branding.files import LARGEST_FILE, read_branding
from parity.report.html.document import report_html
from parity.report.pdf.printer import print_pdf, report_pdf
from parity.store import folder

SIGNATURES = "ours/sections/signatures.html.j2"
SVG = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 200 50">{}</svg>'


def picture(mode, kind, colour, size=(60, 20)):
    out = BytesIO()
    Image.new(mode, size, colour).save(out, kind)
    return out.getvalue()


@pytest.fixture
def branded(tmp_path, monkeypatch):
    """Writes the files, and reads them as the options that their first names stand for."""
    monkeypatch.chdir(tmp_path)

    def read(files):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        options = {"logo": "logo", "css": "extra.css", "templates": "ours"}
        given = {option: name for option, name in options.items() if (tmp_path / name).exists()}
        return read_branding(Settings(**given))

    return read


def body_text(html):
    return " ".join("".join(parsed(html).find("body").itertext()).split())


def test_everything_at_once_is_printed_and_is_still_pdf_a(branded, tmp_path):
    css = 'h1::after { content: " for Acme" } p { display: none !important }'
    branding = branded(
        {
            "logo": picture("CMYK", "JPEG", (0, 200, 200, 0)),
            "extra.css": css,
            SIGNATURES: '{% include "parity/sections/signatures.html.j2" %}'
            '{% include "sections/third.html.j2" %}',
            "ours/sections/third.html.j2": "<h2>Sponsor of {{ results.id }}</h2>",
        }
    )
    pdf = report_pdf(with_settings(small_results(), page_size="Letter"), {}, SUPPLIES, branding)
    pages, text = opened(pdf).pages, text_of(pdf)
    assert {(page.mediabox.width, page.mediabox.height) for page in pages} == {(612, 792)}
    assert [image.image.size for image in pages[0].images] == [(60, 20)]
    assert "ClassifierauditforAcme" in text
    assert text.index("Preparer") < text.index(f"Sponsorof{small_results().id}")
    assert all("Custom layout" in page.extract_text() for page in pages)
    assert f"extra.css(SHA-256{hashlib.sha256(css.encode()).hexdigest()[:12]}" in text
    assert "sections/signatures.html.j2(SHA-256" in text
    assert broken_rules(pdf, tmp_path) == []


@pytest.mark.parametrize(
    ("size", "points"),
    [("A4", (595, 842)), ("Legal", (612, 1008)), ("A3", (842, 1191)), ("A5} /*", (595, 842))],
)
def test_page_sizes(size, points):
    html = report_html(with_settings(small_results(), page_size=size), for_pdf=True)
    box = opened(print_pdf(html.partition("<body")[0], "0", SUPPLIES)).pages[0].mediabox
    assert (round(box.width), round(box.height)) == points


def test_a_logo_alone_is_no_custom_layout(branded):
    html = report_html(small_results(), branding=branded({"logo": picture("RGB", "PNG", "red")}))
    assert body_text(html) == body_text(report_html(small_results()))
    assert parsed(html).find(".//img").get("src").startswith("data:image/png;base64,")


@pytest.mark.parametrize(
    ("content", "size", "pixel"),
    [
        (picture("RGBA", "PNG", (1, 2, 3, 4)), (60, 20), (1, 2, 3, 4)),
        (picture("I;16", "PNG", 257 * 100), (60, 20), (100, 100, 100)),
        (picture("L", "JPEG", 50, (4800, 600)), (2400, 300), (50, 50, 50)),
    ],
    ids=["transparent", "16 bits", "huge"],
)
def test_a_logo_keeps_its_colours(branded, content, size, pixel):
    image = Image.open(BytesIO(base64.b64decode(branded({"logo": content}).logo.split(",")[1])))
    assert (image.size, image.getpixel((0, 0))) == (size, pixel)


def test_an_svg_logo_is_an_image_and_never_markup(branded):
    logo = SVG.format('<script>alert(1)</script><text y="30">协和医院</text>')
    html = report_html(small_results(), for_pdf=True, branding=branded({"logo": logo}))
    assert "alert" not in html
    assert "协和医院" in text_of(print_pdf(html.partition("<header")[0], "0", SUPPLIES))


@pytest.mark.parametrize(
    "css",
    [
        'h1::after { content: "</style><script>x</script>" }',
        'h1::after { content: "\\3c/STYLE ><script>x</script>" }',
        "/* </style><script>x</script> */ h1 { color: red",
        "</style><script>x</script> { color: red }",
    ],
)
def test_css_cannot_leave_its_element(branded, css):
    html = report_html(small_results(), branding=branded({"extra.css": css}))
    assert parsed(html).find(".//script") is None
    assert body_text(html).startswith(body_text(report_html(small_results())))


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("logo", b"GIF89a", "not a PNG, JPEG or SVG"),
        ("logo", picture("RGB", "PNG", "red")[:50], "damaged"),
        ("logo", bytes(LARGEST_FILE + 1), "over 5 MB"),
        ("logo", "<html/>", "must start with <svg"),
        ("logo", '<svg xmlns="http://www.w3.org/2000/svg"/>', "viewBox"),
        ("logo", SVG.format('<image href="other.png"/>'), "'other.png'.*data: URL"),
        ("logo", SVG.format('<rect fill="url(other.svg#a)"/>'), "other.svg.*data: URL"),
        ("logo", SVG.format('<style>@import "other.css";</style>'), "@import"),
        ("logo/inside", "", "--logo: there is no file"),
        ("extra.css", '\n@import "other.css";', "line 2.*@import"),
        ("extra.css", "@media print { p { background: URL(a.png) } }", "'a.png'.*data: URL"),
        ("extra.css", '@font-face { src: u\\72l("a.woff") }', "'a.woff'"),
        ("extra.css", 'p { background: image-set("a.png" 1x) }', "'a.png'"),
        ("extra.css", "p { color: device-cmyk(0 1 1 0) }", "sRGB"),
        ("extra.css", "p { color: red }\n\nstray", "line 3: this is not CSS"),
        ("extra.css", "/* 恶 */".encode("gbk"), "not UTF-8"),
        ("ours", "", "there is no folder"),
        ("ours/notes.txt", "", "holds no .j2"),
        ("ours/signatures.html.j2", "", "Did you mean 'sections/signatures.html.j2'"),
        ("ours/layout_note.html.j2", "", "cannot be replaced"),
        (SIGNATURES, "\n{% if %}", "signatures.html.j2, line 2"),
        (SIGNATURES, "{{ 1|no_such_filter }}", "no_such_filter"),
    ],
    ids=lambda value: value[:24] if isinstance(value, str) else "bytes",
)
def test_a_bad_file_is_refused_with_its_cause(branded, name, content, said):
    with pytest.raises(InputError, match=said):
        branded({name: content})


def test_css_may_embed_what_it_needs_and_lie_among_the_templates(branded, tmp_path):
    css = 'p { background: url("data:image/png;base64,AAAA"); fill: url(#a) }'
    branded({SIGNATURES: ""})
    (tmp_path / "ours" / "brand.css").write_text(css)
    branding = read_branding(Settings(css="ours/brand.css", templates="ours"))
    assert (branding.css, list(branding.overrides)) == (css, ["sections/signatures.html.j2"])


def test_our_templates_give_the_same_page_in_the_sandbox(branded):
    branding = branded({"ours/report.html.j2": '{% extends "parity/report.html.j2" %}'})
    standard = report_html(small_results()).partition("</main>")[0]
    assert report_html(small_results(), branding=branding).startswith(standard)


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("\n{{ results.no_such }}", "line 2 of sections/signatures.html.j2.*no_such"),
        ("{{ document.__class__.__mro__ }}", "unsafe"),
        ("{{ results.tolerances.clear() }}", "unsafe"),
        ('{% include "../pyproject.toml" %}', "pyproject.toml"),
        ('{{ font_url("../../pyproject.toml", false) }}', "pyproject.toml"),
    ],
)
def test_a_template_stays_in_its_sandbox(branded, source, said):
    with pytest.raises(OutputError, match=said):
        report_html(small_results(), branding=branded({SIGNATURES: source}))


def test_words_is_no_way_out_of_the_sandbox(branded):
    branding = branded({SIGNATURES: '{{ _("{x.__class__}", x=document) }}'})
    assert "{x.__class__}" in report_html(small_results(), branding=branding)


@pytest.mark.parametrize(
    "markup", ['<img src="{uri}">', '<img src="secret.png">', '<link rel=stylesheet href="{uri}">']
)
def test_the_printer_reads_no_file(tmp_path, monkeypatch, markup):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "secret.png").write_bytes(picture("RGB", "PNG", "red"))
    html = page_of("HERE").replace("HERE", markup.format(uri=(tmp_path / "secret.png").as_uri()))
    with pytest.raises(OutputError, match=r"secret\.png.*fetches nothing"):
        print_pdf(html, "0", SUPPLIES)


def test_a_whole_new_page_still_says_what_it_is(branded, tmp_path):
    html = report_html(small_results(), branding=branded({"ours/report.html.j2": "<p>All is well"}))
    assert "Custom layout: these files changed how this report is shown: report.html.j2" in html
    assert "default-src 'none'" in html
    (tmp_path / "report.html").write_text(html, encoding="utf-8")
    assert folder.is_ours(tmp_path / "report.html")
