"""An organisation's logo, style sheet and templates, read and checked before an audit starts."""

import hashlib
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path

from jinja2 import TemplateSyntaxError, meta

from parity.model.errors import InputError
from parity.model.settings import Settings
from parity.report.html import templates

LARGEST_FILE = 5_000_000
TEMPLATE_SUFFIXES = (".j2", ".css")
# By the start of the name: what every report must hold, and what is no part of a report.
NOT_REPLACEABLE = (
    "head.html",
    "layout_note.html",
    "index.html",
    "qualification",
    "handoff/",
)


@dataclass(frozen=True)
class Branding:
    logo: str | None = None
    """As a data URL."""
    css: str | None = None
    """Safe inside a <style> element."""
    overrides: Mapping[str, str] = field(default_factory=dict)
    changes: tuple[tuple[str, str], ...] = ()
    """Name and SHA-256 of each file that can change what the report shows."""

    @property
    def listed(self) -> str:
        return ", ".join(f"{name} (SHA-256 {digest[:12]}…)" for name, digest in self.changes)


STANDARD = Branding()


def read_branding(settings: Settings) -> Branding:
    """Only for settings that the user gave, never for those stored in a results.json."""
    logo = css = css_path = None
    changes, overrides = [], {}
    if settings.logo is not None:
        from parity.report.branding.logo import logo_url

        logo = logo_url(_read(Path(settings.logo).expanduser(), "--logo"), settings.logo)
    if settings.css is not None:
        from parity.report.branding.extra_css import checked_css

        css_path = Path(settings.css).expanduser()
        content = _read(css_path, "--css")
        css = checked_css(_text(content, css_path), settings.css)
        changes.append((css_path.name, hashlib.sha256(content).hexdigest()))
    if settings.templates is not None:
        folder = Path(settings.templates).expanduser()
        for name, content in _template_files(folder, css_path).items():
            overrides[name] = _text(content, folder / name)
            changes.append((name, hashlib.sha256(content).hexdigest()))
        _check_overrides(overrides, folder)
    return Branding(logo, css, overrides, tuple(changes))


def _read(path: Path, flag: str) -> bytes:
    if not os.path.isfile(path):  # noqa: PTH113  # Path.is_file raises on some names
        raise InputError(f"{flag}: there is no file {path}. Check the path, or leave out {flag}.")
    try:
        with path.open("rb") as file:
            content = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise InputError(
            f"{flag}: cannot read {path}: {error.strerror}. Check its permissions."
        ) from None
    if len(content) > LARGEST_FILE:
        raise InputError(
            f"{flag}: {path} is over {LARGEST_FILE // 10**6} MB, and would go into every report. "
            "Give a smaller file."
        )
    return content


def _text(content: bytes, path: Path) -> str:
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None


def _template_files(folder: Path, css: Path | None) -> dict[str, bytes]:
    """The folder may also hold the logo, the --css file and notes."""
    if not os.path.isdir(folder):  # noqa: PTH112
        raise InputError(
            f"--templates: there is no folder {folder}. Name the folder that holds your templates."
        )
    paths = {
        path.relative_to(folder).as_posix(): path
        for pattern in ("[!.]*", "[!.]*/[!.]*")
        for path in folder.glob(pattern)
        if path.suffix in TEMPLATE_SUFFIXES and not (css and path.resolve() == css.resolve())
    }
    if not paths:
        raise InputError(
            f"--templates: {folder} holds no .j2 or .css file. Put one there under the name of "
            "the template that it replaces, such as sections/signatures.html.j2."
        )
    return {name: _read(paths[name], "--templates") for name in sorted(paths)}


def _check_overrides(overrides: Mapping[str, str], folder: Path) -> None:
    """A file that would be ignored is an error, so that a mistyped name cannot go unseen."""
    environment = templates.overridden(overrides)
    included: set[str | None] = set()
    for name, source in overrides.items():
        try:
            environment.get_template(name)
        except TemplateSyntaxError as error:
            raise InputError(
                f"--templates: {folder / name}, line {error.lineno}: {error.message} Mend that "
                "line; the templates are written in Jinja."
            ) from None
        included.update(meta.find_referenced_templates(environment.parse(source)))
    ours = {*templates.files(), *templates.section_templates()}
    for name in overrides:
        if name in ours and name.startswith(NOT_REPLACEABLE):
            raise InputError(f"--templates: {name} cannot be replaced. Remove {folder / name}.")
        if name not in ours and name not in included:
            by_stem = {_stem(each): each for each in sorted(ours)}
            stems = get_close_matches(_stem(name), by_stem, 1)
            near = "".join(f" Did you mean {by_stem[stem]!r}?" for stem in stems)
            raise InputError(
                f"--templates: {folder / name} replaces none of our templates, and none of yours "
                f"includes it.{near} docs/appearance.md lists the names."
            )


def _stem(name: str) -> str:
    return name.rpartition("/")[2].removesuffix(".j2").removesuffix(".html")
