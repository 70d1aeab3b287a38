package model

import "strings"

// RepoNameOf returns the name by which a submodule's address is matched with a repository or a monorepo's project.
func RepoNameOf(address string) string {
	address = strings.TrimSuffix(strings.TrimRight(strings.TrimSuffix(address, "/.git"), "/"), ".git")
	return address[strings.LastIndexAny(address, `/:\`)+1:]
}
