package trial

import "rocaudit/store"

// CodeSearcher finds a text in what some commits edit.
type CodeSearcher func(tx *store.Tx, text string, commits []CommitPart) (CodeMatches, error)

// CommitPart is what a commit does to one component.
type CommitPart struct {
	Commit int64  // its row id
	Folder string // the component's, in a monorepo
}

// CodeMatches is the result of a search.
type CodeMatches struct {
	Found      map[CommitPart]CodeMatch
	Unreadable int // files whose content no repository has, or that are too large
}

// CodeMatch is where a commit has a text.
type CodeMatch struct {
	File     string
	Function string // the one that it edits, or ""
	InLines  bool   // a line that it adds or deletes has the text, and not only the function
}
