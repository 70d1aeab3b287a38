// Package content reads a ref's files where its history cannot tell what it holds: in a squashed drop, and in a
// backport that was redone by hand. Lines are compared by their fingerprints, which are called marks.
package content

import (
	"cmp"
	"slices"
	"strings"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/parse/fingerprint"
	"rocaudit/ingest/rules/component"
	"rocaudit/ingest/rules/release/tracked"
)

const (
	day = 24 * 60 * 60
	// maxLead is how long before a change was written a branch may have it, since a rebase can renew the date.
	maxLead = 90 * day
	// maxLag is how long after a change landed a backport of it is looked for. Branches seldom live longer.
	maxLag = 365 * day
)

// noBlob is the content of a file that does not exist.
var noBlob history.OID

// Files answers questions about one project's files. It is not safe for concurrent use.
type Files struct {
	*tracked.Project
	layout  *component.Layout
	cached  *lineage
	viewsAt map[int]*view // by position
}

// New reads nothing until it is asked.
func New(project *tracked.Project, layout *component.Layout) *Files {
	return &Files{Project: project, layout: layout, viewsAt: map[int]*view{}}
}

// Judge adds the evidence of files to that of history. It sets each change's ByContent, Unsure, RedoneIn and IsDrop,
// and each drop's Base. It returns which drops' bases have each commit in their history.
//
// Only a ref with branch-only changes can hold more than its history shows, so no other is read.
func (f *Files) Judge() (beforeBase history.Ancestry) {
	branchOnly := slices.DeleteFunc(slices.Clone(f.Changes), func(c *tracked.Change) bool { return !c.IsBranchOnly() })
	if len(branchOnly) == 0 || f.Mainlines == "" || f.IsMonorepo {
		return beforeBase
	}
	drops := f.findDrops(branchOnly)
	beforeBase = f.findBases(drops)
	f.judgeDrops(drops, beforeBase, branchOnly)
	for _, c := range branchOnly {
		if refs := c.ByHistory.Without(drops); refs != "" {
			f.findBackportsIn(c, refs)
		}
	}
	f.findForwardPorts(slices.DeleteFunc(branchOnly, func(c *tracked.Change) bool { return c.IsDrop }))
	return beforeBase
}

// Forget frees what was gathered of the files. It is gathered again if it is needed.
func (f *Files) Forget() {
	f.cached = nil
	clear(f.viewsAt)
}

func (f *Files) authoredAt(c *tracked.Change) int64 {
	original := f.History.Nodes[c.ID]
	return cmp.Or(original.AuthoredAt, original.CommittedAt)
}

// lines reads a blob. A file that does not exist is readable, and has no lines.
func (f *Files) lines(blob history.OID) (lines fingerprint.Marks, readable bool) {
	if blob == noBlob {
		return nil, true
	}
	return f.Contents.Lines(blob)
}

// PathsOf returns the paths that a change edits, within the project.
func (f *Files) PathsOf(c *tracked.Change) (paths []string) {
	for _, changed := range f.History.Commit(c.Commit).Files {
		if path, inside := strings.CutPrefix(changed.Path.Name, c.Folder); inside {
			paths = append(paths, path)
		}
	}
	return paths
}

// editsOf returns what a change did to each file.
func (f *Files) editsOf(c *tracked.Change) []edit { return f.lineage().edits[c] }
