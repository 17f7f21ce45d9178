"""Made-up statements, invoices and articles, whose every cell and sentence is known."""

from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random

PAYEES = [
    "Acme Tools",
    "Bolt Cycles",
    "Harbour Water",
    "Tern Books Ltd",
    "North Quay Cafe",
    "Total Energy Co",
    "J Marsh",
    "Salary",
    "Rent",
    "Dune Insurance",
]
DETAILS = [
    "standing order for the second quarter",
    "Card ending 4821 at Pier Road Saltby",
    "refund of the deposit that was paid in spring",
    "Reference 88213 Customer Services Department",
]
GOODS = ["Brass hinge", "Oak plank", "Mooring rope", "Deck paint", "Labour", "Anchor chain"]
WORDS = (
    "the harbour authority considered a particularly complicated international agreement about "
    "navigation and maintenance while independent representatives of neighbouring communities "
    "discussed environmental responsibilities with considerable enthusiasm for transportation "
    "in winter when boats lie at anchor under well-known long-term rules of cost-effective "
    "third-party administration"
)


@dataclass
class Table:
    header: list[str]
    rows: list[list[str]]
    # Shares of the table's width.
    widths: list[float]
    # The columns that hold amounts.
    amounts: list[int]
    # A label and an amount, under the last column.
    totals: list[tuple[str, str]] = field(default_factory=list)


@dataclass
class Statement:
    title: str
    table: Table
    rules: str
    # How amounts are aligned, their headers, and cells from top to bottom.
    align: str
    header_align: str
    valign: str
    padding: int
    size: int
    is_header_bold: bool
    repeats_header: bool
    is_landscape: bool
    addresses: tuple[list[str], list[str]] = (
        ["Bill to", "Ada Shore", "12 Pier Road", "Saltby SB1 4QT"],
        ["Ship to", "Shore Boats", "Unit 7, North Quay", "Saltby SB2 9LA"],
    )
    running: str = "Saltby Mutual, account 40211873"
    closing: str = "Please tell us within thirty days if anything here is wrong."

    def alignment(self, column: int, is_header: bool = False) -> str:
        if column not in self.table.amounts:
            return "center" if is_header and self.header_align == "center" else "left"
        return self.header_align if is_header else self.align


@dataclass
class Article:
    # Each heading with its paragraphs, each of which is a list of sentences.
    sections: list[tuple[str, list[list[str]]]]
    columns: int
    is_justified: bool


def money(random: Random) -> str:
    return f"{random.randint(100, 10 ** random.randint(3, 6)) / 100:,.2f}"


def described(random: Random, names: list[str]) -> str:
    count = random.choice([0, 0, 0, 1, 2])
    return " ".join([random.choice(names), *random.sample(DETAILS, count)])


def account(random: Random) -> Table:
    """Dates may be on a day's first row only, and nothing may be paid in for a whole page."""
    has_balance, is_daily = random.random() < 0.6, random.random() < 0.5
    dry = random.choice([range(0), range(55), range(20, 100)])
    rows, day = [], 0
    for at in range(random.randint(70, 110)):
        is_new = at == 0 or random.random() < 0.5
        day += is_new
        date = f"{day % 28 + 1} {['May', 'Jun', 'Jul', 'Aug'][day // 28]}"
        amounts = [money(random), ""]
        if at in dry or random.random() < 0.7:
            amounts.reverse()
        row = [date if is_new or not is_daily else "", described(random, PAYEES), *amounts]
        rows.append(row + [money(random)] * has_balance)
    if has_balance:
        header = ["Date", "Payee", "Paid in", "Paid out", "Balance after payment"]
        return Table(header, rows, [0.11, 0.42, 0.16, 0.16, 0.15], [2, 3, 4])
    return Table(["Date", "Payee", "Paid in", "Paid out"], rows, [0.14, 0.44, 0.21, 0.21], [2, 3])


def invoice(random: Random) -> Table:
    rows = [
        [
            described(random, GOODS),
            str(random.randint(1, 120)),
            "$" + money(random),
            random.choice(["", "", "5%", "12.5%"]),
            "$" + money(random),
        ]
        for _ in range(random.choice([1, 3, 6, 12]))
    ]
    totals = [(label, "$" + money(random)) for label in ["Subtotal", "Sales tax", "Total due"]]
    header = ["Description", "Qty", "Unit price", "Discount", "Amount"]
    return Table(header, rows, [0.42, 0.1, 0.16, 0.15, 0.17], [1, 2, 3, 4], totals)


def register(random: Random) -> Table:
    """It has no numbers to go by."""
    rows = [
        [
            random.choice(PAYEES),
            random.choice(["Open", "Closed", "On hold", ""]),
            described(random, GOODS),
            random.choice(["Ada Shore", "Ben Reed", ""]),
        ]
        for _ in range(random.randint(8, 70))
    ]
    return Table(["Customer", "State", "Order", "Owner"], rows, [0.24, 0.14, 0.44, 0.18], [])


def german(random: Random) -> Table:
    def amount() -> str:
        return money(random).translate(str.maketrans(",.", ".,"))

    rows = []
    for at in range(random.randint(50, 90)):
        date = f"{at // 4 + 1:02}.03.2031"
        sides = random.choice([["-" + amount(), ""], ["", amount()]])
        rows.append([date, date[:6], described(random, ["Miete", "Gebühr", "Bäckerei"]), *sides])
    header = ["Buchung", "Wert", "Vorgang", "Soll in EUR", "Haben in EUR"]
    return Table(header, rows, [0.16, 0.1, 0.42, 0.16, 0.16], [3, 4], [("Summe", amount())])


def timesheet(random: Random) -> Table:
    rows = [
        [
            f"T-{1040 + at}",
            described(random, GOODS),
            *(random.choice(["", "", "8", "3.5"]) for _ in range(4)),
            money(random),
        ]
        for at in range(random.randint(10, 60))
    ]
    header = ["Ticket", "Work", "Mon", "Tue", "Wed", "Thu", "Charge"]
    return Table(header, rows, [0.12, 0.4, 0.08, 0.08, 0.08, 0.08, 0.16], [2, 3, 4, 5, 6])


def statement(seed: str, make: Callable[[Random], Table], rules: str) -> Statement:
    random = Random(seed)
    align = random.choice(["right", "right", "right", "center", "left"])
    return Statement(
        title=make.__name__.capitalize(),
        table=make(random),
        rules=rules,
        align=align,
        header_align=random.choice([align, "left", "center"]),
        valign=random.choice(["top", "top", "middle", "bottom"]),
        padding=random.choice([1, 2, 4]),
        size=random.choice([8, 9, 10]),
        is_header_bold=random.random() < 0.7,
        repeats_header=random.random() < 0.6,
        is_landscape=random.random() < 0.15,
    )


def article(seed: str, columns: int) -> Article:
    random = Random(seed)

    def paragraph() -> list[str]:
        lengths = [random.randint(7, 18) for _ in range(random.randint(2, 6))]
        return [" ".join(random.sample(WORDS.split(), it)).capitalize() + "." for it in lengths]

    names = ["Tides", "Harbour dues", "Winter moorings", "The new quay", "Dredging", "Outlook"]
    sections = [(name, [paragraph() for _ in range(random.randint(2, 5))]) for name in names]
    return Article(sections, columns, is_justified=random.random() < 0.7)
