
// Index finds changes. It holds no rule of releases: each status has the answers that "rocaudit show" gives.
// The short keys are those of index.go. All that a keystroke needs is worked out once, here.
class Index {
  static shortestID = 4;

  static async unpack(text) {
    const bytes = Uint8Array.fromBase64?.(text) ?? Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
    const json = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
    return new Index(await new Response(json).json());
  }

  constructor({ punctuation, forms, repos, tags, tagNames, people, statuses, changes, groups, omitted }) {
    Object.assign(this, { punctuation, tags, people, statuses, omitted });
    this.tagNames = new Map(Object.entries(tagNames));
    this.forms = forms.map(({ Kind, Pattern }) => ({ kind: Kind, pattern: new RegExp(Pattern, "i") }));
    this.names = new Map(); // by keyOf, each name with a change that it stands for
    this.projects = new Set();
    this.changes = changes.map(({ t, a = [], o = "unknown", k = [], c = [], p = [], n = [] }) => {
      const change = {
        title: t,
        people: a.map((person) => people[person]),
        org: o,
        tickets: k,
        copies: c.map(({ s, r = [], u }) => ({ sha: s, repos: r.map((repo) => repos[repo]), rule: u })),
        components: p.map(({ s, l, b, x, w }) => (
          { status: statuses[s], landed: l, nightly: b, isCounted: !x, isUnreleased: w })),
      };
      change.words = fold([
        t, ...k, ...change.people.flatMap(({ name, aliases }) => [name, aliases]),
        ...change.components.map(({ status }) => status.component),
      ].join(" "));
      for (const name of [...n, ...c.map(({ s }) => s), ...k.map(fold)]) this.addName(name, change);
      for (const ticket of k) this.projects.add(fold(ticket).replace(/-\d+$/, ""));
      return change;
    });
    this.orgs = [...new Set(this.changes.map(({ org }) => org))];
    for (const [name, members] of Object.entries(groups)) members.forEach((i) => this.addName(name, this.changes[i]));
  }

  // An id is filed by its start, since the page has only a part of it and the reader may give more or less.
  static keyOf = (name) => (/^i?[0-9a-f]+$/.test(name) ? name.slice(0, Index.shortestID) : name);

  addName(name, change) {
    const key = Index.keyOf(name);
    if (!this.names.has(key)) this.names.set(key, []);
    this.names.get(key).push({ name, change });
  }

  named(wanted) {
    const alike = (this.names.get(Index.keyOf(wanted)) ?? [])
      .filter(({ name }) => name.startsWith(wanted) || wanted.startsWith(name));
    return new Set(alike.map(({ change }) => change));
  }

  // tagNamed takes what --release takes: a tag in any letter case, or a version.
  tagNamed(name) {
    return this.tagNames.get(name.trim().toLowerCase());
  }

  // find returns the changes that pass each term such as "author:ada", and that the rest names or has the words of.
  find(query) {
    const terms = (fold(query).match(/(?:[^\s"]|"[^"]*"?)+/g) ?? []).map((term) => term.replaceAll('"', ""));
    if (!terms.length) return [];
    const narrowing = new Narrowing(this);
    const words = terms.filter((term) => !narrowing.add(term)).flatMap(termsOf);
    const named = words.length > 1 && this.findPasted(words);
    const tests = named?.size ? [(change) => named.has(change)]
      : words.flatMap((word) => this.partTickets(word)).map((word) => this.testForWord(word));
    return this.changes.filter((change) => tests.every((test) => test(change)) && narrowing.passes(change));
  }

  // findPasted takes several names, as "rocaudit show" does, also among the titles of a log. Or the words are one name.
  findPasted(words) {
    const each = words.map((word) => ({ word, changes: this.lookUp(word) })).filter(({ changes }) => changes);
    const ids = each.filter(({ word }) => /\b[0-9a-f]{7}/.test(word));
    const several = each.length === words.length ? each : ids.filter(({ changes }) => changes.size);
    return several.length > 1 ? new Set(several.flatMap(({ changes }) => [...changes])) : this.lookUp(words.join(" "));
  }

  // lookUp tries the forms in the order of "rocaudit show". It returns nothing for other text.
  lookUp(text) {
    const name = this.trim(text);
    if (/^#\d+$/.test(name) || (/-\d+$/.test(name) && this.names.has(name))) return this.named(name);
    for (const { kind, pattern } of this.forms) {
      const match = name.match(pattern);
      if (!match) continue;
      const [, first, second] = match;
      if (kind === "sha") return this.named(first);
      if (kind === "change-id") return this.named(`i${first}`);
      if (kind === "issue") return this.named(`${second.replaceAll("_", "-")}#${match.findLast(Boolean)}`);
      if (kind === "ticket" && this.projects.has(first)) return this.named(`${first}-${second}`);
    }
  }

  trim(text) {
    const letters = [...text];
    const isKept = (letter) => !this.punctuation.includes(letter);
    return letters.slice(letters.findIndex(isKept), letters.findLastIndex(isKept) + 1).join("");
  }

  // partTickets takes "[SWDEV-1/SWDEV-2]-fix" apart, since a title has lost its tickets.
  partTickets(word) {
    const parts = word.match(/[a-z]+-\d+|[\p{L}\p{N}_]+/gu) ?? [];
    return !word.includes("://") && parts.some((part) => /-/.test(part) && this.names.has(part)) ? parts : [word];
  }

  // The start of a ticket is another ticket, and so is not looked for among the words.
  testForWord(word) {
    const [bare, named, days] = [this.trim(word), this.lookUp(word), /-/.test(word) && daysOf(word)];
    if (named && this.projects.has(bare.replace(/-\d+$/, "")) && /-\d+$/.test(bare)) return (c) => named.has(c);
    if (!/[\p{L}\p{N}]/u.test(word)) return () => true;
    return (change) => change.words.includes(bare) || named?.has(change)
      || (days && change.components.some(({ landed }) => isWithin(landed, days)));
  }
}

// Narrowing holds the terms such as "component:clr". What depends on the component must hold in that component.
class Narrowing {
  ofChange = [];
  ofComponent = [];
  components = [];

  constructor(index) {
    this.index = index;
  }

  // add reports whether it knows the term.
  add(term) {
    const [, name, value] = term.match(/^(component|author|org|release|landed|since|until|is):(.*)/) ?? [];
    if (!value) return Boolean(name);
    const { statuses, people, orgs } = this.index;
    if (name === "component") {
      const chosen = choose(statuses, value, ({ component }) => component);
      this.components.push(({ status }) => chosen.has(status));
    } else if (name === "author") {
      const chosen = choose(people, value, (person) => person.name, ({ aliases }) => aliases ?? "");
      this.ofChange.push((change) => chosen.has(change.people[0]));
    } else if (name === "org") {
      const chosen = choose(orgs, value, (org) => org);
      this.ofChange.push(({ org }) => chosen.has(org));
    } else if (name === "release") {
      const tag = this.index.tagNamed(value);
      this.ofComponent.push(({ status }) => tag && status.first === tag);
    } else if (name === "is") {
      const tests = {
        counted: ({ isCounted }) => isCounted,
        unreleased: ({ isUnreleased }) => isUnreleased,
      };
      this.ofComponent.push(Object.hasOwn(tests, value) ? tests[value] : ({ status }) => status.stage === value);
    } else {
      const days = daysOf({ since: `${value}..`, until: `..${value}`, landed: value }[name]);
      this.ofComponent.push(({ landed }) => days && isWithin(landed, days));
    }
    return Boolean(name);
  }

  passes(change) {
    if (!this.ofChange.every((test) => test(change))) return false;
    if (!this.ofComponent.length && !this.components.length) return true;
    const fits = (component) => this.ofComponent.every((test) => test(component));
    return change.components.some(fits)
      && this.components.every((isIt) => change.components.some((component) => isIt(component) && fits(component)));
  }
}

// choose returns the items with exactly that name if there are any, and else those that have it as a part.
function choose(items, wanted, nameOf, moreOf = () => "") {
  const plain = (text) => fold(text).replaceAll('"', "").replaceAll("_", "-");
  const exact = items.filter((item) => plain(nameOf(item)) === plain(wanted));
  const hasPart = (item) => plain(`${nameOf(item)} ${moreOf(item)}`).includes(plain(wanted));
  return new Set(exact.length ? exact : items.filter(hasPart));
}

const isWithin = (day, [first, last]) => day >= first && day <= last;

// daysOf bounds a day, a week, a month, a quarter, a year, or a range of these. Dates compare as text.
function daysOf(text) {
  const [from, to] = text.split("..");
  if (to !== undefined) {
    const [start, end] = [from ? daysOf(from) : ["0"], to ? daysOf(to) : [, "9"]];
    return start && end && [start[0], end[1]];
  }
  const [, year, unit, number] = text.match(/^(\d{4})-([wq])(\d\d?)$/) ?? [];
  const day = (month, date) => new Date(Date.UTC(year, month, date)).toISOString().slice(0, 10);
  if (unit === "q") return [day(3 * number - 3, 1), day(3 * number, 0)];
  if (unit === "w") { // 4 January is in the first week
    const monday = 4 - ((new Date(Date.UTC(year, 0, 4)).getUTCDay() + 6) % 7) + 7 * (number - 1);
    return [day(0, monday), day(0, monday + 6)];
  }
  return /^\d{4}(-\d\d){0,2}$/.test(text) && [text, `${text}~`];
}
