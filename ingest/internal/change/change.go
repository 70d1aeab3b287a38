// Package change folds commits into changes, and finds which changes contain, revert and re-land which.
package change

import (
	"cmp"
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

// Override is what the configuration says of one change, which any copy's SHA or a Change-Id names.
type Override struct {
	ID        string   `toml:"id"`
	SameAs    []string `toml:"same_as"`
	ApartFrom []string `toml:"apart_from"`
	Title     string   `toml:"title"`
	Category  string   `toml:"category"`
	Hide      bool     `toml:"hide"`
}

// Changes is the history's commits, grouped.
type Changes struct {
	All      []ID           // earliest first
	Of       []ID           // by commit; 0 for a merge, or an unreachable commit that is no copy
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

// maxBucket is the most commits that may share a Change-Id, a patch or a title and date. More than
// that is a tool's artefact, and comparing them would take quadratic time.
const maxBucket = 200

type finder struct {
	*Changes
	h        *history.History
	contents history.Contents
	commits  []history.ID // no merges: reachable first, then originals before mirrors, then earliest first
	index    index
	groups   groups
	linked   map[Link]bool // without details

	recentLines map[*history.Commit]fingerprint.Marks // one commit is often compared with many
}

func (f *finder) warn(format string, args ...any) {
	f.Warnings = append(f.Warnings, fmt.Sprintf(format, args...))
}

// Find applies the rules. The commits' messages are parsed and their reach is marked.
func Find(h *history.History, contents history.Contents, overrides []Override) *Changes {
	f := &finder{Changes: &Changes{}, h: h, contents: contents, groups: newGroups(len(h.Commits)), linked: map[Link]bool{}}
	f.recentLines = map[*history.Commit]fingerprint.Marks{}
	for id := 1; id < len(h.Commits); id++ {
		if !h.Commits[id].IsMerge() {
			f.commits = append(f.commits, history.ID(id))
		}
	}
	slices.SortFunc(f.commits, f.moreOriginal)
	if f.index = newIndex(h, f.commits); f.unmaskSquashes() {
		f.index = newIndex(h, f.commits)
	}

	f.joinConfigured(overrides)
	f.joinMirrors()
	f.joinChangeIDs()
	f.joinCherryPicks()
	f.joinEqualPatches()
	f.joinNearPatches()
	f.settle()

	titles := f.titles()
	f.findSquashes(titles)
	f.findReverts(titles)
	f.findRelands(titles)
	f.findEdits(overrides)
	return f.Changes
}

func (f *finder) moreOriginal(a, b history.ID) int {
	rank := func(c *history.Commit) (rank int) {
		if !c.Reachable {
			rank += 2
		}
		if c.Message.Origin.SHA != "" {
			rank++
		}
		return rank
	}
	if order := cmp.Compare(rank(&f.h.Commits[a]), rank(&f.h.Commits[b])); order != 0 {
		return order
	}
	return f.h.Earlier(a, b)
}

// settle names each group by its original, and gives each other copy the rule that tied it on.
func (f *finder) settle() {
	n := len(f.h.Commits)
	f.Of, f.Copies, f.JoinedBy = make([]ID, n), make([][]history.ID, n), make([]Rule, n)
	originals := make([]ID, n) // by group
	for _, id := range f.commits {
		if !f.h.Commits[id].Reachable {
			continue
		}
		group := f.groups.find(id)
		if originals[group] == 0 {
			originals[group], f.All = id, append(f.All, id)
		}
		f.Of[id] = originals[group]
		f.Copies[f.Of[id]] = append(f.Copies[f.Of[id]], id)
	}
	slices.SortFunc(f.All, f.h.Earlier)
	for queue := slices.Clone(f.All); len(queue) > 0; queue = queue[1:] {
		for _, tie := range f.groups.ties[queue[0]] {
			if f.JoinedBy[tie.to] == "" && f.Of[tie.to] != tie.to {
				f.JoinedBy[tie.to], queue = tie.rule, append(queue, tie.to)
			}
		}
	}
	f.attachUnreachable()
}

// attachUnreachable lets a commit that was force-pushed away be found as a copy. It joins nothing
// else, so the changes are those that a fresh sync would find.
func (f *finder) attachUnreachable() {
	for _, link := range f.Links {
		for _, ends := range [][2]history.ID{{link.Commit, link.Other}, {link.Other, link.Commit}} {
			if lost, kept := ends[0], ends[1]; f.Of[lost] == 0 && f.h.Commits[kept].Reachable {
				f.Of[lost], f.JoinedBy[lost] = f.Of[kept], link.Rule
			}
		}
	}
	f.Links = slices.DeleteFunc(f.Links, func(l Link) bool { return f.Of[l.Commit] != f.Of[l.Other] || f.Of[l.Commit] == 0 })
}

// GerritID returns the first Change-Id that one of a change's copies calls its own, or "".
func (c *Changes) GerritID(h *history.History, change ID) string {
	for _, id := range c.Copies[change] {
		if own := OwnID(&h.Commits[id]); own != "" {
			return own
		}
	}
	return ""
}

// OwnID returns a commit's Change-Id, or "". Those in a squash belong to what it swallowed.
func OwnID(c *history.Commit) string {
	if ids := c.Message.ChangeIDs; len(ids) > 0 {
		return ids[len(ids)-1]
	}
	return ""
}
