"use strict";

// make builds an element. Strings among its children become text, never markup.
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

// fold makes text comparable: "José" is found by "jose".
const fold = (text) => (/[^\0-~]/.test(text) ? text.normalize("NFD").replace(/\p{M}/gu, "") : text).toLowerCase();
const termsOf = (text) => fold(text).split(/\s+/).filter(Boolean);
const count = (n, one, many) => `${n.toLocaleString("en")} ${n === 1 ? one : many}`;

// Numbers within text count as numbers, so rocm-6.10 follows rocm-6.9.
const collator = new Intl.Collator("en", { numeric: true, sensitivity: "base" });

// textOf is what a filter sees of an element: its words, and what they stand for.
const textOf = (element) =>
  [element.textContent, ...[...element.querySelectorAll("[data-rest]")].map((span) => span.dataset.rest)].join(" ");

// The address holds the reader's view after its #, so that a reload, a link or going back gives the same.
const address = {
  // read passes over the bare name of a section.
  read: () => new URLSearchParams(location.hash.includes("=") ? location.hash.slice(1) : ""),

  with(values) {
    const all = address.read();
    for (const [name, value] of Object.entries(values)) {
      if (value) all.set(name, value);
      else all.delete(name);
    }
    return `#${all}`;
  },

  write: (values) => history.replaceState(null, "", address.with({ ...values, at: "" })),

  // follow calls apply now, and whenever the address changes. apply may return where to look.
  follow(apply) {
    function look() {
      const asked = address.read();
      const answer = apply(asked);
      const target = document.getElementById(asked.get("at")) ?? answer;
      if (!target) return;
      target.tabIndex = -1; // keys then scroll the page, and change no control
      target.focus({ preventScroll: true });
      target.scrollIntoView();
    }
    addEventListener("hashchange", look);
    look();
  },
};
address.follow(() => {});

// A link to a section keeps the rest of the view, and a link to a search keeps the release that was chosen.
addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']")?.getAttribute("href").slice(1);
  const isPlain = !(event.ctrlKey || event.metaKey || event.shiftKey);
  if (!link || !isPlain || (!link.includes("=") && !address.read().size)) return;
  event.preventDefault();
  const hash = link.startsWith("section-") ? address.with({ at: decodeURIComponent(link) })
    : link.startsWith("q=") ? address.with({ q: new URLSearchParams(link).get("q"), at: "" }) : `#${link}`;
  if (hash === location.hash) dispatchEvent(new Event("hashchange"));
  else location.hash = hash;
});

// A select keeps the focus after a choice, and the keys with which the reader then scrolls would choose again.
// Only somebody who came by Tab and has chosen nothing yet steps through it with the arrows.
function guardChoice(select) {
  let isStepping = false;
  let isChosen = false;
  select.addEventListener("change", () => (isChosen = !isStepping));
  select.addEventListener("pointerdown", () => (isChosen = true));
  select.addEventListener("blur", () => (isChosen = isStepping = false));
  select.addEventListener("keydown", (event) => {
    const [line, screen, all] = [40, innerHeight * 0.85, document.body.scrollHeight];
    const step = { ArrowDown: line, ArrowUp: -line, ArrowLeft: 0, ArrowRight: 0 }[event.key];
    const leap = { PageDown: screen, PageUp: -screen, End: all, Home: -all }[event.key];
    isStepping = step !== undefined && !isChosen && !event.altKey;
    if (event.altKey || isStepping || (leap ?? step) === undefined) return;
    event.preventDefault();
    scrollBy(0, leap ?? step);
  });
  return select;
}
