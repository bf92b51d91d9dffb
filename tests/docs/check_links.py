#!/usr/bin/env python3
"""Checks that the files and headings that the manual links to exist."""

import re
import sys
from pathlib import Path

from manual import FENCED, ROOT, pages

LINK = re.compile(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)")
HEADING = re.compile(r"^#+ (.*)", re.MULTILINE)


def prose(page: Path) -> str:
    return FENCED.sub("", page.read_text(encoding="utf-8"))


def anchors(page: Path) -> set[str]:
    """As GitHub makes them from the headings."""
    headings = HEADING.findall(prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def is_valid(page: Path, path: str, anchor: str) -> bool:
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


def main() -> int:
    links = [(page, link[1], link[2]) for page in pages() for link in LINK.finditer(prose(page))]
    broken = [link for link in links if not is_valid(*link)]
    for page, path, anchor in broken:
        print(f"{page.relative_to(ROOT)}: broken link to {path}#{anchor}".rstrip("#"))
    print(f"{len(links) - len(broken)} of {len(links)} links are valid")
    return 0 if links and not broken else 1


if __name__ == "__main__":
    sys.exit(main())
