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

// The address holds what the reader asked after its #, so that a reload or a link asks the same.
const address = {
  // read passes over the name of a section, such as #section-2.
  read: () => new URLSearchParams(location.hash.includes("=") ? location.hash.slice(1) : ""),

  write(values) {
    const all = address.read();
    for (const [name, value] of Object.entries(values)) {
      if (value) all.set(name, value);
      else all.delete(name);
    }
    history.replaceState(null, "", `#${all}`);
  },

  // follow calls apply now, and whenever a link or the reader changes what the address asks.
  follow(apply) {
    addEventListener("hashchange", () => /^#section-\d+$/.test(location.hash) || apply(address.read()));
    apply(address.read());
  },
};
