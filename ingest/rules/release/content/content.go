// Package content has the last word on what a ref holds, wherever its files can tell: in a squashed drop, in a
// backport that was redone by hand, and after a revert. Lines are compared by their fingerprints, called marks.
package content

import (
	"cmp"
	"slices"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/parse/fingerprint"
	"rocaudit/ingest/rules/component"
	"rocaudit/ingest/rules/release/tracked"
	"rocaudit/store/model"
)

const (
	day = 24 * 60 * 60
	// maxLead is how long before a change was written a branch may have it, since a rebase can renew the date.
	maxLead = 90 * day
	// maxLag is how long after a change landed a backport of it is looked for. Branches seldom live longer.
	maxLag = 365 * day
)

// noBlob is the content of a file that does not exist.
var noBlob model.OID

// Files answers questions about one project's files. It is not safe for concurrent use.
type Files struct {
	*tracked.Project
	BeforeBase map[history.ID]history.Set // by commit: the drops whose base has it in its history

	drops   history.Set
	layout  *component.Layout
	cached  *editLog
	viewsAt map[int]*view // by index
}

// New reads nothing until it is asked.
func New(project *tracked.Project, layout *component.Layout) *Files {
	return &Files{Project: project, layout: layout, viewsAt: map[int]*view{}}
}

// branchOnly returns the changes by which a ref can hold more than its history shows.
func (f *Files) branchOnly() []*tracked.Change {
	return slices.DeleteFunc(slices.Clone(f.Changes), func(c *tracked.Change) bool { return !c.IsBranchOnly() })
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
func (f *Files) lines(blob model.OID) (lines fingerprint.Marks, readable bool) {
	if blob == noBlob {
		return nil, true
	}
	return f.Contents.Lines(blob)
}

// editsOf returns what a change did to each file.
func (f *Files) editsOf(c *tracked.Change) []edit { return f.log().edits[c] }
