package backport

import (
	"regexp"
	"slices"
	"strings"

	"rocaudit/reports/lists"
	"rocaudit/reports/query"
)

// branchesSuggested is how many of a component's branches a message names, from the newest.
const branchesSuggested = 6

// beforeVersion lets rocm-6.2.x stand for release/rocm-rel-6.2, since components name their branches differently.
var beforeVersion = regexp.MustCompile(`^\D+`)

// findBranch takes a release branch by its name or version, or any other branch or a release by its name.
func (p *planner) findBranch(component string) (query.TrackedRef, error) {
	name := strings.TrimPrefix(strings.TrimPrefix(strings.TrimSpace(p.onto), "refs/heads/"), "origin/")
	branches := query.RefsOf(p.Refs, component, query.ReleaseBranch)
	mainlines := query.RefsOf(p.Refs, component, query.Mainline)
	releases := query.RefsOf(p.Refs, component, query.Release)
	slices.Reverse(mainlines) // where two repositories have the name, the newer one
	for _, ref := range slices.Concat(branches, mainlines, releases) {
		if strings.EqualFold(ref.Name, name) {
			return ref, nil
		}
	}
	if ref, err := p.workingBranch(component, name); err != nil || ref.Commit != 0 {
		return ref, err
	}
	if found := branchesByVersion(branches, releases, name); len(found) > 0 {
		return found[0], nil
	}
	known := query.RefNames(slices.Concat(branches[max(len(branches)-branchesSuggested, 0):], mainlines))
	return query.TrackedRef{}, query.Usagef("%s has no branch %q; choose one such as %s",
		component, p.onto, strings.Join(known, ", "))
}

// branchesByVersion returns the branches that a name gives the version of, or else those of a release's series.
func branchesByVersion(branches, releases []query.TrackedRef, name string) []query.TrackedRef {
	version := beforeVersion.ReplaceAllString(name, "")
	named := query.PreferMain(append(query.BranchesNamed(branches, name), query.BranchesNamed(branches, version)...))
	release, err := query.FindRelease(releases, name)
	if len(named) > 0 || err != nil {
		return named
	}
	isOfSeries := func(ref query.TrackedRef) bool { return ref.Series == release.Series }
	return query.PreferMain(lists.Where(branches, isOfSeries))
}

// workingBranch looks in the repositories that have the component, its own first. Without one, Commit stays 0.
func (p *planner) workingBranch(component, name string) (query.TrackedRef, error) {
	ref := query.TrackedRef{Component: component, Name: name}
	err := p.tx.Get([]any{&ref.Repo, &ref.Commit, &ref.SHA}, `
		SELECT r.id, c.id, c.sha FROM derived_refs d
		JOIN fact_refs f USING (repo_id, ref) JOIN fact_commits c ON c.id = f.commit_id
		JOIN fact_repos r ON r.id = d.repo_id
		WHERE d.short_name = ?2 AND d.kind = 'branch'
			AND r.id IN (SELECT repo_id FROM derived_commit_components WHERE component = ?1)
		ORDER BY r.name = ?1 DESC, r.position, d.ref LIMIT 1`, component, name)
	return ref, err
}
