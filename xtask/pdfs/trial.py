"""Makes the PDFs that are not there yet, has each reader read them, and prints the scores."""

import re
import socket
import sys
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import cases
import drawn
import markup
import readers
from cases import Article, Statement, Table
from readers import Grid

RULES = ["grid", "level", "zebra", "header", "none"]
USUAL = [cases.account, cases.invoice, cases.register]
# Each set's kinds of table, and its programs with whether they also set articles.
SETS: dict[str, tuple[list[Any], dict[Callable[..., None], bool]]] = {
    "design": (
        USUAL,
        {
            markup.chromium: True,
            markup.writer: False,
            drawn.reportlab: True,
            drawn.scattered: False,
            drawn.fpdf2: False,
        },
    ),
    "unseen": (
        [*USUAL, cases.german, cases.timesheet],
        {
            markup.weasy: True,
            markup.typeset: True,
            markup.groff: True,
            markup.latex: True,
            markup.calc: False,
        },
    ),
}


def files(name: str, folder: Path, salt: str) -> Iterator[tuple[Path, Statement | Article]]:
    tables, programs = SETS[name]
    for program, sets_articles in programs.items():
        own: dict[str, Statement | Article] = {}
        for make in tables:
            for rules in RULES:
                seed = f"{program.__name__}-{make.__name__}-{rules}"
                own[seed] = cases.statement(seed + salt, make, rules)
        for columns in [1, 2, 3] * sets_articles:
            seed = f"{program.__name__}-article-{columns}"
            own[seed] = cases.article(seed + salt, columns)
        for seed, case in own.items():
            path = folder / f"{seed}.pdf"
            if not path.exists():
                program(case, path)
            yield path, case


def filled(row: list[str]) -> tuple[str, ...]:
    return tuple(filter(None, row))


def missed(table: Table, grids: list[Grid]) -> list[list[str]]:
    """A row is right if it has its cells whole, each in the column that its like are in."""
    wanted = defaultdict(list)
    for row in table.rows:
        wanted[filled(row)].append(row)
    for grid in grids:
        pairs = [(row, wanted[filled(row)].pop(0)) for row in grid if wanted.get(filled(row))]
        moves = [
            list(zip(*([at for at, it in enumerate(row) if it] for row in pair), strict=True))
            for pair in pairs
        ]
        columns: dict[int, int] = {}
        for (found, true), _ in Counter(it for own in moves for it in own).most_common():
            if found not in columns and true not in columns.values():
                columns[found] = true
        for (_, row), own in zip(pairs, moves, strict=True):
            if any(columns.get(found) != true for found, true in own):
                wanted[None].append(row)
    return [row for rows in wanted.values() for row in rows]


def is_whole(table: Table, grids: list[Grid]) -> bool:
    """One table has the header and then every row, in order and with its empty cells."""
    return any(it[: len(table.rows) + 1] == [table.header, *table.rows] for it in grids)


def score_table(path: Path, table: Table, own: str, scores: dict[str, Counter[str]]) -> list[Any]:
    cells = {it for row in [table.header, *table.rows] for it in row}
    peers = {
        "pdftotext": [readers.in_layout(path, cells)],
        "pdfplumber": list(readers.plumber(path)),
        "pdf-inspector": [readers.in_markdown(readers.inspector(path))],
        "pdf_oxide": [readers.in_markdown(readers.oxide(path))],
    }
    readings = {"Tabreel": [readers.in_markdown(own)]} | {
        name: [it for grids in found for it in readers.unwrapped(grids)]
        for name, found in peers.items()
    }
    for name, found in readings.items():
        # A peer's pages are joined for it, without their empty rows and repeated headers.
        rows = [[it for grid in grids for it in grid if any(it)] for grids in found]
        joined = [
            [[table.header, *(it for it in own if it != table.header)]]
            for own in rows
            if table.header in own
        ]
        candidates = found if name == "Tabreel" else found + joined
        scores[name]["rows"] += len(table.rows) - min(len(missed(table, it)) for it in found)
        scores[name]["tables"] += any(is_whole(table, it) for it in candidates)
    scores["All"].update(rows=len(table.rows), tables=1)
    grids = readings["Tabreel"][0]
    return missed(table, grids) or ([] if is_whole(table, grids) else ["not one whole table"])


def score_text(path: Path, case: Article, own: str, scores: dict[str, Counter[str]]) -> list[Any]:
    sentences = [it for _, paragraphs in case.sections for each in paragraphs for it in each]
    texts = {
        "Tabreel": own,
        "pdftotext": readers.printed("pdftotext", path, "-"),
        "pdfplumber": readers.plumber_text(path),
        "pdf-inspector": readers.inspector(path),
        "pdf_oxide": readers.oxide(path),
    }
    lost = {}
    for name, text in texts.items():
        # A peer is forgiven its ligatures, and the hyphens that are marked as a line's.
        forgiven = unicodedata.normalize("NFKC", re.sub(r"[\xad\u2010]\s*", "", text))
        flat = " ".join((text if name == "Tabreel" else forgiven).split())
        lost[name] = [it for it in sentences if it not in flat]
        scores[name]["sentences"] += len(sentences) - len(lost[name])
    scores["All"]["sentences"] += len(sentences)
    return lost["Tabreel"]


def main() -> None:
    folder, program, *options = sys.argv[1:]
    salt = "".join(it.removeprefix("--seed=") for it in options if it.startswith("--seed="))
    own_folder = Path(folder, f"files{salt}").resolve()
    own_folder.mkdir(parents=True, exist_ok=True)
    with socket.create_server(("127.0.0.1", 0)) as stand_in:
        nowhere = f"http://127.0.0.1:{stand_in.getsockname()[1]}"
        for name in [it for it in SETS if it in options] or SETS:
            scores: dict[str, Counter[str]] = defaultdict(Counter)
            for path, case in files(name, own_folder, salt):
                own = readers.tabreel(program, path, nowhere)
                if isinstance(case, Article):
                    faults = score_text(path, case, own, scores)
                else:
                    faults = score_table(path, case.table, own, scores)
                if faults and "--faults" in options:
                    print(f"{path.name}: {len(faults)}, such as {faults[0]}")
            whole = scores.pop("All")
            kinds = ["rows", "tables", "sentences"]
            print(f"\n| {name} |", *(f"{whole[it]} {it} |" for it in kinds))
            print("|---|---|---|---|")
            for reader, score in scores.items():
                print(f"| {reader} |", *(f"{score[it] / whole[it]:.1%} |" for it in kinds))


if __name__ == "__main__":
    main()
