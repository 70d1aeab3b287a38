package model

import (
	"slices"
	"strings"
)

// formerOwners are the organisations that were merged into ROCm.
var formerOwners = []string{
	"radeonopencompute", "rocm-developer-tools", "rocmsoftwareplatform", "gpuopen-professionalcompute-tools",
}

// IssueRepo returns one owner/name for all those under which GitHub shows the same issues.
func IssueRepo(repo string) string {
	if owner, name, _ := strings.Cut(repo, "/"); slices.Contains(formerOwners, strings.ToLower(owner)) {
		repo = "ROCm/" + name
	}
	if strings.EqualFold(repo, "ROCm/legacy-rocm-build") { // renamed after nearly all of its issues were quoted
		return "ROCm/ROCm"
	}
	return repo
}
