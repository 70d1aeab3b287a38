
// startNarrowing adds a filter and some selects above a section. narrow takes the terms, and says what is left.
function startNarrowing(section, selects, narrow) {
  const filter = make("input", { id: "filter", type: "search", spellcheck: false });
  const status = make("p", { role: "status" });
  const labelled = (select) => make("label", {}, select.id[0].toUpperCase() + select.id.slice(1), guardChoice(select));
  const form = make("form", { autocomplete: "off" },
    make("label", { className: "grow" }, "Filter", filter), ...selects.map(labelled));
  const controls = make("section", { id: "narrow", ariaLabel: "Narrow the page" }, form, status);
  const apply = () => (status.textContent = narrow(termsOf(filter.value)));
  section.before(controls);
  form.onsubmit = (event) => event.preventDefault();
  form.oninput = () => {
    apply();
    address.write(Object.fromEntries([...form.elements].map((control) => [control.id, control.value])));
  };
  address.follow((asked) => {
    for (const control of form.elements) control.value = asked.get(control.id) ?? "";
    apply();
    return [...form.elements].some((control) => control.value) && controls;
  });
}

function hideSection(section, hidden) {
  section.hidden = hidden;
  document.querySelector(`nav a[href="#${section.id}"]`)?.toggleAttribute("hidden", hidden);
}

// narrowFindings lets the reader choose among an audit's findings, by their labels and by words.
function narrowFindings(items) {
  const words = new Map(items.map((item) => [item, fold(textOf(item))]));
  const choices = Object.keys(items[0].dataset).map((name) => {
    const values = [...new Set(items.map((item) => item.dataset[name]))];
    const options = values.map((value) => new Option(value));
    return { name, values: values.map(fold), select: make("select", { id: name }, new Option("any", ""), ...options) };
  });

  // A word that is a label means that label: "error" is the severity, not every title that has the word.
  function hasTerm(item, term) {
    const meant = choices.filter(({ values }) => values.includes(term));
    return meant.length ? meant.some(({ name }) => fold(item.dataset[name]) === term) : words.get(item).includes(term);
  }

  startNarrowing(items[0].closest("section"), choices.map(({ select }) => select), (terms) => {
    for (const item of items) {
      item.hidden = choices.some(({ name, select }) => select.value && select.value !== item.dataset[name])
        || !terms.every((term) => hasTerm(item, term));
    }
    for (const section of new Set(items.map((item) => item.closest("section")))) {
      hideSection(section, !section.querySelector("li[data-check]:not([hidden])"));
    }
    const shown = items.filter((item) => !item.hidden).length;
    return (shown < items.length ? `${shown} of ` : "") + count(items.length, "finding", "findings");
  });
}

// narrowSections filters every list, fold and table, such as the differences of an interface.
function narrowSections(sections) {
  // An entry goes by its own words and those of what it stands under.
  function entriesIn(parent, above) {
    return [...parent.querySelectorAll(":scope > ul > li, :scope > details")].map((element) => {
      const own = element.cloneNode(true);
      own.querySelectorAll("ul, details").forEach((inner) => inner.remove());
      const words = `${above} ${fold(textOf(own))}`;
      return { element, words, children: entriesIn(element, words) };
    });
  }
  const entries = sections.map((section) => entriesIn(section, fold(section.querySelector("h2")?.textContent ?? "")));

  // narrow counts the innermost entries that are left.
  function narrow(terms, some) {
    return some.reduce((sum, { element, words, children }) => {
      const left = children.length ? narrow(terms, children) : Number(terms.every((term) => words.includes(term)));
      element.hidden = !left;
      if (element.open === false && terms.length && left) element.open = true;
      return sum + left;
    }, 0);
  }

  startNarrowing(sections[0], [], (terms) => {
    let all = 0;
    for (const table of tables) {
      table.filter.value = terms.join(" ");
      table.show();
    }
    sections.forEach((section, index) => {
      const left = narrow(terms, entries[index]) + section.querySelectorAll("tbody tr:not(.more)").length;
      hideSection(section, terms.length > 0 && !left);
      all += left;
    });
    return terms.length ? count(all, "entry matches", "entries match") : "";
  });
}

const findings = [...document.querySelectorAll("li[data-check]")];
if (findings.length) narrowFindings(findings);
else if (isNarrowedWhole) narrowSections([...document.querySelectorAll("main > [id^=section-]")]);
