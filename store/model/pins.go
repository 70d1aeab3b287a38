package model

import "strings"

// RepoNameOf returns the name by which a submodule's address is matched with a repository or a monorepo's project.
func RepoNameOf(address string) string {
	address = strings.TrimSuffix(strings.TrimRight(strings.TrimSuffix(address, "/.git"), "/"), ".git")
	return address[strings.LastIndexAny(address, `/:\`)+1:]
}

// AskedCommit is a commit that a command wants tracked in one component, as a release is.
type AskedCommit struct {
	Component    string
	Repo, Commit int64 // row ids
}
