"""MkDocs hooks, so that pages which are written for the repository also work as a site."""

import logging
import os
import re
from pathlib import Path
from typing import Any

from mkdocs.structure.files import File, Files

log = logging.getLogger("mkdocs.hooks")
DOCS = Path(__file__).resolve().parents[1]
# Pages of the repository's root, with their names in the site.
FROM_ROOT = {DOCS.parent / "README.md": "overview.md", DOCS.parent / "CHANGELOG.md": "changelog.md"}
_LINK = re.compile(r"\[([^][]*)\]\((?!\w+:|#)([^)#\s]+)(#[^)\s]*)?\)")


def on_files(files: Files, config: Any) -> Files:
    for path, name in FROM_ROOT.items():
        files.append(File.generated(config, name, abs_src_path=str(path)))
    return files


def on_page_markdown(markdown: str, page: Any, **_: Any) -> str:
    """A link to a file that the site lacks, such as source code, is checked and shown as a path."""

    def relink(link: re.Match[str]) -> str:
        target = (Path(page.file.abs_src_path).parent / link[2]).resolve()
        if target in FROM_ROOT:
            target = DOCS / FROM_ROOT[target]
        elif not target.exists():
            log.warning("%s links to %s, which does not exist", page.file.src_uri, link[2])
        if target.is_relative_to(DOCS) and not target.is_relative_to(DOCS / "scripts"):
            path = os.path.relpath(target, (DOCS / page.file.src_uri).parent)
            return f"[{link[1]}]({path}{link[3] or ''})"
        path = os.path.relpath(target, DOCS.parent)
        return f"`{path}`" if link[1].strip("`") in path else f"{link[1]} (`{path}`)"

    return _LINK.sub(relink, markdown)
