package model

// PersonKind is what stands behind a name in a commit.
type PersonKind string

// The kinds. Only a Human counts among people.
const (
	Human PersonKind = "person"
	Bot   PersonKind = "bot"   // a script, or an account that names nobody
	Agent PersonKind = "agent" // a coding assistant
)
