package query

import (
	"cmp"
	"slices"
	"strings"

	"rocaudit/store"
)

// TrackedRef is a release, a release branch or a mainline of one component.
type TrackedRef struct {
	Component    string
	Kind         RefKind
	Name         string // short: rocm-6.2.0
	Position     int    // in its component: releases by version, then release branches, then mainlines
	Version      Optional
	SortKey      Optional // the version in a form that sorts as text, across components
	SHA          string
	DatedAt      Moment
	IsDrop       bool
	Repo, Commit int64 // row ids
}

// LoadTrackedRefs returns the tracked refs of every component, each component's by position.
func LoadTrackedRefs(tx *store.Tx) ([]TrackedRef, error) {
	return store.Select(tx, func(ref *TrackedRef) []any {
		return []any{
			&ref.Component, &ref.Kind, &ref.Name, &ref.Position, &ref.Version, &ref.SortKey, &ref.SHA, &ref.DatedAt,
			&ref.IsDrop, &ref.Repo, &ref.Commit,
		}
	}, `SELECT t.component, t.kind, t.name, t.position, t.version, t.sort_key, c.sha, t.dated_at, t.base_id IS NOT NULL,
			t.repo_id, t.commit_id
		FROM derived_tracked_refs t JOIN fact_commits c ON c.id = t.commit_id ORDER BY t.component, t.position`)
}

// RefsOf returns one component's tracked refs of one kind.
func RefsOf(refs []TrackedRef, component string, kind RefKind) []TrackedRef {
	return slices.DeleteFunc(slices.Clone(refs), func(ref TrackedRef) bool {
		return ref.Component != component || ref.Kind != kind
	})
}

// Series is a version without its patch level: 6.2.1 and the branch 6.2.x are one series.
func (ref TrackedRef) Series() string {
	parts := strings.Split(string(ref.SortKey), ".")
	return strings.Join(parts[:min(len(parts), 2)], ".")
}

// IsBranchNamed takes a branch's name, with or without the folder before it, or its version.
func (ref TrackedRef) IsBranchNamed(name string) bool {
	name = strings.TrimPrefix(strings.ToLower(strings.TrimSpace(name)), "origin/")
	return ref.Kind == ReleaseBranch && (strings.HasSuffix("/"+strings.ToLower(ref.Name), "/"+name) ||
		ref.Version != "" && strings.HasPrefix(string(ref.Version)+".", strings.TrimSuffix(name, ".x")+".") &&
			strings.Contains(name, "."))
}

// LoadReleases returns every component's releases, the highest version first.
func LoadReleases(tx *store.Tx) ([]TrackedRef, error) {
	refs, err := LoadTrackedRefs(tx)
	releases := slices.DeleteFunc(refs, func(ref TrackedRef) bool { return ref.Kind != Release })
	slices.SortStableFunc(releases, func(a, b TrackedRef) int {
		return cmp.Or(cmp.Compare(b.SortKey, a.SortKey), cmp.Compare(b.Name, a.Name))
	})
	return releases, err
}
