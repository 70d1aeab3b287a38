
// Table sorts, filters and pages a table. Only the rows on show stay in the document.
class Table {
  static firstPage = 25;
  static nextPage = 500;
  static worthFiltering = 6;

  constructor(table) {
    this.body = table.tBodies[0];
    this.headers = [...table.tHead.rows[0].cells];
    this.rows = []; // each with the lines that go on from it, such as its evidence
    for (const line of this.body.rows) {
      if (line.classList.contains("more")) this.rows.at(-1).lines.push(line);
      else this.rows.push({ lines: [line] });
    }
    this.limit = Table.firstPage;
    this.filter = make("input", { type: "search", placeholder: "Filter", ariaLabel: "Filter the table" });
    this.filter.oninput = () => this.show();
    this.status = make("span", { role: "status" });
    this.more = make("button", { type: "button", onclick: () => this.show(this.limit + Table.nextPage) }, "Show more");
    // A page with labelled items has one filter, for those.
    if (this.rows.length >= Table.worthFiltering && !document.querySelector("li[data-check]")) {
      table.parentElement.before(make("div", { className: "tools" }, this.filter, this.status));
    }
    table.parentElement.after(this.more);
    for (const header of this.headers.filter((h) => h.textContent.trim())) {
      const title = header.textContent.trim();
      header.replaceChildren(make("button", { type: "button", onclick: () => this.sort(header) }, title));
    }
    this.show();
    table.classList.add("paged");
    addEventListener("beforeprint", () => this.show(Infinity));
  }

  // sort puts the largest number or the first word on top, and turns the order round the next time.
  sort(header) {
    const numeric = header.classList.contains("n");
    const descending = header.ariaSort ? header.ariaSort === "ascending" : numeric;
    this.headers.forEach((h) => (h.ariaSort = null));
    header.ariaSort = descending ? "descending" : "ascending";
    for (const row of this.rows) {
      const text = row.lines[0].cells[header.cellIndex].textContent.trim();
      row.key = numeric ? parseFloat(text.replace("−", "-").replace(/^[^\d-]+|,/g, "")) : text;
      row.blank = row.key === "" || Number.isNaN(row.key);
    }
    const compare = numeric ? (a, b) => a - b : collator.compare;
    this.rows.sort((a, b) => a.blank - b.blank || (descending ? -1 : 1) * compare(a.key, b.key) || 0);
    this.show();
  }

  show(limit = this.limit) {
    this.limit = limit;
    const terms = termsOf(this.filter.value);
    const cellsOf = (row) => row.lines.flatMap((line) => [...line.cells]);
    const textOf = (row) => (row.text ??= fold(cellsOf(row).map((cell) => cell.textContent).join(" ")));
    const matching = this.rows.filter((row) => terms.every((term) => textOf(row).includes(term)));
    const shown = document.createDocumentFragment();
    this.body.replaceChildren();
    matching.slice(0, limit).forEach((row) => shown.append(...row.lines));
    for (const cell of shown.querySelectorAll("td")) { // a phone has each title beside its value
      cell.dataset.title = this.headers[cell.cellIndex].textContent;
    }
    this.body.append(shown);
    this.more.hidden = matching.length <= limit;
    const some = terms.length ? `${matching.length.toLocaleString("en")} of ` : "";
    this.status.textContent = some + count(this.rows.length, "row", "rows");
  }
}

document.querySelectorAll("table.data").forEach((table) => new Table(table));
