"""The programs that make a PDF from markup: HTML, Typst, roff and LaTeX."""

import os
import shutil
import subprocess
from html import escape
from pathlib import Path

import pyphen
import typst
import weasyprint
from cases import Article, Statement

CHROMIUM_FLAGS = [
    "--headless",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
    "--password-store=basic",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
    "--no-pdf-header-footer",
]
CSS_RULES = {
    "grid": "#t td, #t th { border: 1px solid #444 }",
    "level": "#t td, #t th { border-bottom: 1px solid #999 }",
    "zebra": "#t tbody tr:nth-child(odd) { background: #e8eef4 }",
    "header": "#t th { border-bottom: 1px solid }",
    "none": "",
}


def run(*command: str | Path, folder: Path) -> bytes:
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, timeout=300).stdout


def source(path: Path, ending: str, text: str) -> Path:
    path.with_suffix(ending).write_text(text, encoding="utf-8")
    return path.with_suffix(ending)


def html_table(case: Statement) -> str:
    table = case.table

    def row(cells: list[str], is_header: bool) -> str:
        tag = "th" if is_header else "td"
        weight = "bold" if is_header and case.is_header_bold else "normal"
        return "<tr>" + "".join(
            f'<{tag} width="{table.widths[at]:.0%}" align={case.alignment(at, is_header)} '
            f'valign={case.valign} style="font-weight: {weight}; font-size: {case.size}pt">'
            f"{escape(cell)}</{tag}>"
            for at, cell in enumerate(cells)
        )

    head = row(table.header, True)
    head = f"<thead>{head}</thead>" if case.repeats_header else head
    body = "".join(row(cells, False) for cells in table.rows)
    totals = "".join(
        f"<tr><td colspan={len(table.header) - 1} align=right><b>{label}</b>"
        f"<td align={case.align}>{amount}"
        for label, amount in table.totals
    )
    frame = {"grid": "border=1", "level": "border=1 rules=rows frame=hsides"}.get(case.rules, "")
    spacing = f"cellspacing=0 cellpadding={case.padding + 1}"
    return f"<table id=t width=100% {spacing} {frame}>{head}<tbody>{body}{totals}</table>"


def html(case: Statement | Article) -> str:
    if isinstance(case, Article):
        # Debian's Chromium has no hyphenation patterns of its own.
        patterns = pyphen.Pyphen(lang="en_GB", left=3, right=3)
        body = "".join(
            f"<h2>{name}</h2>"
            + "".join(
                "<p>" + " ".join(patterns.inserted(word, "\xad") for word in words) + "</p>"
                for words in (" ".join(it).replace("-", "\0").split() for it in paragraphs)
            )
            for name, paragraphs in case.sections
        )
        body = body.replace("\xad\0", "-").replace("\0\xad", "-").replace("\0", "-")
        align = "justify" if case.is_justified else "left"
        style = f"body {{ columns: {case.columns}; text-align: {align}; font: 11pt serif }}"
        page = "@page { size: A4; margin: 2cm; @bottom-center { content: counter(page) } }"
    else:
        blocks = "".join(f"<td valign=top>{'<br>'.join(lines)}" for lines in case.addresses)
        body = (
            f"<h1>{case.title}</h1><table width=100%><tr>{blocks}</table><br><br>"
            f"{html_table(case)}<br><p>{case.closing}"
        )
        style = (
            f"body {{ font: {case.size}pt 'Liberation Sans'; print-color-adjust: exact }}"
            f"#t {{ border-collapse: collapse }} {CSS_RULES[case.rules]}"
        )
        page = (
            f"@page {{ size: {'297mm 210mm' if case.is_landscape else '210mm 297mm'}; margin: 2cm;"
            f"@top-left {{ content: '{case.running}'; font-size: 8pt }}"
            "@bottom-right { content: 'Page ' counter(page) ' of ' counter(pages) } }"
        )
    return f"<!doctype html><html lang=en><meta charset=utf-8><style>{page}{style}</style>{body}"


def chromium(case: Statement | Article, path: Path) -> None:
    names = ["chromium", "chromium-browser", "google-chrome"]
    program = os.environ.get("TABREEL_BROWSER") or next(filter(shutil.which, names))
    flags = CHROMIUM_FLAGS + ["--no-sandbox"] * (os.geteuid() == 0)
    page, profile = source(path, ".html", html(case)), f"--user-data-dir={path.parent}/chromium"
    run(program, *flags, profile, f"--print-to-pdf={path}", page, folder=path.parent)


def weasy(case: Statement | Article, path: Path) -> None:
    weasyprint.HTML(string=html(case)).write_pdf(path)


def office(page: Path, *filters: str) -> None:
    profile = f"-env:UserInstallation={(page.parent / 'office').as_uri()}"
    run("soffice", profile, "--headless", *filters, "--convert-to", "pdf", page, folder=page.parent)


def writer(case: Statement | Article, path: Path) -> None:
    office(source(path, ".html", html(case)), "--infilter=HTML (StarWriter)")


def calc(case: Statement, path: Path) -> None:
    table = case.table
    border = {"grid": "fo:border", "level": "fo:border-bottom"}.get(case.rules)
    styles = "".join(
        f'<style:style style:name="c{at}" style:family="table-column">'
        f'<style:table-column-properties style:column-width="{width * 16.5:.2f}cm"/></style:style>'
        for at, width in enumerate(table.widths)
    ) + "".join(
        f'<style:style style:name="{align}{weight}" style:family="table-cell">'
        f'<style:table-cell-properties fo:wrap-option="wrap" style:vertical-align="{case.valign}" '
        + (f'{border}="0.5pt solid #000000"' if border else "")
        + f'/><style:paragraph-properties fo:text-align="{align}"/><style:text-properties '
        f'fo:font-size="{case.size}pt" fo:font-weight="{weight}"/></style:style>'
        for align in ["left", "center", "right"]
        for weight in ["bold", "normal"]
    )

    def row(cells: list[str], is_header: bool = False) -> str:
        weight = "bold" if is_header and case.is_header_bold else "normal"
        own = "".join(
            f'<table:table-cell table:style-name="{case.alignment(at, is_header)}{weight}">'
            f"<text:p>{escape(cell)}</text:p></table:table-cell>"
            for at, cell in enumerate(cells)
        )
        return f"<table:table-row>{own}</table:table-row>"

    head = row(table.header, True)
    if case.repeats_header:
        head = f"<table:table-header-rows>{head}</table:table-header-rows>"
    count = len(table.header)
    columns = "".join(f'<table:table-column table:style-name="c{at}"/>' for at in range(count))
    rows = table.rows + [[""] * (count - 2) + list(total) for total in table.totals]
    spaces = {it: it for it in ["office", "style", "table", "text"]} | {"fo": "xsl-fo-compatible"}
    names = "".join(
        f' xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for prefix, name in spaces.items()
    )
    text = (
        f'<?xml version="1.0" encoding="UTF-8"?><office:document{names} office:version="1.2" '
        'office:mimetype="application/vnd.oasis.opendocument.spreadsheet">'
        f"<office:automatic-styles>{styles}</office:automatic-styles><office:body>"
        f'<office:spreadsheet><table:table table:name="{case.title}">{columns}{head}'
        f"{''.join(map(row, rows))}</table:table></office:spreadsheet></office:body>"
        "</office:document>"
    )
    office(source(path, ".fods", text))


def typeset(case: Statement | Article, path: Path) -> None:
    if isinstance(case, Article):
        text = (
            f'#set page(columns: {case.columns}, numbering: "1")\n#set text(hyphenate: true)\n'
            f"#set par(justify: {str(case.is_justified).lower()})\n"
        ) + "".join(
            f"= {name}\n" + "".join(" ".join(it) + "\n\n" for it in paragraphs)
            for name, paragraphs in case.sections
        )
    else:
        table, valign = case.table, case.valign.replace("middle", "horizon")

        def row(cells: list[str], is_header: bool = False) -> str:
            weight = "bold" if is_header and case.is_header_bold else "regular"
            return "".join(
                f"table.cell(align: {case.alignment(at, is_header)} + {valign}, "
                f'text(weight: "{weight}", "{cell}")),'
                for at, cell in enumerate(cells)
            )

        look = {
            "grid": "stroke: 0.5pt",
            "level": "stroke: (x: none, y: 0.5pt)",
            "zebra": "stroke: none, fill: (_, y) => if calc.odd(y) { luma(230) }",
            "header": "stroke: (_, y) => if y == 0 { (bottom: 0.5pt) }",
            "none": "stroke: none",
        }[case.rules]
        blocks = ",".join("[" + " \\ ".join(lines) + "]" for lines in case.addresses)
        totals = "".join(
            f'table.cell(colspan: {len(table.header) - 1}, align: right, strong("{label}")),'
            f'table.cell(align: {case.align}, "{amount}"),'
            for label, amount in table.totals
        )
        text = (
            f"#set page(flipped: {str(case.is_landscape).lower()}, header: [{case.running}], "
            f'numbering: "1 / 1")\n#set text(size: {case.size}pt)\n= {case.title}\n'
            f"#grid(columns: (1fr, 1fr), {blocks})\n#v(2em)\n"
            f"#table(columns: ({','.join(f'{it}fr' for it in table.widths)}), {look}, "
            f"inset: (x: 4pt, y: {case.padding + 2}pt), table.header("
            f"repeat: {str(case.repeats_header).lower()}, {row(table.header, True)}),"
            f"{''.join(map(row, table.rows))}{totals})\n\n{case.closing}"
        )
    typst.compile(str(source(path, ".typ", text)), output=str(path))


def groff(case: Statement | Article, path: Path) -> None:
    if isinstance(case, Article):
        text = ".2C\n" * (case.columns > 1) + "".join(
            f".SH\n{name}\n" + "".join(".PP\n" + "\n".join(it) + "\n" for it in paragraphs)
            for name, paragraphs in case.sections
        )
    else:
        table = case.table

        def layout(is_header: bool) -> str:
            font = "b" * (is_header and case.is_header_bold)
            return " ".join(
                f"{case.alignment(at, is_header)[0]}{font}w({width * 5:.2f}i)"
                for at, width in enumerate(table.widths)
            )

        def row(cells: list[str]) -> str:
            return "\t".join(f"T{{\n{it}\nT}}" if len(it) > 16 else it for it in cells) + "\n"

        rows = table.rows + [[""] * (len(table.header) - 2) + list(it) for it in table.totals]
        text = (
            f".nr PS {case.size}\n.nr VS {case.size + 2}\n.ds CF {case.running}\n"
            f".SH\n{case.title}\n.LP\n{case.closing}\n.sp\n.TS H\n"
            + "allbox;\n" * (case.rules == "grid")
            + f"{layout(True)}\n{layout(False)}.\n"
            + ".TH\n" * (not case.repeats_header)
            + row(table.header)
            + "_\n" * (case.rules in ("level", "header"))
            + ".TH\n" * case.repeats_header
            + ("_\n" if case.rules == "level" else "").join(map(row, rows))
            + ".TE\n"
        )
    page = source(path, ".ms", text)
    path.write_bytes(run("groff", "-Kutf8", "-t", "-ms", "-Tpdf", page, folder=path.parent))


def latex(case: Statement | Article, path: Path) -> None:
    if isinstance(case, Article):
        options = "twocolumn" if case.columns > 1 else ""
        body = "".join(
            f"\\section*{{{name}}}\n" + "".join(" ".join(it) + "\n\n" for it in paragraphs)
            for name, paragraphs in case.sections
        )
    else:
        table, options = case.table, ""
        wall = "|" * (case.rules == "grid")
        rule = "\\hline " * (case.rules in ("grid", "level"))
        flush = {"left": "\\raggedright", "center": "\\centering", "right": "\\raggedleft"}
        box = {"top": "p", "middle": "m", "bottom": "b"}[case.valign]

        def row(cells: list[str], is_header: bool = False) -> str:
            weight = "\\bfseries" * (is_header and case.is_header_bold)
            texts = (it.replace("$", "\\$").replace("%", "\\%") for it in cells)
            own = (
                f"{flush[case.alignment(at, is_header)]}{weight} {it}"
                for at, it in enumerate(texts)
            )
            return " & ".join(own) + f"\\tabularnewline {rule}\n"

        columns = wall.join(f"{box}{{{width * 14:.2f}cm}}" for width in table.widths)
        rows = table.rows + [[""] * (len(table.header) - 2) + list(it) for it in table.totals]
        body = (
            f"\\section*{{{case.title}}}\\begin{{longtable}}{{{wall}{columns}{wall}}}{rule}"
            + row(table.header, True)
            + "\\hline " * (case.rules == "header")
            + "\\endhead " * case.repeats_header
            + "".join(map(row, rows))
            + f"\\end{{longtable}}{case.closing}"
        )
    text = (
        f"\\documentclass[{options}]{{article}}\\usepackage{{array,longtable}}"
        "\\setlength{\\textwidth}{17.5cm}\\setlength{\\oddsidemargin}{-0.5cm}"
        f"\\begin{{document}}{body}\\end{{document}}"
    )
    run("pdflatex", "-interaction=batchmode", source(path, ".tex", text), folder=path.parent)
