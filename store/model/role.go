package model

// Role is the part that somebody had in a change.
type Role string

// The roles.
const (
	Author   Role = "author"
	CoAuthor Role = "co-author"
	Reviewer Role = "reviewer"
)
