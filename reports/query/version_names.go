package query

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"rocaudit/reports/lists"
	"rocaudit/store"
	"rocaudit/store/model"
)

// FindVersion takes every spelling of a version. A number such as 6.2 is that release or, with no tag yet, its branch.
// Where a name could mean several, those of some components go first.
func FindVersion(tx *store.Tx, name string, components ...string) (*Version, error) {
	return findVersion(tx, name, components, false)
}

// FindBranch is FindVersion, but a branch goes before a tag: 6.2 is the release branch.
func FindBranch(tx *store.Tx, name string, components ...string) (*Version, error) {
	return findVersion(tx, name, components, true)
}

func findVersion(tx *store.Tx, name string, components []string, branchFirst bool) (*Version, error) {
	c, err := loadCatalog(tx)
	if err != nil {
		return nil, err
	}
	return c.find(name, components, branchFirst)
}

// lookup is one name in the course of being looked up. Each of its ways returns nil for a name that is not its kind.
type lookup struct {
	*catalog
	name        string
	in          *repo        // of REPO@NAME; nil for any
	among       []TrackedRef // the refs that the name may mean
	branchFirst bool
}

func (c *catalog) find(name string, components []string, branchFirst bool) (*Version, error) {
	l := &lookup{catalog: c, name: strings.TrimSpace(name), branchFirst: branchFirst}
	if before, after, isQualified := strings.Cut(l.name, "@"); isQualified && !IsManifest(l.name) {
		if l.in = c.repoNamed(model.RepoNameOf(before)); l.in != nil {
			l.name = after
		}
	}
	tracked := lists.Where(c.refs, func(ref TrackedRef) bool { return l.isThere(ref) && ref.Kind != model.Commit })
	chosen := lists.Where(tracked, func(ref TrackedRef) bool { return slices.Contains(components, ref.Component) })
	all := slices.Concat(tracked, lists.Where(c.builderRefs, l.isThere))
	for _, way := range []struct {
		among []TrackedRef
		find  func() (*Version, error)
	}{
		{chosen, l.trackedByName}, {chosen, l.byNumber}, {all, l.trackedByName}, {nil, l.untrackedByName},
		{tracked, l.byNumber}, {all, l.byNumber}, {nil, l.byBuild}, {nil, l.bySHA},
	} {
		l.among = way.among
		if v, err := way.find(); v != nil || err != nil {
			return v, err
		}
	}
	if len(chosen) > 0 {
		all = chosen
	}
	return nil, unknownVersion(strings.TrimSpace(name), all, branchFirst)
}

func (l *lookup) isThere(ref TrackedRef) bool { return l.in == nil || ref.Repo == l.in.id }

var refPrefix = regexp.MustCompile(`^(?:refs/)?(heads/|tags/|remotes/origin/|origin/)`)

// trackedByName takes a ref's own name in any letter case. As in git, a tag goes before a branch of the same name.
func (l *lookup) trackedByName() (*Version, error) {
	name, prefix := l.shortName()
	named := lists.Where(l.among, func(ref TrackedRef) bool { return strings.EqualFold(ref.Name, name) })
	isTag := func(ref TrackedRef) bool { return ref.Kind == model.Release }
	tags, branches := lists.Where(named, isTag), lists.Without(named, isTag)
	wantsBranch := prefix != "tags/" && (prefix != "" || l.branchFirst || len(tags) == 0)
	switch {
	case wantsBranch && len(branches) > 0:
		v, err := l.versionOf(branches)
		return v, cmp.Or(err, l.addRefs(v, v.Name, false)) // elsewhere it may be a working branch
	case len(tags) > 0 && (prefix == "" || prefix == "tags/"):
		return l.versionOf(tags)
	}
	return nil, nil
}

func (l *lookup) shortName() (name, prefix string) {
	if m := refPrefix.FindStringSubmatch(l.name); m != nil {
		return l.name[len(m[0]):], m[1]
	}
	return l.name, ""
}

// byNumber takes "latest", or a version under any prefix or none.
func (l *lookup) byNumber() (*Version, error) {
	if strings.EqualFold(l.name, latest) {
		return l.latest()
	}
	releases, branches := numbered(l.among, model.Release, l.name), numbered(l.among, model.ReleaseBranch, l.name)
	if len(releases) > 0 && l.branchFirst && len(branches) == 0 { // 6.2.1 is on the branch 6.2.x
		branches = lists.Where(l.among, func(ref TrackedRef) bool {
			return ref.Kind == model.ReleaseBranch && ref.Series == releases[0].Series &&
				ref.IsOwn() == releases[0].IsOwn()
		})
	}
	switch {
	case len(branches) > 0 && (l.branchFirst || len(releases) == 0 || releases[0].IsOwn() && !branches[0].IsOwn()):
		return l.versionOf(slices.Concat(lists.Map(lists.GroupBy(branches, TrackedRef.owner), PreferMain)...))
	case len(releases) > 0:
		return l.versionOf(releases)
	}
	return nil, nil
}

const latest = "latest"

// latest is ROCm's highest release or, where there is none, each component's own.
func (l *lookup) latest() (*Version, error) {
	releases := lists.Where(l.among, func(ref TrackedRef) bool { return ref.Kind == model.Release })
	if len(releases) == 0 {
		return nil, nil
	}
	v, err := l.versionOf(releases)
	if v.ref.IsOwn() && len(v.ends) > 1 {
		v.Name = latest
	}
	return v, err
}

// versionOf is named for the highest of some refs. If that is a release of ROCm, every component and builder gets its
// own tag of it. Otherwise each gets its highest of the refs, or else one with such a name.
func (l *lookup) versionOf(found []TrackedRef) (*Version, error) {
	first := highest(found)
	v := l.newVersion(first.Name, first)
	refs := slices.Concat(l.refs, l.builderRefs)
	if !v.IsRelease() || !first.isOfBuilder() { // a builder's tag is also that of what it pins
		refs = lists.Where(refs, l.isThere)
	}
	isFound := func(ref TrackedRef) bool { return slices.Contains(found, ref) }
	isNamesake := func(ref TrackedRef) bool {
		return (ref.Kind == model.Release) == v.IsRelease() && ref.Kind != model.Commit &&
			slices.ContainsFunc(found, func(other TrackedRef) bool { return other.Name == ref.Name })
	}
	var builders []TrackedRef
	for _, own := range lists.GroupBy(refs, TrackedRef.owner) {
		var end *TrackedRef
		if v.isOfAll() {
			end = SameRelease(own, first)
		} else if own = preferring(lists.Where(own, isNamesake), isFound); len(own) > 0 {
			end = &own[len(own)-1]
		}
		if end != nil && end.isOfBuilder() {
			builders = append(builders, *end)
		} else if end != nil {
			v.ends[end.Component] = *end
		}
	}
	return v, l.addBuilds(v, builders)
}

// untrackedByName takes a working branch, or a tag that is no release.
func (l *lookup) untrackedByName() (*Version, error) {
	name, prefix := l.shortName()
	for _, isTag := range []bool{!l.branchFirst, l.branchFirst} {
		if prefix != "" && isTag != (prefix == "tags/") {
			continue
		}
		v := l.newVersion(name, TrackedRef{Kind: model.Commit})
		if err := l.addRefs(v, name, isTag); err != nil || len(v.ends)+len(v.builds) > 0 {
			return v, err
		}
	}
	return nil, nil
}

// addRefs adds the tag or the branch of some name in each repository that has one.
func (l *lookup) addRefs(v *Version, name string, isTag bool) error {
	names := []string{"refs/heads/" + name, "refs/remotes/origin/" + name, "refs/remotes/upstream/" + name}
	if isTag {
		names = []string{"refs/tags/" + name}
	}
	tips, err := l.commitsWhere(
		`(SELECT repo_id, commit_id FROM fact_refs WHERE ref IN (SELECT value FROM json_each(?1)))`,
		`(repo_id, sha) IN (SELECT repo_id, sha FROM fact_pin_refs WHERE ref IN (SELECT value FROM json_each(?1)))`,
		store.JSONList(names))
	if err != nil {
		return err
	}
	return l.addCommits(v, tips)
}

// namedCommit is a SHA, alone or in a commit's address or in the version of a development build.
var namedCommit = regexp.MustCompile(`(?i)^([0-9a-f]{4,40})$|(?:/commits?/|\.dev0[+.-]g?)([0-9a-f]{7,40})\b`)

func (l *lookup) bySHA() (*Version, error) {
	m := namedCommit.FindStringSubmatch(l.name)
	if m == nil {
		return nil, nil
	}
	return l.commit(strings.ToLower(m[1]+m[2]), "")
}

// commit names the version by its SHA, unless it is given a name.
func (l *lookup) commit(prefix, name string) (*Version, error) {
	found, err := l.commitsWhere(`(SELECT repo_id, commit_id FROM derived_repo_commits
			WHERE commit_id IN (SELECT id FROM fact_commits WHERE `+store.StartsWith("sha", "?1")+`))`,
		`repo_id IN (SELECT id FROM fact_repos) AND `+store.StartsWith("sha", "?1"), prefix)
	if err == nil && len(found) == 0 {
		found, err = l.mirrorsOf(prefix)
		found = lists.First(found, 1)
	}
	if err != nil {
		return nil, err
	}
	if len(found) == 0 {
		return nil, NotFoundError{"no branch or tag that was synced has the commit " + prefix}
	}
	if slices.ContainsFunc(found, func(c commitInRepo) bool { return c.sha != found[0].sha }) {
		return nil, ambiguous(prefix, lists.Map(found, func(c commitInRepo) candidate {
			return candidate{sha: c.sha, subject: l.repoWithID(c.repo).name}
		}))
	}
	// A monorepo has a standalone repository's commit only in the history that it imported.
	isStandalone := func(c commitInRepo) bool { return len(l.repoWithID(c.repo).components) <= 1 }
	if slices.ContainsFunc(found, isStandalone) {
		found = lists.Where(found, isStandalone)
	}
	v := l.newVersion(cmp.Or(name, ShortSHA(found[0].sha)), TrackedRef{Kind: model.Commit})
	return v, l.addCommits(v, found)
}

// commitInRepo is a commit of one repository. It has no id if it is known only for its pins.
type commitInRepo struct {
	id, repo    int64
	sha         string
	committedAt Moment
}

func (c *commitInRepo) fields() []any { return []any{&c.id, &c.repo, &c.sha, &c.committedAt} }

// commitsWhere returns some of the history's commits, from a table of repo_id and commit_id, and then those of the
// repositories that pin which meet a condition.
func (l *lookup) commitsWhere(inHistory, amongPinning, arg string) ([]commitInRepo, error) {
	found, err := store.Select(l.tx, (*commitInRepo).fields, `
		SELECT c.id, c.repo_id, c.sha, c.committed_at FROM (
			SELECT id, repo_id, sha, committed_at FROM `+inHistory+` CROSS JOIN fact_commits ON id = commit_id
			UNION ALL
			SELECT 0, repo_id, sha, committed_at FROM fact_pin_commits WHERE `+amongPinning+`
		) c JOIN fact_repos r ON r.id = c.repo_id
		WHERE r.position IS NOT NULL AND (c.id = 0 OR NOT r.pins_only) ORDER BY c.id = 0, r.position`, arg)
	return lists.Where(found, func(c commitInRepo) bool { return l.in == nil || c.repo == l.in.id }), err
}

// mirrorsOf returns the commits that mirror one which no repository has, the earliest first.
func (c *catalog) mirrorsOf(sha string) ([]commitInRepo, error) {
	return store.Select(c.tx, (*commitInRepo).fields, `
		SELECT c.id, rc.repo_id, c.sha, c.committed_at FROM derived_absent_origins o
		CROSS JOIN fact_commits c ON c.id = o.commit_id CROSS JOIN derived_repo_commits rc ON rc.commit_id = c.id
		WHERE length(?1) >= ?2 AND `+store.EitherStartsWith("o.sha", "?1")+` ORDER BY c.committed_at, c.sha`,
		sha, shortestSHA)
}

// addCommits adds each commit to the components of its repository, and then what the commits pin.
func (l *lookup) addCommits(v *Version, commits []commitInRepo) error {
	slices.SortStableFunc(commits, func(a, b commitInRepo) int {
		return cmp.Compare(len(l.repoWithID(a.repo).components), len(l.repoWithID(b.repo).components))
	})
	var builders []TrackedRef
	for _, c := range commits {
		if v.ref.Kind == model.Commit {
			v.ref.DatedAt = max(v.ref.DatedAt, c.committedAt)
		}
		if c.id == 0 {
			builders = append(builders, TrackedRef{Repo: c.repo, SHA: c.sha})
			continue
		}
		for _, component := range l.repoWithID(c.repo).components {
			v.add(component, c, true)
		}
	}
	return l.addBuilds(v, builders)
}

func (c *catalog) addBuilds(v *Version, builders []TrackedRef) error {
	for _, ref := range builders {
		build, err := c.loadBuild(ref.Repo, ref.SHA)
		if err != nil {
			return err
		}
		v.addBuild(build)
	}
	return nil
}
