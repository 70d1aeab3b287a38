
// startNarrowing lets the reader choose among an audit's findings, by their labels and by words.
function startNarrowing(items) {
  const textOf = new Map(items.map((item) => [item, fold(item.textContent)]));
  const filter = make("input", { id: "filter", type: "search", autocomplete: "off", spellcheck: false });
  const status = make("p", { role: "status" });
  const choices = Object.keys(items[0].dataset).map((name) => {
    const values = [...new Set(items.map((item) => item.dataset[name]))];
    const options = values.map((value) => new Option(value));
    return { name, values: values.map(fold), select: make("select", { id: name }, new Option("any", ""), ...options) };
  });

  // A word that is a label means that label: "error" is the severity, not every title that has the word.
  function hasTerm(item, term) {
    const meant = choices.filter(({ values }) => values.includes(term));
    return meant.length ? meant.some(({ name }) => fold(item.dataset[name]) === term) : textOf.get(item).includes(term);
  }

  function narrow() {
    const terms = termsOf(filter.value);
    for (const item of items) {
      item.hidden = choices.some(({ name, select }) => select.value && select.value !== item.dataset[name])
        || !terms.every((term) => hasTerm(item, term));
    }
    for (const section of new Set(items.map((item) => item.closest("section")))) {
      section.hidden = !section.querySelector("li[data-check]:not([hidden])");
      document.querySelector(`nav a[href="#${section.id}"]`)?.toggleAttribute("hidden", section.hidden);
    }
    const shown = items.filter((item) => !item.hidden).length;
    status.textContent = (shown < items.length ? `${shown} of ` : "") + count(items.length, "finding", "findings");
  }

  const labelled = ({ name, select }) => make("label", {}, name[0].toUpperCase() + name.slice(1), select);
  const form = make("form", {}, make("label", { className: "grow" }, "Filter", filter), ...choices.map(labelled));
  const controls = make("section", { id: "narrow", ariaLabel: "Narrow the findings" }, form, status);
  items[0].closest("section").before(controls);
  form.onsubmit = (event) => event.preventDefault();
  form.oninput = () => {
    narrow();
    address.write(Object.fromEntries([...form.elements].map((control) => [control.id, control.value])));
  };
  address.follow((asked) => {
    for (const control of form.elements) control.value = asked.get(control.id) ?? "";
    narrow();
    if ([...form.elements].some((control) => control.value)) {
      controls.scrollIntoView();
      choices[0].select.focus({ preventScroll: true });
    }
  });
}

const findings = [...document.querySelectorAll("li[data-check]")];
if (findings.length) startNarrowing(findings);
