package person

import (
	"iter"
	"slices"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/parse/message"
	"rocaudit/store/model"
)

// Credit is one person's part in a change.
type Credit struct {
	Person *Person
	Role   model.Role
	Org    string // at the time; empty if unknown
}

// Credits returns the author of a change, then each co-author and reviewer that a reachable copy
// names, once. The author gets no second credit.
func (d *Directory) Credits(original history.ID, copies []history.ID) []Credit {
	first := d.history.Nodes[original]
	author := d.bySpelling[authorOf(first)]
	credits := []Credit{{author.person, model.Author, author.orgAt(first.AuthoredAt)}}
	add := func(role model.Role, named []message.Identity) {
		for _, spelling := range named {
			id := d.bySpelling[spelling]
			has := func(c Credit) bool { return c.Person == id.person && (c.Role == role || c.Role == model.Author) }
			if !slices.ContainsFunc(credits, has) {
				credits = append(credits, Credit{id.person, role, id.orgAt(first.AuthoredAt)})
			}
		}
	}
	for _, commit := range d.withTrailers(original, copies) {
		add(model.CoAuthor, d.history.Nodes[commit].Summary.CoAuthors)
		add(model.Reviewer, d.history.Nodes[commit].Summary.Reviewers)
	}
	return credits
}

// Named yields each person whom one commit credits, with their organisation at some time.
func (d *Directory) Named(commit history.ID, at int64) iter.Seq2[*Person, string] {
	c := d.history.Nodes[commit]
	return func(yield func(*Person, string) bool) {
		for _, spellings := range [][]message.Identity{{authorOf(c)}, c.Summary.CoAuthors, c.Summary.Reviewers} {
			for _, spelling := range spellings {
				if id := d.bySpelling[spelling]; !yield(id.person, id.orgAt(at)) {
					return
				}
			}
		}
	}
}

// Committer returns who put a commit into the history, or nil if that was its author, a robot, or a nameless root.
func (d *Directory) Committer(commit history.ID) *Person {
	c := d.history.Nodes[commit]
	if !hasOwnCommitter(c) {
		return nil
	}
	committer := d.bySpelling[c.Summary.Committer].person
	isNamed := func(id *identity) bool { return id.name.display != "" }
	if committer == d.Author(commit) || committer.Kind != model.Human ||
		!slices.ContainsFunc(committer.members, isNamed) {
		return nil
	}
	return committer
}

// hasOwnCommitter is false for a mirror, whose committer only ran the tool, and where GitHub or Gerrit stands in.
func hasOwnCommitter(c *history.Node) bool {
	committer := c.Summary.Committer
	return committer != c.Summary.Author && committer != message.Identity{} && !c.IsMirror() &&
		!c.IsMerge() && !c.Upstream && !isBotName(committer.Name)
}

// withTrailers returns the commits that credit somebody. The earliest comes first, since its address for them
// decides their organisation.
func (d *Directory) withTrailers(original history.ID, copies []history.ID) (commits []history.ID) {
	for _, commit := range append([]history.ID{original}, copies...) {
		if c := d.history.Nodes[commit]; c.Reachable && len(c.Summary.CoAuthors)+len(c.Summary.Reviewers) > 0 {
			commits = append(commits, commit)
		}
	}
	slices.SortFunc(commits, d.history.Earlier)
	return commits
}

// The least that makes a commit an import. Nobody writes so much in one change.
// A first commit with only a README and a licence is none.
const (
	importLines     = 10_000
	importFiles     = 100
	importNewFiles  = 50
	importRootFiles = 10
)

// IsImport reports whether a commit brings in, removes or sweeps over a whole tree. Its size then
// says nothing of what its author wrote or knows.
func IsImport(c *history.Commit) bool {
	lines, newFiles := 0, 0
	for _, file := range c.Files {
		if lines += int(file.Diff.Added) + int(file.Diff.Deleted); file.Diff.Old == (model.OID{}) {
			newFiles++
		}
	}
	return c.Oversized || lines >= importLines || len(c.Files) >= importFiles || newFiles >= importNewFiles ||
		len(c.Parents) == 0 && newFiles >= importRootFiles
}
