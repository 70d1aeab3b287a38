"use strict";

// make builds an element. Strings among its children become text, never markup.
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

// fold makes text comparable: "José" is found by "jose".
const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const termsOf = (text) => fold(text).split(/\s+/).filter(Boolean);
const count = (n, one, many) => `${n.toLocaleString("en")} ${n === 1 ? one : many}`;

// Numbers within text count as numbers, so rocm-6.10 follows rocm-6.9.
const collator = new Intl.Collator("en", { numeric: true, sensitivity: "base" });

// Table sorts, filters and pages a table. Only the rows on show stay in the document.
class Table {
  static firstPage = 25;
  static nextPage = 500;
  static worthFiltering = 6;

  constructor(table) {
    this.body = table.tBodies[0];
    this.headers = [...table.tHead.rows[0].cells];
    this.rows = [...this.body.rows].map((element) => ({ element }));
    this.limit = Table.firstPage;
    this.filter = make("input", { type: "search", placeholder: "Filter", ariaLabel: "Filter the table", oninput: () => this.show() });
    this.status = make("span", { role: "status" });
    this.more = make("button", { type: "button", onclick: () => this.show(this.limit + Table.nextPage) }, "Show more");
    if (this.rows.length >= Table.worthFiltering) {
      table.parentElement.before(make("div", { className: "tools" }, this.filter, this.status));
    }
    table.parentElement.after(this.more);
    for (const header of this.headers.filter((h) => h.textContent.trim())) {
      header.replaceChildren(make("button", { type: "button", onclick: () => this.sort(header) }, header.textContent.trim()));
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
      const text = row.element.cells[header.cellIndex].textContent.trim();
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
    const textOf = (row) => (row.text ??= fold([...row.element.cells].map((cell) => cell.textContent).join(" ")));
    const matching = this.rows.filter((row) => terms.every((term) => textOf(row).includes(term)));
    const shown = document.createDocumentFragment();
    this.body.replaceChildren();
    matching.slice(0, limit).forEach((row) => shown.append(row.element));
    this.body.append(shown);
    this.more.hidden = matching.length <= limit;
    this.status.textContent = (terms.length ? `${matching.length.toLocaleString("en")} of ` : "") + count(this.rows.length, "row", "rows");
  }
}

document.querySelectorAll("table.data").forEach((table) => new Table(table));
