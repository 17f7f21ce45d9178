"""Each reader's tables and text. A peer gives several readings of a file, and its best one counts."""

import os
import re
import subprocess
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import pdf_inspector
import pdf_oxide
import pdfplumber

Grid = list[list[str]]


def printed(*command: str | Path, settings: dict[str, str] | None = None) -> str:
    variables = os.environ | (settings or {})
    return subprocess.run(
        command, capture_output=True, text=True, check=False, env=variables
    ).stdout


def tabreel(program: str, path: Path, nowhere: str) -> str:
    """`nowhere` is a port of our own, which stands in for the model."""
    settings = {"TABREEL_HOME": str(path.parent / "home"), "OLLAMA_HOST": nowhere}
    return printed(program, "read", path, settings=settings)


def inspector(path: Path) -> str:
    return pdf_inspector.process_pdf(str(path)).markdown or ""


def oxide(path: Path) -> str:
    return pdf_oxide.PdfDocument(str(path)).to_markdown_all()


def in_markdown(text: str) -> list[Grid]:
    grids = []
    for block in re.findall(r"(?:^\|.*\n?)+", text, re.MULTILINE):
        lines = [it for it in block.splitlines() if not re.fullmatch(r"[-|: ]+", it)]
        bare = (re.sub(r"\\|\*\*", "", it).replace("<br>", " ") for it in lines)
        grids.append([[" ".join(cell.split()) for cell in it.split("|")[1:-1]] for it in bare])
    return grids


def in_layout(path: Path, cells: set[str]) -> list[Grid]:
    """Told which lines are the table's, it cuts each page's at the places that all leave blank."""
    grids, known = [], "\n".join(cells)
    for page in printed("pdftotext", "-layout", path, "-").split("\f"):
        lines = [it for it in page.splitlines() if it.strip()]
        lines = [
            it for it in lines if all(part in known for part in re.split(r"\s\s+", it.strip()))
        ]
        width = max(map(len, lines), default=0)
        ink = "".join(
            "x" if any(it[at : at + 1].strip() for it in lines) else " " for at in range(width)
        )
        spans = [found.span() for found in re.finditer(r"x+(?: x+)*", ink)]
        grids.append([[" ".join(it[a:b].split()) for a, b in spans] for it in lines])
    return grids


def plumber(path: Path) -> Iterator[list[Grid]]:
    with pdfplumber.open(path) as pdf:
        for across, down, words in product(["lines", "text"], ["lines", "text"], [3, 10]):
            settings = {
                "vertical_strategy": across,
                "horizontal_strategy": down,
                "min_words_vertical": words,
                "text_keep_blank_chars": True,
            }
            tables = (it for page in pdf.pages for it in page.extract_tables(settings))
            yield [
                [[" ".join((it or "").split()) for it in row] for row in rows] for rows in tables
            ]


def plumber_text(path: Path) -> str:
    with pdfplumber.open(path) as pdf:
        text = "\n".join(it.extract_text(use_text_flow=True, x_tolerance=1.5) for it in pdf.pages)
    return re.sub("[-\xad\u2010]\n", "", text)


def unwrapped(grids: list[Grid]) -> Iterator[list[Grid]]:
    """As they are, and with each line that has one cell joined to the row above or below."""
    yield grids
    for step in [1, -1]:
        joined = []
        for grid in grids:
            rows: Grid = []
            for row in grid[::step]:
                if rows and sum(map(bool, row)) <= 1:
                    pairs = zip(rows[-1], row, strict=False)
                    rows[-1] = [" ".join(pair[::step]).strip() for pair in pairs]
                else:
                    rows.append(row)
            joined.append(rows[::step])
        yield joined
