// Package change folds commits into changes, and finds which changes contain, revert and re-land which.
//
// Each kind of evidence that two commits are one change has a Rule, and a file with a join method:
// config.go, mirror.go, changeid.go, cherrypick.go and patch.go. A new kind is one more of each: its
// method finds pairs of commits and hands them to link, and Find calls it in the order of strength.
// What the rules ask of two commits, such as sameTitle and near, is in compare.go.
package change

import (
	"fmt"
	"slices"

	"rocaudit/ingest/internal/fingerprint"
	"rocaudit/ingest/internal/history"
)

// ID numbers a change by its original commit.
type ID = history.ID

// Rule is a kind of evidence that two commits are one change.
type Rule string

// The rules, strongest first.
const (
	Config     Rule = "config"
	Mirror     Rule = "mirror"
	ChangeID   Rule = "change-id"
	CherryPick Rule = "cherry-pick"
	Patch      Rule = "patch"
)

// Link is a piece of evidence that two commits are one change.
type Link struct {
	Commit, Other history.ID
	Rule          Rule
	Detail        string
}

// Changes is the history's commits, grouped.
type Changes struct {
	All      []ID           // earliest first
	Of       []ID           // by commit; 0 for a merge, an upstream's commit, or an unreachable one that is no copy
	Copies   [][]history.ID // by change: the reachable ones, the original first
	JoinedBy []Rule         // by commit; empty for an original
	Links    []Link
	Absent   []history.ID // mirrors of a commit that no repository has
	Contains map[ID][]ID  // by squash
	Reverts  []Revert
	Relands  map[ID][]ID      // what each re-land brings back
	Edits    map[ID]*Override // from the configuration
	Warnings []string
}

type finder struct {
	*Changes
	h        *history.History
	contents history.Contents
	commits  []history.ID // no merges and no upstream's, in the order of mostOriginalFirst
	index    index
	groups   groups
	linked   map[Link]bool // without details

	recentLines map[*history.Commit]fingerprint.Marks // one commit is often compared with many
}

// Find applies the rules. The commits' messages are parsed and their reach is marked.
func Find(h *history.History, contents history.Contents, overrides []Override) *Changes {
	f := newFinder(h, contents)
	if f.unmaskSquashes() {
		f.index = newIndex(h, f.commits) // their Change-Ids are their own no more
	}

	f.joinConfigured(overrides)
	f.joinMirrors()
	f.joinChangeIDs()
	f.joinCherryPicks()
	f.joinEqualPatches()
	f.joinNearPatches()
	f.nameChanges()

	titles := f.titles()
	f.findSquashes(titles)
	f.findReverts(titles)
	f.findRelands(titles)
	f.findEdits(overrides)
	return f.Changes
}

func newFinder(h *history.History, contents history.Contents) *finder {
	f := &finder{
		Changes: &Changes{}, h: h, contents: contents, groups: newGroups(len(h.Commits)),
		linked: map[Link]bool{}, recentLines: map[*history.Commit]fingerprint.Marks{},
	}
	for id := 1; id < len(h.Commits); id++ {
		if c := &h.Commits[id]; !c.IsMerge() && !c.Upstream {
			f.commits = append(f.commits, history.ID(id))
		}
	}
	f.commits = f.mostOriginalFirst(f.commits)
	f.index = newIndex(h, f.commits)
	return f
}

func (f *finder) commit(id history.ID) *history.Commit { return &f.h.Commits[id] }

func (f *finder) warn(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !slices.Contains(f.Warnings, warning) {
		f.Warnings = append(f.Warnings, warning)
	}
}

// mostOriginalFirst puts reachable commits first, then those that are no mirrors, then the earliest.
func (f *finder) mostOriginalFirst(commits []history.ID) []history.ID {
	f.h.SortEarliestFirst(commits)
	reachable, unreachable := split(commits, func(id history.ID) bool { return f.commit(id).Reachable })
	isOriginal := func(id history.ID) bool { return !isMirror(f.commit(id)) }
	originals, mirrors := split(reachable, isOriginal)
	lostOriginals, lostMirrors := split(unreachable, isOriginal)
	return slices.Concat(originals, mirrors, lostOriginals, lostMirrors)
}

func split(commits []history.ID, fits func(history.ID) bool) (fitting, others []history.ID) {
	for _, id := range commits {
		if fits(id) {
			fitting = append(fitting, id)
		} else {
			others = append(others, id)
		}
	}
	return fitting, others
}

// nameChanges makes a change of each group, numbered by its original.
func (f *finder) nameChanges() {
	n := len(f.h.Commits)
	f.Of, f.Copies, f.JoinedBy = make([]ID, n), make([][]history.ID, n), make([]Rule, n)
	originals := make([]ID, n) // by the group's leader
	for _, id := range f.commits {
		if !f.commit(id).Reachable {
			continue
		}
		leader := f.groups.leader[id]
		if originals[leader] == 0 {
			originals[leader], f.All = id, append(f.All, id)
		}
		change := originals[leader]
		f.Of[id], f.Copies[change] = change, append(f.Copies[change], id)
	}
	f.h.SortEarliestFirst(f.All)
	f.nameRules()
	f.attachUnreachable()
}

// nameRules follows the links outwards from each original, and gives each copy the rule of the link that reaches it.
func (f *finder) nameRules() {
	for queue := slices.Clone(f.All); len(queue) > 0; queue = queue[1:] {
		for _, tie := range f.groups.ties[queue[0]] {
			if isOriginal := f.Of[tie.to] == tie.to; !isOriginal && f.JoinedBy[tie.to] == "" {
				f.JoinedBy[tie.to], queue = tie.rule, append(queue, tie.to)
			}
		}
	}
}

// attachUnreachable lets a commit that was force-pushed away be found as a copy. It joins nothing
// else, so the changes are those that a fresh sync would find.
func (f *finder) attachUnreachable() {
	attach := func(lost, kept history.ID, rule Rule) {
		if f.Of[lost] == 0 && f.commit(kept).Reachable {
			f.Of[lost], f.JoinedBy[lost] = f.Of[kept], rule
		}
	}
	for _, link := range f.Links {
		attach(link.Commit, link.Other, link.Rule)
		attach(link.Other, link.Commit, link.Rule)
	}
	f.Links = slices.DeleteFunc(f.Links, func(l Link) bool {
		return f.Of[l.Commit] == 0 || f.Of[l.Commit] != f.Of[l.Other]
	})
}

// changesOf returns the distinct changes of the reachable commits, earliest first, but for one.
func (f *finder) changesOf(commits []history.ID, except ID) []ID {
	var changes []ID
	for _, id := range commits {
		if change := f.Of[id]; f.commit(id).Reachable && change != 0 && change != except {
			changes = append(changes, change)
		}
	}
	slices.SortFunc(changes, f.h.Earlier)
	return slices.Compact(changes)
}
