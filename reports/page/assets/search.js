
// The letters are those of show's pageAnswers.
const answers = {
  y: ["good", "in"], n: ["bad", "not in"], r: ["bad", "reverted in"], u: ["warn", "unknown for"], "-": ["", "has no"],
};

const aside = (text) => [" ", make("small", {}, `· ${text}`)];

// describeComponent answers for a release too, if one is chosen.
function describeComponent({ status, landed, nightly }, release) {
  const [className, words] = release ? answers[status.answers[release.index]] : [];
  const notes = [
    status.evidence && `by ${status.evidence}`,
    status.inEffect && `in effect in ${status.inEffect}`,
    landed ? `landed ${landed}` : status.stage,
    nightly && `first nightly ${nightly}, by the schedule`,
  ];
  return [
    make("dt", {}, status.component),
    make("dd", {},
      release ? make("b", { className }, `${words} ${release.tag}`) : "",
      make("span", {}, status.summary),
      ...notes.filter(Boolean).flatMap(aside)),
  ];
}

function describeCopy({ sha, repos, rule }, index) {
  const url = repos.find((repo) => /^https?:\/\//.test(repo.url))?.url;
  const code = make("code", {}, sha);
  const where = repos.map((repo) => repo.name).join(", ") || "on no branch or tag";
  const why = index === 0 ? "original" : rule;
  const link = url ? make("a", { href: `${url}/commit/${sha}` }, code) : code;
  return make("dd", {}, link, ` ${where}`, ...(why ? aside(why) : []));
}

function describeChange(change, release) {
  const byline = [change.people.map((person) => person.name).join(", "), ...change.tickets];
  return make("li", {},
    make("h3", {}, change.title || "(no title)"),
    make("p", {}, make("small", {}, byline.filter(Boolean).join(" · "))),
    make("dl", {},
      ...change.components.flatMap((component) => describeComponent(component, release)),
      make("dt", {}, count(change.copies.length, "commit", "commits")),
      ...change.copies.map(describeCopy)));
}

function describeMatches(index, matches) {
  const older = index.omitted
    ? ` ${count(index.omitted, "change is", "changes are")} left out, as old or not landed.` : "";
  return (matches.length
    ? count(matches.length, "change", "changes") + (older && ".")
    : `No match among the ${count(index.changes.length, "change", "changes")} of this page.`) + older;
}

function startSearch(index) {
  const pageSize = 20;
  const [section, query, release, found, results, more] =
    ["search", "query", "release", "found", "results", "more"].map((id) => document.getElementById(id));
  let matches = [];

  function showMore(many = pageSize) {
    const shown = results.children.length;
    const chosen = release.value && { tag: release.value, index: index.tags.indexOf(release.value) };
    for (const change of matches.slice(shown, shown + many)) results.append(describeChange(change, chosen));
    more.hidden = results.children.length === matches.length;
  }

  function search() {
    matches = index.find(query.value);
    results.replaceChildren();
    showMore();
    found.textContent = query.value.trim() && describeMatches(index, matches);
  }

  guardChoice(release).append(...index.tags.map((tag) => new Option(tag)));
  release.parentElement.hidden = !index.tags.length;
  query.form.hidden = false;
  query.form.onsubmit = (event) => event.preventDefault();
  query.form.oninput = () => {
    search();
    address.write({ q: query.value, in: release.value });
  };
  more.onclick = () => showMore(5 * pageSize);
  addEventListener("beforeprint", () => showMore(Infinity));
  addEventListener("copy", () => getSelection().containsNode(more) && showMore(Infinity));
  address.follow((asked) => {
    const wanted = asked.get("in") ?? "";
    query.value = asked.get("q") ?? "";
    release.value = index.tagNamed(wanted) ?? "";
    search();
    if (wanted && !release.value) found.append(` This page knows no release ${wanted}.`);
    return query.value && section;
  });
  section.ariaBusy = "false";
}

const packedIndex = document.getElementById("index");
if (packedIndex) Index.unpack(packedIndex.textContent).then(startSearch);
