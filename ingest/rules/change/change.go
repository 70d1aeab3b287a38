// Package change folds commits into changes, and finds which changes contain, revert and re-land which.
//
// Each kind of evidence that two commits are one change is a copyRule in a file of its own, and a line in copyRules.
// What the rules ask of two commits, such as sameTitle and near, is in compare.go.
package change

import (
	"fmt"
	"slices"

	"rocaudit/ingest/facts/history"
	"rocaudit/store/model"
)

// ID numbers a change by its original commit.
type ID = history.ID

// Input is what the rules read.
type Input struct {
	History   *history.History // with its reach marked
	Contents  history.Contents
	Overrides []Override
	// IsDelivered reports whether a mainline, a release or a release branch has a commit.
	IsDelivered func(history.ID) bool
}

// copyRule finds the commits that are one change by one kind of evidence.
type copyRule interface {
	// keys returns all by which join can pair a commit with another.
	keys(h *history.History, c *history.Commit) Keys
	// join hands each pair to folder.link.
	join(f *folder)
}

// copyRules come strongest first. Only the configuration goes before them.
var copyRules = []copyRule{mirrorMarkers{}, changeIDs{}, pickLines{}, equalPatches{}, nearPatches{}}

// Link is a piece of evidence that two commits are one change.
type Link struct {
	Commit, Other history.ID
	Rule          model.CopyRule
	Detail        string
}

// Folding is some commits, grouped into changes.
type Folding struct {
	Found    []ID
	ChangeOf map[history.ID]ID             // none for a merge, an upstream's commit, or a lost one that is no copy
	JoinedBy map[history.ID]model.CopyRule // none for an original
	Edits    map[ID]*Override              // from the configuration
	Links    []Link
	Absent   []history.ID // mirrors of a commit that no repository has
	Warnings []Warning
}

// Warning is about the commits that share a key with one, or with 0 about the configuration.
type Warning struct {
	Commit history.ID
	Text   string
}

type folder struct {
	Folding
	*comparer
	commits    []history.ID // those that take part, the most original first
	byChangeID buckets[string]
	groups     groups
	linked     map[Link]bool // without details
}

// Fold groups some commits. With each of them must come all that share one of its JoinKeys, and all that the
// configuration names.
func Fold(in Input, commits []history.ID) Folding {
	f := &folder{
		Folding:  Folding{ChangeOf: make(map[history.ID]ID, len(commits)), JoinedBy: map[history.ID]model.CopyRule{}},
		comparer: newComparer(in), groups: groups{ties: map[history.ID][]tie{}}, linked: map[Link]bool{},
	}
	f.commits = slices.DeleteFunc(slices.Clone(commits), func(id history.ID) bool { return !takesPart(f.h.Nodes[id]) })
	slices.SortFunc(f.commits, moreOriginal(f.h))
	if f.indexChangeIDs(); f.unmaskSquashes() {
		f.indexChangeIDs() // their Change-Ids are their own no more
	}
	f.joinConfigured()
	for _, rule := range copyRules {
		rule.join(f)
	}
	f.nameChanges()
	f.findEdits()
	return f.Folding
}

// takesPart is false for a merge and for an upstream's commit, which are in no change.
func takesPart(n *history.Node) bool { return !n.IsMerge() && !n.Upstream }

func (f *folder) warn(about history.ID, format string, args ...any) {
	if warning := (Warning{about, fmt.Sprintf(format, args...)}); !slices.Contains(f.Warnings, warning) {
		f.Warnings = append(f.Warnings, warning)
	}
}

// Changes is all of the history's commits, grouped.
type Changes struct {
	Relations
	Of     []ID           // by commit, or 0
	Copies [][]history.ID // by change: the reachable ones, the original first
}

// NewChanges lists the copies of each change, and has no relations yet.
func NewChanges(h *history.History, of []ID) *Changes {
	c := &Changes{Of: of, Copies: make([][]history.ID, len(of))}
	for id, change := range of {
		if change != 0 && h.Nodes[id].Reachable {
			c.Copies[change] = append(c.Copies[change], history.ID(id))
		}
	}
	order := moreOriginal(h)
	for _, copies := range c.Copies {
		slices.SortFunc(copies, order)
	}
	return c
}
