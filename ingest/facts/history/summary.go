package history

import (
	"slices"
	"strings"

	"rocaudit/ingest/parallel"
	"rocaudit/ingest/parse/message"
)

// Summary is the little of a commit's message and files that stays in memory, for the rules that see all commits
// in every sync.
type Summary struct {
	Origin message.Origin

	Author, Committer    message.Identity
	CoAuthors, Reviewers []message.Identity
	PerforceUser         string
	NamesVersion         bool // its title has the word and a number

	// Folders are those of its files, and LeftFolders those that it moves files from, each cut at FolderDepth.
	Folders, LeftFolders []string

	Uncounted Uncounted
}

// FolderDepth is enough for "projects/clr/".
const FolderDepth = 2

// Uncounted is the reasons why some of a commit's lines are unknown, as bits.
type Uncounted uint8

// The reasons.
const (
	MissingFile Uncounted = 1 << iota
	OversizedFile
	TooManyFiles
)

// noSummary is that of an upstream's commit.
var noSummary Summary

// Summarize parses the message of each commit that has no summary yet, and gives it one.
func (h *History) Summarize() {
	var diffed []ID
	for _, n := range h.Nodes {
		if n.Summary == nil && n.Undiffed {
			n.Summary = &noSummary
		} else if n.Summary == nil {
			diffed = append(diffed, n.ID)
		}
	}
	h.Load(diffed)
	parallel.Chunks(diffed, loadedTogether, func(ids []ID) {
		for _, id := range ids {
			c := h.Commit(id)
			c.Message = h.parser.Parse(c.Text)
			c.Summary = summaryOf(c)
		}
	})
}

func summaryOf(c *Commit) *Summary {
	m := &c.Message
	o := &Summary{
		Origin: m.Origin, Author: c.Author, Committer: c.Committer, CoAuthors: m.CoAuthors, Reviewers: m.Reviewers,
		PerforceUser: m.PerforceUser,
		NamesVersion: strings.Contains(m.Key, "version") && strings.ContainsAny(m.Key, "0123456789"),
	}
	if c.Oversized {
		o.Uncounted |= TooManyFiles
	}
	for _, file := range c.Files {
		o.Folders = appendFolder(o.Folders, file.Path.Name)
		if file.OldPath != nil {
			o.LeftFolders = appendFolder(o.LeftFolders, file.OldPath.Name)
		}
		switch file.Diff.Kind {
		case Missing:
			o.Uncounted |= MissingFile
		case Oversized:
			o.Uncounted |= OversizedFile
		}
	}
	return o
}

// appendFolder leaves out the top level, and a folder that was among the last few.
func appendFolder(folders []string, path string) []string {
	end := 0
	for range FolderDepth {
		end += strings.IndexByte(path[end:], '/') + 1
	}
	const lastFew = 4 // files are sorted, so a folder seldom comes again
	if end == 0 || slices.Contains(folders[max(0, len(folders)-lastFew):], path[:end]) {
		return folders
	}
	return append(folders, path[:end])
}
