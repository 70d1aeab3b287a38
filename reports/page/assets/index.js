
// Index finds changes. It holds no rule of releases: each status has the answers that "rocaudit show" gives.
// The short keys are those of index.go.
class Index {
  static async unpack(text) {
    const bytes = Uint8Array.fromBase64?.(text) ?? Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
    const json = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
    return new Index(await new Response(json).json());
  }

  constructor({ forms, repos, tags, tagNames, people, statuses, changes, merges, omitted }) {
    this.tags = tags;
    this.tagNames = new Map(Object.entries(tagNames));
    this.omitted = omitted;
    this.punctuation = forms.punctuation;
    this.forms = forms.patterns.map(({ kind, pattern }) => ({ kind, pattern: new RegExp(pattern, "i") }));
    this.changes = changes.map(({ t, a = [], i = [], k = [], c = [], p = [], n = [] }) => ({
      title: t,
      people: a.map((person) => people[person]),
      changeIDs: i,
      tickets: k,
      issues: n,
      copies: c.map(({ s, r = [], u }) => ({ sha: s, repos: r.map((repo) => repos[repo]), rule: u })),
      components: p.map(({ s, l }) => ({ status: statuses[s], landed: l })),
    }));
    this.merges = merges.map(({ s, c }) => ({ sha: s, changes: c }));
    this.tickets = new Set(changes.flatMap(({ k = [] }) => k.map(fold)));
    this.projects = new Set([...this.tickets].map((ticket) => ticket.replace(/-\d+$/, "")));
  }

  // tagNamed takes what --release takes: a tag in any letter case, or a version.
  tagNamed(name) {
    return this.tagNames.get(name.trim().toLowerCase());
  }

  // find takes several words for one pasted name if it can, and else returns the changes that match each of them.
  find(query) {
    const terms = termsOf(query);
    const pasted = terms.length > 1 && this.testForName(fold(query));
    const named = pasted ? this.changes.filter(pasted) : [];
    if (named.length || !terms.length) return named;
    const tests = terms.map((term) => this.testForTerm(term));
    return this.changes.filter((change, index) => tests.every((test) => test(change, index)));
  }

  // testForName tries the forms in the order of "rocaudit show". It returns nothing for other text.
  testForName(text) {
    const letters = [...text];
    const isKept = (letter) => !this.punctuation.includes(letter);
    const name = letters.slice(letters.findIndex(isKept), letters.findLastIndex(isKept) + 1).join("");
    if (this.tickets.has(name)) return hasTicket(name);
    for (const { kind, pattern } of this.forms) {
      const match = name.match(pattern);
      if (!match) continue;
      const [, first, second] = match;
      if (kind === "sha") return this.testForSHA(first);
      if (kind === "change-id") return (change) => change.changeIDs.some((id) => startAlike(id.slice(1), first));
      if (kind === "issue") return hasIssue(second, match.findLast(Boolean));
      if (kind === "ticket" && this.projects.has(first)) return hasTicket(`${first}-${second}`);
    }
  }

  testForSHA(start) {
    const merged = new Set(this.merges.filter(({ sha }) => startAlike(sha, start)).flatMap((merge) => merge.changes));
    return (change, index) => merged.has(index) || change.copies.some(({ sha }) => startAlike(sha, start));
  }

  testForTerm(term) {
    const [, component, tag] = term.match(/^first:(.+)@(.+)$/) ?? [];
    if (tag) {
      const is = (name, wanted) => termsOf(name).join("_") === wanted;
      return (change) => change.components.some(({ status }) =>
        is(status.component, component) && is(status.first ?? "", tag));
    }
    const named = this.testForName(term);
    if (named?.isExact) return named;
    return (change, index) => named?.(change, index) || wordsOf(change).includes(term);
  }
}

// The page has only the start of each id, and the reader may give more of it or less.
const startAlike = (a, b) => a.startsWith(b) || b.startsWith(a);

// The start of a ticket is another ticket, and so is not looked for among the words.
function hasTicket(wanted) {
  return Object.assign((change) => change.tickets.some((ticket) => fold(ticket) === wanted), { isExact: true });
}

function hasIssue(repo, number) {
  return (change) => change.issues.includes(`${repo.replaceAll("_", "-")}#${number}`);
}

function wordsOf(change) {
  return (change.words ??= fold([
    change.title, ...change.tickets,
    ...change.people.flatMap(({ name, aliases }) => [name, aliases]),
    ...change.components.map(({ status }) => status.component),
  ].join(" ")));
}
