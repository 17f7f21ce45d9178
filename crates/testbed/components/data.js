// What the pages show. Each page sets `held` to a function that asks its component what it holds:
// `{ rows }`, with the header first, or `{ lines }`.

export const box = document.getElementById("box");

const GOODS = ["rope", "tar", "oars", "flags", "lamps", "charts", "nets"];

/** Some cells repeat, and some are empty, as in a real table. */
export function table(height, width) {
  const fields = Array.from({ length: width }, (_, column) => `c${column}`);
  const titles = fields.map((_, column) => (column === 0 ? "Item" : `Bay ${column}`));
  const cell = (row, column) => {
    if (column === 0) return `Item ${row + 1}`;
    if (column === 2) return row % 5 === 3 ? "" : GOODS[(row >> 2) % GOODS.length];
    return `${row + 1}x${column}`;
  };
  const records = Array.from({ length: height }, (_, row) => ({
    id: row,
    ...Object.fromEntries(fields.map((field, column) => [field, cell(row, column)])),
  }));
  const held = (some) => ({ rows: [titles, ...some.map((record) => fields.map((field) => record[field]))] });
  return { columns: fields.map((field, column) => ({ field, title: titles[column] })), records, held };
}

/** With indentation, blank lines, lines that repeat and a few that are wider than the editor. */
export function source(length) {
  const line = (_, at) =>
    [
      `def bay_${at}(stock):`,
      `    if stock.count > ${at}:`,
      `        return "${at % 70 === 2 ? `${GOODS.join(" and ")} and `.repeat(4) : ""}full"`,
      "    else:",
      "        pass",
      "",
      "",
    ][at % 7];
  return Array.from({ length }, line).join("\n");
}
