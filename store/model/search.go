package model

// ClueKind is how a clue is looked for in code.
type ClueKind string

// The kinds of clues.
const (
	NameClue    ClueKind = "name"    // of a function, a type or a variable, perhaps with its owners: amd::Device::init
	MessageClue ClueKind = "message" // a line as it was printed, with values where the source has %d or {}
	TextClue    ClueKind = "text"    // a part of a line, letter for letter
	FileClue    ClueKind = "file"    // a path, as the machine that failed had it
)

// Clue is something in an error's text that the code may have too.
type Clue struct {
	Kind    ClueKind `json:"kind"`
	Text    string   `json:"text"`
	File    string   `json:"-"` // of a name: the file that its frame gives
	Line    int      `json:"-"` // in a file, from 1; or 0
	Frame   int      `json:"-"` // its place in a backtrace, from 1 for the innermost; or 0
	IsAside bool     `json:"-"` // from a line that tells of no failure, in a text where others do
}

// MatchKind is how an edit has to do with a clue.
type MatchKind string

// The kinds of matches, from the closest.
const (
	Defines  MatchKind = "definition" // it edits the line that declares the name, or that prints the message
	Inside   MatchKind = "inside"     // it edits the function, the type or the #if of that name
	Uses     MatchKind = "use"        // a line that it adds or deletes has the clue
	Beside   MatchKind = "beside"     // it edits a function or a type that has the clue, or the #if around it
	InFile   MatchKind = "file"       // it edits the file
	MovesPin MatchKind = "pin"        // it moves the submodule that has the file
)

// CodeMatch is the closest that a commit comes to a clue in one file.
type CodeMatch struct {
	Clue     int // its index
	Kind     MatchKind
	File     string // within the component
	Class    PathClass
	Scope    string // the function, the type or the #if of the edit, or ""
	Line     int    // the edited one, from 1; in the old file if it was deleted
	Edit     string // that line, after "+" or "-"
	Distance int    // in lines, from the clue
}

// CommitPart is what a commit does to one component.
type CommitPart struct {
	Commit int64  // its row id
	Folder string // the component's, in a monorepo
}

// CodeMatches is the result of a search.
type CodeMatches struct {
	Found      map[CommitPart][]CodeMatch // by path
	Unreadable int                        // files whose content no repository has, or that are too large
}

// CodeSearcher finds clues in what some commits edit.
type CodeSearcher func([]Clue, []CommitPart) (CodeMatches, error)
