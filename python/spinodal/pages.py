"""HTML pages that need no other file. All text is escaped here."""

import base64
from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

_STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; max-width: 1100px; margin: 2em auto; padding: 0 1em }
h2 { margin-top: 2em } p, figcaption { max-width: 55em } nav a { margin-right: 1.2em }
div { overflow-x: auto } table { border-collapse: collapse; margin: 0.7em 0 }
td, th { padding: 0.25em 1.2em 0.25em 0; text-align: left; border-bottom: 1px solid #ddd }
.short { white-space: nowrap } figure { margin: 2.5em 0 } img { max-width: 100% }
.pass, .confirmed { color: #17692d; font-weight: bold } .skipped { color: #666 }
.fail, .contradicted { color: #b3200e; font-weight: bold }
"""
_VERDICTS = ("pass", "fail", "skipped", "confirmed", "contradicted")
# A cell of up to so many characters, such as a number with its error, stays on one line.
_SHORT = 22


class Link(NamedTuple):
    """A cell that leads to the heading with this title."""

    title: str


def write(path: Path, title: str, parts: Iterable[str]) -> None:
    """Write a page of the parts that the other functions return."""
    path.write_text(
        '<!doctype html><html lang="en"><meta charset="utf-8">'
        f'<meta name="viewport" content="width=device-width"><title>{escape(title)}</title>'
        f"<style>{_STYLE}</style><h1>{escape(title)}</h1>{''.join(parts)}</html>",
        encoding="utf-8",
    )


def heading(title: str) -> str:
    """Return the title of a section."""
    return f'<h2 id="{escape(title)}">{escape(title)}</h2>'


def contents(titles: Iterable[str]) -> str:
    """Return a line of links to headings."""
    return f"<nav>{' '.join(map(_link, titles))}</nav>"


def paragraph(text: str) -> str:
    """Return a paragraph."""
    return f"<p>{escape(text)}</p>"


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Return a table, with any verdicts in colour."""
    titles = "".join(f"<th>{escape(title)}" for title in header)
    body = "".join(f"<tr>{''.join(map(_cell, row))}" for row in rows)
    return f"<div><table><tr>{titles}{body}</table></div>"


def image(data: bytes, kind: str, description: str) -> str:
    """Return a picture of a `kind` such as png."""
    source = f"data:image/{kind};base64,{base64.b64encode(data).decode()}"
    return f'<img alt="{escape(description)}" src="{source}">'


def figure(picture: str, caption: str) -> str:
    """Return an `image` above its caption."""
    return f"<figure>{picture}<figcaption>{escape(caption)}</figcaption></figure>"


def _link(title: str) -> str:
    return f'<a href="#{quote(title)}">{escape(title)}</a>'


def _cell(value: object) -> str:
    if isinstance(value, Link):
        return f"<td>{_link(value.title)}"
    text = str(value)
    style = text if text in _VERDICTS else "short" if len(text) <= _SHORT else "long"
    return f'<td class="{style}">{escape(text)}'
