"""The libraries with which a program draws a PDF itself."""

from pathlib import Path
from random import Random

from cases import Article, Statement
from fpdf import FPDF, FontFace
from reportlab import platypus
from reportlab.lib.pagesizes import A4, landscape
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.utils import simpleSplit
from reportlab.pdfgen.canvas import Canvas

ALIGNMENTS = {"left": 0, "center": 1, "right": 2}


def reportlab(case: Statement | Article, path: Path) -> None:
    size = landscape(A4) if isinstance(case, Statement) and case.is_landscape else A4
    document = platypus.BaseDocTemplate(str(path), pagesize=size, leftMargin=50, rightMargin=50)
    count = case.columns if isinstance(case, Article) else 1
    width = document.width / count
    frames = [platypus.Frame(50 + at * width, 60, width, size[1] - 120) for at in range(count)]

    def margins(canvas: Canvas, _: object) -> None:
        canvas.setFont("Helvetica", 8)
        canvas.drawString(56, 35, Statement.running)
        canvas.drawRightString(size[0] - 56, 35, f"Page {canvas.getPageNumber()}")

    document.addPageTemplates(platypus.PageTemplate(frames=frames, onPage=margins))
    heading = ParagraphStyle("heading", fontName="Helvetica-Bold", fontSize=15, leading=26)
    if isinstance(case, Statement):
        document.build([platypus.Paragraph(case.title, heading), *flowing_table(case, width - 12)])
        return
    body = ParagraphStyle(
        "body", spaceAfter=7, alignment=4 * case.is_justified, hyphenationLang="en_GB"
    )
    story = []
    for name, paragraphs in case.sections:
        story.append(platypus.Paragraph(name, heading))
        story += [platypus.Paragraph(" ".join(it), body) for it in paragraphs]
    document.build(story)


def flowing_table(case: Statement, width: float) -> list[platypus.Flowable]:
    table = case.table

    def row(cells: list[str], is_header: bool = False) -> list[platypus.Paragraph]:
        font = "Helvetica-Bold" if is_header and case.is_header_bold else "Helvetica"
        base = ParagraphStyle("cell", fontName=font, fontSize=case.size, leading=case.size * 1.2)
        aligned = (ALIGNMENTS[case.alignment(at, is_header)] for at in range(len(cells)))
        styles = (ParagraphStyle("cell", base, alignment=it) for it in aligned)
        return list(map(platypus.Paragraph, cells, styles))

    everywhere = ((0, 0), (-1, -1))
    look = {
        "grid": [("GRID", *everywhere, 0.5, "black")],
        "level": [("LINEBELOW", *everywhere, 0.5, "grey")],
        "zebra": [("ROWBACKGROUNDS", *everywhere, ["white", "lightgrey"])],
        "header": [("LINEBELOW", (0, 0), (-1, 0), 1, "black")],
        "none": [],
    }[case.rules]
    look.append(("VALIGN", *everywhere, case.valign.upper()))
    look += [(side, *everywhere, case.padding - 1) for side in ["TOPPADDING", "BOTTOMPADDING"]]
    rows = table.rows + [[""] * (len(table.header) - 2) + list(it) for it in table.totals]
    return [
        platypus.Table(list(zip(*case.addresses, strict=True)), colWidths=width / 2),
        platypus.Spacer(0, 20),
        platypus.Table(
            [row(table.header, True), *map(row, rows)],
            colWidths=[it * width for it in table.widths],
            style=look,
            repeatRows=int(case.repeats_header),
        ),
        platypus.Spacer(0, 12),
        platypus.Paragraph(case.closing),
    ]


def scattered(case: Statement, path: Path) -> None:
    """ReportLab's canvas, on turned pages, glyph by glyph and in no order."""
    table, random, size = case.table, Random(path.name), case.size
    font = random.choice(["Courier", "Helvetica"])
    canvas, glyphs = Canvas(str(path), pagesize=A4[::-1]), []
    edges = [40 + 515 * sum(table.widths[:at]) for at in range(len(table.widths) + 1)]
    top = 780.0

    def turn() -> None:
        canvas.setPageRotation(90)
        canvas.translate(A4[1], 0)
        canvas.rotate(90)

    def finish() -> None:
        random.shuffle(glyphs)
        canvas.setFont(font, size)
        for glyph in glyphs:
            canvas.drawString(*glyph)
        glyphs.clear()
        canvas.showPage()

    def row(cells: list[str], is_header: bool = False) -> None:
        nonlocal top
        rooms = [edges[at + 1] - edges[at] - 10 for at in range(len(cells))]
        wrapped = [simpleSplit(it, font, size, room) for it, room in zip(cells, rooms, strict=True)]
        height = max(map(len, wrapped))
        for at, lines in enumerate(wrapped):
            drop = (height - len(lines)) * {"top": 0, "middle": 0.5, "bottom": 1}[case.valign]
            share = ALIGNMENTS[case.alignment(at, is_header)] / 2
            for number, line in enumerate(lines):
                left = edges[at] + 5 + (rooms[at] - canvas.stringWidth(line, font, size)) * share
                baseline = top - case.padding - (drop + number + 0.8) * size * 1.2
                for place, letter in enumerate(line):
                    offset = canvas.stringWidth(line[:place], font, size)
                    glyphs.extend([(left + offset, baseline, letter)] * (letter != " "))
        bottom = top - height * size * 1.2 - case.padding * 2
        if case.rules == "grid":
            canvas.grid(edges, [top, bottom])
        elif case.rules == "level" or (is_header and case.rules == "header"):
            canvas.line(edges[0], bottom, edges[-1], bottom)
        top = bottom

    canvas.setPageSize(A4)
    turn()
    row(table.header, True)
    for cells in table.rows:
        if top < 110:
            finish()
            turn()
            top = 780.0
            if case.repeats_header:
                row(table.header, True)
        row(cells)
    finish()
    canvas.save()


class Numbered(FPDF):
    def footer(self) -> None:
        self.set_y(-14)
        self.set_font("Helvetica", size=8)
        self.cell(0, 8, f"{Statement.running} - page {self.page_no()}/{{nb}}", align="C")


def fpdf2(case: Statement, path: Path) -> None:
    table, pdf = case.table, Numbered(orientation="L" if case.is_landscape else "P")
    pdf.add_page()
    pdf.set_font("Helvetica", "B", 16)
    pdf.cell(0, 12, case.title, new_x="LMARGIN", new_y="NEXT")
    pdf.set_font("Helvetica", size=case.size)
    for lines, below in zip(case.addresses, ["TOP", "NEXT"], strict=True):
        pdf.multi_cell(90, 5, "\n".join(lines), new_x="RIGHT", new_y=below)
    pdf.ln(8)
    borders = {"grid": "ALL", "level": "HORIZONTAL_LINES", "header": "SINGLE_TOP_LINE"}
    with pdf.table(
        col_widths=table.widths,
        borders_layout=borders.get(case.rules, "NONE"),
        cell_fill_color=230,
        cell_fill_mode="ROWS" if case.rules == "zebra" else "NONE",
        headings_style=FontFace(emphasis="BOLD" if case.is_header_bold else ""),
        line_height=case.size * 0.45,
        padding=(case.padding * 0.3, 1.5),
        repeat_headings=int(case.repeats_header),
        v_align=case.valign.upper(),
    ) as drawn:
        for number, cells in enumerate([table.header, *table.rows]):
            row = drawn.row()
            for at, cell in enumerate(cells):
                row.cell(cell, align=case.alignment(at, number == 0).upper())
        for label, amount in table.totals:
            row = drawn.row()
            row.cell(label, colspan=len(table.header) - 1, align="RIGHT")
            row.cell(amount, align=case.align.upper())
    pdf.output(str(path))
