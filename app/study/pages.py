"""A study's Markdown pages, which are frozen with it together with their pictures."""

import hashlib
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.token import Token
from pydantic import ValidationInfo, model_validator

from app.study.sections import Section
from simulation.errors import InputError

MAX_TEXT_BYTES = 500_000
MAX_PICTURE_BYTES = 5_000_000
PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg")
# Stands for a sentence on the reader's own pay, so that a page cannot promise another rate.
PAY_MARK = "{{pay}}"

# What was surely meant as a file's name must not become the whole text of a consent page.
_FILE_NAME = re.compile(r"\S*[\w/]|.*\.(md|markdown|txt|docx?|odt|rtf|pdf|html?)", re.IGNORECASE)
_markdown = MarkdownIt("commonmark", {"html": False}).enable("table")


class Folder:
    """The folder of a study file. It remembers what was read from it."""

    def __init__(self, root: Path, may_run_code: bool = False) -> None:
        self.root = root.resolve()
        self.may_run_code = may_run_code
        self.paths_read: set[Path] = set()
        # By the names that `Page.pictures` gives them.
        self.pictures: dict[str, bytes] = {}

    def text(self, name: str) -> str:
        try:
            text = self._bytes(name, MAX_TEXT_BYTES).decode("utf-8-sig")
        except UnicodeDecodeError:
            raise InputError(f"expected UTF-8; save {name} again with that encoding") from None
        return re.sub("\r\n?", "\n", text)

    def picture(self, name: str) -> str:
        suffix = Path(name).suffix.lower()
        if "://" in name or suffix not in PICTURE_SUFFIXES:
            kinds = ", ".join(PICTURE_SUFFIXES)
            raise InputError(f"expected the picture {name} to be a local file ({kinds})")
        data = self._bytes(name, MAX_PICTURE_BYTES)
        # Nobody can guess this name, so the pictures of other conditions stay unseen.
        stored_name = hashlib.sha256(data).hexdigest()[:32] + suffix
        self.pictures[stored_name] = data
        return stored_name

    def _bytes(self, name: str, limit: int) -> bytes:
        path = (self.root / name.replace("\\", "/")).resolve()
        if not path.is_relative_to(self.root):
            raise InputError(f"expected {name} to lie inside the study's folder")
        if not path.is_file():
            raise InputError(f"expected a file at {path}")
        if path.stat().st_size > limit:
            raise InputError(f"expected {name} to be under {limit // 1000} kB")
        self.paths_read.add(path)
        return path.read_bytes()


class Page(Section):
    """In a study file: the name of a Markdown file, or the Markdown itself."""

    text: str
    # The stored name of each picture that the text shows.
    pictures: dict[str, str] = {}

    @model_validator(mode="before")
    @classmethod
    def _read(cls, value: Any, info: ValidationInfo) -> Any:
        folder: Folder | None = (info.context or {}).get("folder")
        if folder is None:
            return {"text": value} if isinstance(value, str) else value
        if not isinstance(value, str):
            raise ValueError("expected the name of a Markdown file, or text, in quotes")
        text, beside = value, PurePosixPath()
        if _FILE_NAME.fullmatch(value.strip()):
            value = value.strip()
            if not value.lower().endswith((".md", ".markdown", ".txt")):
                raise ValueError(f"expected a Markdown file that ends in .md, not {value!r}")
            text, beside = folder.text(value), PurePosixPath(value.replace("\\", "/")).parent
        if not text.strip():
            raise ValueError("expected a page with some text")
        sources = [str(image.attrs["src"]) for image in _images(_markdown.parse(text))]
        pictures = {
            source: folder.picture(source if "://" in source else str(beside / unquote(source)))
            for source in sources
        }
        return {"text": text.strip(), "pictures": pictures}

    def html(self, picture_url: Callable[[str], str], pay_sentence: str) -> str:
        tokens = _markdown.parse(self.text.replace(PAY_MARK, pay_sentence))
        for image in _images(tokens):
            image.attrs["src"] = picture_url(self.pictures.get(str(image.attrs["src"]), "none"))
        for link in _inline(tokens, "link_open"):
            link.attrs.update(target="_blank", rel="noopener")
        return str(_markdown.renderer.render(tokens, _markdown.options, {}))


def _images(tokens: Sequence[Token]) -> Iterator[Token]:
    return _inline(tokens, "image")


def _inline(tokens: Sequence[Token], kind: str) -> Iterator[Token]:
    return (child for token in tokens for child in token.children or () if child.type == kind)
