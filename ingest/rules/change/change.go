// Package change folds commits into changes, and finds which changes contain, revert and re-land which.
//
// Each kind of evidence that two commits are one change has a Rule, and a file with a join method:
// config.go, mirror.go, changeid.go, cherrypick.go and patch.go. A new kind is one more of each: its
// method finds pairs of commits and hands them to link, and Find calls it in the order of strength.
// What the rules ask of two commits, such as sameTitle and near, is in compare.go. Whatever it finds
// its pairs by must be among joinKeys too, or a later sync would not look at the older of the two.
package change

import (
	"fmt"
	"slices"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/parse/fingerprint"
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
	Relations
	Of     []ID             // by commit; 0 for a merge, an upstream's commit, or an unreachable one that is no copy
	Copies [][]history.ID   // by change: the reachable ones, the original first
	Edits  map[ID]*Override // from the configuration

	// Refolded are the commits that this run has folded, parents first. The fields below are of those alone.
	Refolded []history.ID
	JoinedBy map[history.ID]Rule // none for an original
	Links    []Link
	Absent   []history.ID // mirrors of a commit that no repository has
	Keys     []CommitKey
	Warnings []Warning
}

// Relations are the ties between changes.
type Relations struct {
	Contains map[ID][]ID // by squash; each list has the earliest first
	Reverts  []Revert    // the earliest first
	Relands  map[ID][]ID // what each re-land brings back, likewise
}

// Warning is about the commits that share a key with one, or with 0 about the configuration.
type Warning struct {
	Commit history.ID
	Text   string
}

// Earlier is what the last run found, and what has happened since.
type Earlier struct {
	Relations
	Of    []ID
	Keys  StoredKeys
	Dirty []history.ID // the commits that are new, or stand otherwise than they did
}

type finder struct {
	*Changes
	h        *history.History
	contents history.Contents
	stored   StoredKeys // nil if all commits are folded

	isRefolded []bool       // by commit
	commits    []history.ID // the refolded that take part, the most original first
	index      index
	groups     groups
	linked     map[Link]bool // without details
	asker      ID            // the change whose relations are being found

	recentLines map[*history.Commit]fingerprint.Marks // one commit is often compared with many
}

// Find applies the rules to a history whose reach is marked. It builds on an earlier run, or with nil on nothing.
func Find(h *history.History, contents history.Contents, overrides []Override, earlier *Earlier) *Changes {
	if earlier == nil {
		earlier = &Earlier{Dirty: h.IDs()}
	}
	f := newFinder(h, contents, earlier)
	f.findScope(earlier.Dirty, overrides)
	f.indexScope()

	f.joinConfigured(overrides)
	f.joinMirrors()
	f.joinChangeIDs()
	f.joinCherryPicks()
	f.joinEqualPatches()
	f.joinNearPatches()
	changes := f.nameChanges()
	f.findEdits(overrides)

	f.findSquashes(changes, earlier.Contains)
	f.findReverts(changes, earlier.Reverts)
	f.findRelands(earlier.Relations)
	return f.Changes
}

func newFinder(h *history.History, contents history.Contents, earlier *Earlier) *finder {
	f := &finder{
		Changes: &Changes{Of: make([]ID, len(h.Nodes)), JoinedBy: map[history.ID]Rule{}},
		h:       h, contents: contents, stored: earlier.Keys,
		isRefolded: make([]bool, len(h.Nodes)), groups: newGroups(len(h.Nodes)),
		linked: map[Link]bool{}, recentLines: map[*history.Commit]fingerprint.Marks{},
	}
	copy(f.Of, earlier.Of)
	return f
}

// indexScope takes the keys first, since they are of the messages as they were parsed.
func (f *finder) indexScope() {
	for _, id := range f.Refolded {
		for _, key := range f.ownKeys(id) {
			f.Keys = append(f.Keys, CommitKey{key, id})
		}
		if f.takesPart(id) {
			f.commits = append(f.commits, id)
		}
	}
	slices.SortFunc(f.commits, f.moreOriginal)
	f.index = newIndex(f.h, f.commits)
	if f.unmaskSquashes() {
		f.index.byChangeID = byChangeID(f.h, f.commits) // their Change-Ids are their own no more
	}
}

func (f *finder) commit(id history.ID) *history.Commit { return f.h.Commit(id) }

func (f *finder) isReachable(id history.ID) bool { return f.h.Nodes[id].Reachable }

func (f *finder) warn(about history.ID, format string, args ...any) {
	if warning := (Warning{about, fmt.Sprintf(format, args...)}); !slices.Contains(f.Warnings, warning) {
		f.Warnings = append(f.Warnings, warning)
	}
}
