package query

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"rocaudit/reports/render"
	"rocaudit/store"
	"rocaudit/store/model"
)

// Version names one commit in each component that it speaks for. It is a release, a branch, a commit, a nightly or a
// manifest, together with what that pins.
type Version struct {
	Name    string
	IsDraft bool   // a release branch, which may yet change
	Build   *Build // ROCm's, since a component with submodules can have the same tag; else the first, or nil

	ref     TrackedRef            // orders it among releases; of any component, or of none
	ends    map[string]TrackedRef // by component
	builds  []*Build
	catalog *catalog
}

// notStored is the position of a commit that is no tracked ref yet.
const notStored = -1

// UnstoredError says that what some commits hold has to be worked out before a report can be built on them.
type UnstoredError struct{ Commits []model.AskedCommit }

func (e *UnstoredError) Error() string {
	return fmt.Sprintf("what %d commits hold has not been worked out", len(e.Commits))
}

// In returns the version's ref in a component, or nil. Its position is good only after Require.
func (v *Version) In(component string) *TrackedRef {
	if ref, speaks := v.ends[component]; speaks {
		return &ref
	}
	return nil
}

// Require returns an *UnstoredError unless it is known what the version holds of some components, or with nil of all.
func (v *Version) Require(components []string) error {
	if components == nil {
		components = slices.Sorted(maps.Keys(v.ends))
	}
	var refs []*TrackedRef
	for _, component := range components {
		refs = append(refs, v.In(component))
	}
	return requireStored(refs)
}

func requireStored(refs []*TrackedRef) error {
	var asked []model.AskedCommit
	for _, ref := range refs {
		if ref != nil && ref.Position == notStored {
			asked = append(asked, model.AskedCommit{Component: ref.Component, Repo: ref.Repo, Commit: ref.Commit})
		}
	}
	if asked == nil {
		return nil
	}
	return &UnstoredError{asked}
}

// UnreadPin returns the pin on which a component's part of the version depends, if no synced history has that.
func (v *Version) UnreadPin(component string) *Pin {
	for _, build := range v.builds {
		for i, pin := range build.Pins {
			if !pin.IsRead && slices.Contains(pin.components, component) && v.In(component) == nil {
				return &build.Pins[i]
			}
		}
	}
	return nil
}

// WhyNot says why the version does not speak for a component.
func (v *Version) WhyNot(component string) string {
	switch pin := v.UnreadPin(component); {
	case pin != nil:
		return fmt.Sprintf("%s pins %s at %s, which no synced history has", v.Name, pin.Repo, ShortSHA(pin.SHA))
	case v.ref.Kind == model.Release:
		return component + " has no tag " + v.Name
	case v.ref.Kind != model.Commit:
		return component + " has no branch " + v.Name
	}
	return v.Name + " has no commit of " + component
}

// IsRelease reports whether the version is a tag that is a release.
func (v *Version) IsRelease() bool { return v.ref.Kind == model.Release }

// isOfAll is true of a release that every component is expected to have.
func (v *Version) isOfAll() bool { return v.IsRelease() && !v.ref.IsOwn() }

// speaksFor names the components and the builders, for a message.
func (v *Version) speaksFor() string {
	names := slices.Collect(maps.Keys(v.ends))
	for _, build := range v.builds {
		names = append(names, build.Repo)
	}
	slices.Sort(names)
	return render.Few(slices.Compact(names)).String()
}

// add gives the version a commit in a component, unless it has one there. A stored ref at that commit stands for it
// if mayShare allows.
func (v *Version) add(component string, at commitInRepo, mayShare bool) {
	if v.In(component) != nil {
		return
	}
	i := slices.IndexFunc(v.catalog.refs, func(ref TrackedRef) bool {
		return ref.Commit == at.id && ref.Component == component && (mayShare || ref.Kind == model.Commit)
	})
	switch asked := (model.AskedCommit{Component: component, Repo: at.repo, Commit: at.id}); {
	case i >= 0:
		ref := v.catalog.refs[i]
		if ref.Kind == model.Commit {
			ref.Name = v.Name
		}
		v.ends[component] = ref
	case !slices.Contains(v.catalog.asked, asked): // else it has turned out to have none of the component's code
		v.ends[component] = TrackedRef{
			Component: component, Kind: model.Commit, Name: v.Name, Position: notStored, previous: -1,
			SHA: at.sha, DatedAt: at.committedAt, Repo: at.repo, Commit: at.id,
		}
	}
}

// addBuild lets the version hold what a build pins. A pin of a component goes before that of a monorepo that has it.
func (v *Version) addBuild(build *Build) {
	if len(build.Pins) == 0 || slices.ContainsFunc(v.builds, func(b *Build) bool { return b.Repo == build.Repo }) {
		return
	}
	if v.builds = append(v.builds, build); v.Build == nil || build.IsOfROCm && !v.Build.IsOfROCm {
		v.Build = build
	}
	pins := slices.Clone(build.Pins)
	slices.SortStableFunc(pins, func(a, b Pin) int { return len(a.components) - len(b.components) })
	isPinned := map[string]bool{}
	for _, pin := range pins {
		for _, component := range pin.components {
			if pin.IsRead && !isPinned[component] {
				v.add(component, pin.commit, false)
			}
			isPinned[component] = true
		}
	}
}

// catalog is all that the name of a version is looked up in.
type catalog struct {
	tx          *store.Tx
	refs        []TrackedRef // of the components
	builderRefs []TrackedRef // of the repositories that pin; these have no component
	repos       []repo       // in the order of the configuration
	asked       []model.AskedCommit
	components  []Component
}

// repo is a configured repository.
type repo struct {
	id         int64
	name, url  string
	webURL     model.Optional
	pinsOnly   bool
	partOf     string
	syncedAt   Moment
	components []string // all that have a tracked ref there, and its own first
}

func loadCatalog(tx *store.Tx) (*catalog, error) {
	c := &catalog{tx: tx}
	var errs [5]error
	c.refs, errs[0] = LoadTrackedRefs(tx)
	c.builderRefs, errs[1] = loadBuilderRefs(tx)
	c.components, errs[2] = FindComponents(tx, []string{"all"})
	c.asked, errs[3] = store.Select(tx,
		func(a *model.AskedCommit) []any { return []any{&a.Component, &a.Repo, &a.Commit} },
		`SELECT component, repo_id, commit_id FROM meta_asked_commits`)
	c.repos, errs[4] = store.Select(tx,
		func(r *repo) []any {
			return []any{&r.id, &r.name, &r.url, &r.webURL, &r.pinsOnly, &r.partOf, &r.syncedAt}
		}, `
		SELECT id, name, url, web_url, pins_only, ifnull(part_of, ''), synced_at
		FROM fact_repos WHERE position IS NOT NULL ORDER BY position`)
	for i := range c.repos {
		c.repos[i].components = c.componentsIn(c.repos[i])
	}
	return c, cmp.Or(errs[:]...)
}

func (c *catalog) componentsIn(r repo) (names []string) {
	if i := slices.IndexFunc(c.components, func(own Component) bool {
		return model.SameName(own.Name, cmp.Or(r.partOf, r.name))
	}); i >= 0 {
		names = []string{c.components[i].Name}
	}
	for _, ref := range c.refs {
		if ref.Repo == r.id && !slices.Contains(names, ref.Component) {
			names = append(names, ref.Component)
		}
	}
	return names
}

func (c *catalog) repoWithID(id int64) repo {
	if i := slices.IndexFunc(c.repos, func(r repo) bool { return r.id == id }); i >= 0 {
		return c.repos[i]
	}
	return repo{}
}

// repoNamed takes the configured name, or else that in its address. It returns nil for any other.
func (c *catalog) repoNamed(name string) *repo {
	for _, nameOf := range []func(repo) string{
		func(r repo) string { return r.name },
		func(r repo) string { return model.RepoNameOf(r.url) },
	} {
		if i := slices.IndexFunc(c.repos, func(r repo) bool { return model.SameName(nameOf(r), name) }); i >= 0 {
			return &c.repos[i]
		}
	}
	return nil
}

func (c *catalog) newVersion(name string, ref TrackedRef) *Version {
	return &Version{
		Name: strings.TrimSpace(name), IsDraft: ref.Kind == model.ReleaseBranch,
		ref: ref, ends: map[string]TrackedRef{}, catalog: c,
	}
}
