"""Every relative link, image and anchor in the project's Markdown leads somewhere, as GitHub resolves it."""

import os
import re
import tempfile
import unittest
from pathlib import Path
from urllib.parse import unquote, urlsplit

from markdown_it import MarkdownIt

SOURCE = Path(__file__).resolve().parents[2]
MARKDOWN = MarkdownIt("commonmark").enable("table")
# Folders of what is built or fetched, and of the frozen releases.
SKIPPED = re.compile(r"build(-[^/]*)?|tests/compat|(.*/)?(\.[^/]*|node_modules)")


def pages(root):
    for folder, folders, files in os.walk(root):
        here = Path(folder)
        folders[:] = [name for name in folders if not SKIPPED.fullmatch(str((here / name).relative_to(root)))]
        yield from (here / name for name in files if name.endswith(".md"))


def anchors(tokens):
    """GitHub's anchors: each heading in lower case, without punctuation, with hyphens, and numbered if it repeats."""
    found = set()
    for opening, inline in zip(tokens, tokens[1:], strict=False):
        if opening.type != "heading_open":
            continue
        text = "".join(part.content for part in inline.children if part.type in ("text", "code_inline"))
        anchor = first = re.sub(r"[^\w\- ]", "", text.lower()).replace(" ", "-")
        repeats = 0
        while anchor in found:
            repeats += 1
            anchor = f"{first}-{repeats}"
        found.add(anchor)
    return found


def links(tokens):
    for token in tokens:
        if token.type in ("link_open", "image"):
            yield token.attrs["src" if token.type == "image" else "href"]
        yield from links(token.children or [])


def broken_links(root):
    parsed = {page: MARKDOWN.parse(page.read_text(encoding="utf-8")) for page in pages(root)}
    headings = {page: anchors(tokens) for page, tokens in parsed.items()}
    for page, tokens in parsed.items():
        for link in links(tokens):
            url = urlsplit(link)
            if url.scheme or url.netloc:
                continue
            path, anchor = unquote(url.path), unquote(url.fragment)
            start = root if path.startswith("/") else page.parent
            target = (start / path.lstrip("/")).resolve() if path else page
            if not (target.exists() and target.is_relative_to(root)):
                yield f"{page.relative_to(root)}: {link}: no such file"
            elif anchor and target in headings and anchor not in headings[target]:
                yield f"{page.relative_to(root)}: {link}: no such heading"


class Links(unittest.TestCase):
    def test_every_link_in_the_project_resolves(self):
        self.assertIn(SOURCE / "docs/tutorial.md", pages(SOURCE))
        if broken := sorted(broken_links(SOURCE)):
            self.fail("\n" + "\n".join(broken))

    def test_broken_links_are_found_and_code_is_skipped(self):
        root = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        (root / "b.md").write_text("# C++ and `ray_cast`\n## 1. Limits\n## 1. Limits\n```\n# Code\n[a](gone.md)\n```\n")
        (root / "a.md").write_text(
            "# Top\n[a](#top) [a](b.md#c-and-ray_cast) [a](/b.md#1-limits-1) [a](https://example.com) `[a](gone.md)`\n"
            "[a](#bottom) [![a](gone.png)](b.md#code) [a](..)\n\n| a |\n|---|\n| [a](b.md#1-limits-2) |\n"
        )
        expected = [
            "a.md: #bottom: no such heading",
            "a.md: b.md#code: no such heading",
            "a.md: gone.png: no such file",
            "a.md: ..: no such file",
            "a.md: b.md#1-limits-2: no such heading",
        ]
        self.assertEqual(list(broken_links(root)), expected)
