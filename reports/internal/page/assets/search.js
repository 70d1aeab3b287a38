
// Index finds changes. The short keys are those of index.go.
class Index {
  constructor({ repos, components, tags, people, changes }) {
    this.tags = tags;
    this.tickets = new Set(changes.flatMap(({ k = [] }) => k.map(fold)));
    this.changes = changes.map(({ t, a, i = [], k = [], c, p }) => ({
      title: t,
      people: a.map((person) => people[person]),
      changeIDs: i,
      tickets: k,
      copies: c.map(({ s, r = [], u }) => ({ sha: s, repos: r.map((repo) => repos[repo]), rule: u })),
      entries: p.map(({ c, l, s = "shipped", f, e = "ancestor", y = [], n = [] }) => (
        { component: components[c], landed: l, status: s, first: f, evidence: e, inEffect: y, reverted: n })),
    }));
  }

  // find returns the changes that match every term.
  find(query) {
    const tests = termsOf(query).map((term) => this.testFor(term));
    return tests.length ? this.changes.filter((change) => tests.every((test) => test(change))) : [];
  }

  testFor(term) {
    const [, component, tag] = term.match(/^first:(.+)@(.+)$/) ?? [];
    if (tag) {
      const named = (name, wanted) => termsOf(name ?? "").join("_") === wanted;
      return (change) => change.entries.some((entry) => named(entry.component.name, component) && named(entry.first, tag));
    }
    if (this.tickets.has(term)) {
      return (change) => change.tickets.some((ticket) => ticket.toLowerCase() === term);
    }
    const [, hex] = term.match(/^(?:https?:.*\/commits?\/)?(i?[0-9a-f]{5,40})(?:$|[/?#.])/) ?? [];
    const hasID = (change) => change.copies.some(({ sha }) => sha.startsWith(hex)) || change.changeIDs.some((id) => id.toLowerCase().startsWith(hex));
    return (change) => (hex && hasID(change)) || wordsOf(change).includes(term);
  }
}

function wordsOf(change) {
  return (change.words ??= fold([
    change.title, ...change.tickets,
    ...change.people.flatMap(({ name, aliases }) => [name, aliases]),
    ...change.entries.map(({ component }) => component.name),
  ].join(" ")));
}

// answer says whether a release of the entry's component has the change in effect.
function answer(entry, tag) {
  const position = entry.component.releases.indexOf(tag);
  const within = (runs) => runs.some(([first, last]) => first <= position && position <= last);
  if (position < 0) return make("b", {}, make("small", {}, `has no ${tag}`));
  if (within(entry.inEffect)) return make("b", { className: "good" }, `in ${tag}`);
  if (within(entry.reverted)) return make("b", { className: "bad" }, `reverted in ${tag}`);
  if (entry.status === "unknown") return make("b", { className: "warn" }, `unknown for ${tag}`);
  return make("b", { className: "bad" }, `not in ${tag}`);
}

const evidenceWords = { ancestor: "", copy: " as a copy", squash: " within a squash", content: ", judged by its files" };
const statusWords = { reverted: "reverted before any release", unreleased: "in no release yet", unknown: "release unknown" };

const aside = (text) => [" ", make("small", {}, `· ${text}`)];

function describeEntry(entry, tag) {
  const { releases } = entry.component;
  const span = ([first, last]) => (first === last ? releases[first] : `${releases[first]} to ${releases[last]}`);
  const unbroken = entry.inEffect.length === 1 && entry.inEffect[0][1] === releases.length - 1;
  const notes = [entry.landed ? `landed ${entry.landed}` : "on no mainline"];
  if (entry.inEffect.length) notes.unshift(unbroken ? "in every release since" : `only in ${entry.inEffect.map(span).join(", ")}`);
  const state = entry.first
    ? ["first released in ", make("b", {}, entry.first), evidenceWords[entry.evidence] ?? ""]
    : [statusWords[entry.status] ?? entry.status];
  return [
    make("dt", {}, entry.component.name),
    make("dd", {}, tag ? answer(entry, tag) : "", make("span", {}, ...state), ...notes.flatMap(aside)),
  ];
}

function describeCopy({ sha, repos, rule }, position) {
  const url = repos.find((repo) => /^https?:\/\//.test(repo.url))?.url;
  const code = make("code", { title: sha }, sha.slice(0, 12));
  const where = repos.map((repo) => repo.name).join(", ") || "on no branch or tag";
  const why = position === 0 ? "original" : rule;
  return make("dd", {}, url ? make("a", { href: `${url}/commit/${sha}` }, code) : code, ` ${where}`, ...(why ? aside(why) : []));
}

function describeChange(change, tag) {
  const byline = [change.people.map((person) => person.name).join(", "), ...change.tickets];
  return make("li", {},
    make("h3", {}, change.title || "(no title)"),
    make("p", {}, make("small", {}, byline.filter(Boolean).join(" · "))),
    make("dl", {},
      ...change.entries.flatMap((entry) => describeEntry(entry, tag)),
      make("dt", {}, count(change.copies.length, "commit", "commits")),
      ...change.copies.map(describeCopy)));
}

// startSearch keeps the search in the page's address, so that a link can carry a question.
function startSearch(index) {
  const pageSize = 20;
  const [query, release, found, results, more] = ["query", "release", "found", "results", "more"].map((id) => document.getElementById(id));
  let matches = [];

  function showMore() {
    const shown = results.children.length;
    results.append(...matches.slice(shown, shown + pageSize).map((change) => describeChange(change, release.value)));
    more.hidden = results.children.length === matches.length;
  }

  function search() {
    matches = index.find(query.value);
    results.replaceChildren();
    showMore();
    found.textContent = !query.value.trim() ? ""
      : matches.length ? count(matches.length, "change", "changes")
      : `No match among the ${count(index.changes.length, "change", "changes")} of this page. Merge commits are not listed.`;
  }

  function followAddress() {
    const wanted = new URLSearchParams(location.hash.slice(1));
    if (!wanted.has("q")) return;
    query.value = wanted.get("q");
    release.value = index.tags.includes(wanted.get("in")) ? wanted.get("in") : "";
    search();
    document.getElementById("search").scrollIntoView();
    release.focus({ preventScroll: true });
  }

  release.append(...index.tags.map((tag) => new Option(tag)));
  release.parentElement.hidden = !index.tags.length;
  query.form.hidden = false;
  query.form.onsubmit = (event) => event.preventDefault();
  query.form.oninput = search;
  query.form.onchange = () => history.replaceState(null, "", `#${new URLSearchParams({ q: query.value, in: release.value })}`);
  more.onclick = showMore;
  addEventListener("hashchange", followAddress);
  followAddress();
}

const indexElement = document.getElementById("index");
if (indexElement) startSearch(new Index(JSON.parse(indexElement.textContent)));
