
// Table sorts, filters and pages a table. Only the rows on show stay in the document.
class Table {
  static firstPage = 25;
  static nextPage = 500;
  static worthFiltering = 6;
  static phone = 640; // pixels

  constructor(table, number) {
    this.table = table;
    this.body = table.tBodies[0];
    this.headers = [...table.tHead.rows[0].cells];
    this.rows = []; // each with the lines that go on from it, such as its evidence
    for (const line of this.body.rows) {
      if (line.classList.contains("more")) this.rows.at(-1).lines.push(line);
      else this.rows.push({ lines: [line], place: this.rows.length });
    }
    this.limit = Table.firstPage;
    this.filter = make("input", { type: "search", placeholder: "Filter", ariaLabel: "Filter the table" });
    this.filter.oninput = () => {
      this.show();
      address.write({ [`filter${number}`]: this.filter.value });
    };
    this.status = make("span", { role: "status" });
    this.more = make("button", { type: "button", onclick: () => this.show(this.limit + Table.nextPage) }, "Show more");
    const hasFilter = this.rows.length >= Table.worthFiltering && !isNarrowedWhole;
    if (hasFilter) {
      table.parentElement.before(make("div", { className: "tools" }, this.filter, this.status));
    }
    table.parentElement.after(this.more);
    for (const header of this.headers.filter((h) => h.textContent.trim())) {
      const title = header.textContent.trim();
      // The largest number or the first word comes on top, and the next time the order turns round.
      const onclick = () => {
        const descending = header.ariaSort ? header.ariaSort === "ascending" : header.classList.contains("n");
        this.sort(header, descending);
        this.show();
        address.write({ [`sort${number}`]: (descending ? "-" : "") + title });
      };
      header.replaceChildren(make("button", { type: "button", onclick }, title));
    }
    table.classList.add("paged");
    address.follow((asked) => {
      const [, minus, title] = (asked.get(`sort${number}`) ?? "").match(/^(-?)(.*)/);
      if (hasFilter) this.filter.value = asked.get(`filter${number}`) ?? "";
      this.sort(title && this.headers.find((header) => header.textContent === title), Boolean(minus));
      this.show();
    });
    addEventListener("resize", () => this.fit());
    table.closest("details")?.addEventListener("toggle", () => this.fit());
  }

  // fit wraps each row where its last columns would be out of sight.
  fit() {
    this.table.classList.remove("wrapped");
    const box = this.table.parentElement;
    this.table.classList.toggle("wrapped", innerWidth <= Table.phone || box.scrollWidth > box.clientWidth);
  }

  // sort with no header gives back the order of the report.
  sort(header, descending) {
    this.headers.forEach((h) => (h.ariaSort = null));
    this.rows.sort((a, b) => a.place - b.place);
    if (!header) return;
    const numeric = header.classList.contains("n");
    header.ariaSort = descending ? "descending" : "ascending";
    for (const row of this.rows) {
      const text = row.lines[0].cells[header.cellIndex].textContent.trim();
      row.key = numeric ? parseFloat(text.replace("−", "-").replace(/^[^\d-]+|,/g, "")) : text;
      row.blank = row.key === "" || Number.isNaN(row.key);
    }
    const compare = numeric ? (a, b) => a - b : collator.compare;
    this.rows.sort((a, b) => a.blank - b.blank || (descending ? -1 : 1) * compare(a.key, b.key) || 0);
  }

  show(limit = this.limit) {
    this.limit = limit;
    const terms = termsOf(this.filter.value);
    const cellsOf = (row) => row.lines.flatMap((line) => [...line.cells]);
    const wordsOf = (row) => (row.text ??= fold(cellsOf(row).map(textOf).join(" ")));
    const matching = this.rows.filter((row) => terms.every((term) => wordsOf(row).includes(term)));
    const shown = document.createDocumentFragment();
    this.body.replaceChildren();
    matching.slice(0, limit).forEach((row) => shown.append(...row.lines));
    for (const cell of shown.querySelectorAll("td")) { // a wrapped row has each title beside its value
      cell.dataset.title = this.headers[cell.cellIndex].textContent;
    }
    this.body.append(shown);
    for (const span of this.body.querySelectorAll("[data-rest]")) { // a row shows why it matches
      if (terms.some((term) => fold(span.dataset.rest).includes(term))) spellOut(span);
    }
    this.more.hidden = matching.length <= limit;
    const some = terms.length ? `${matching.length.toLocaleString("en")} of ` : "";
    this.status.textContent = some + count(this.rows.length, "row", "rows");
    this.fit();
  }
}

// spellOut puts the rest of a list in place of its "and 3 more".
function spellOut(span) {
  if (span.textContent) span.replaceWith(span.dataset.rest);
}
addEventListener("click", (event) => {
  const span = event.target.closest("[data-rest]");
  if (span) spellOut(span);
});

// A page of lists has one filter, for all that it shows.
const isNarrowedWhole = document.querySelector("li[data-check]") || document.querySelectorAll("main li").length > 1;
const tables = [...document.querySelectorAll("table.data")].map((table, index) => new Table(table, index + 1));
