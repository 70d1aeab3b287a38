package ingest

import (
	"regexp"
	"slices"
	"strings"

	"rocaudit/ingest/source/git"
	"rocaudit/store"
	"rocaudit/store/model"
)

// ignoredRev is a line as git blame reads it: a whole SHA, and perhaps a comment.
var ignoredRev = regexp.MustCompile(`(?m)^[ \t]*([0-9a-f]{40})\b`)

// saveIgnoredRevs stores the commits that blame is to pass over, as the repository and its projects list them.
func saveIgnoredRevs(tx *store.Tx, reader *git.Reader, repo int64, tree model.OID) error {
	folders := []string{""}
	top, _ := reader.Entries(tree) // readText names a tree that is missing
	if i := slices.IndexFunc(top, func(e git.Entry) bool { return e.IsTree && e.Name == "projects" }); i >= 0 {
		folders = append(folders, "projects/")
		projects, _ := reader.Entries(top[i].ID)
		for _, project := range projects {
			folders = append(folders, "projects/"+project.Name+"/")
		}
	}
	shas, lacks := []string{}, []byte(nil)
	for _, folder := range folders {
		text, missing := readText(reader, tree, folder+".git-blame-ignore-revs")
		for _, line := range ignoredRev.FindAllStringSubmatch(strings.ToLower(text), -1) {
			shas = append(shas, line[1])
		}
		if missing != nil {
			lacks = missing
		}
	}
	return tx.Exec(`UPDATE fact_repos SET ignored_revs = ?, ignored_revs_lacks = ? WHERE id = ?`,
		store.JSONList(shas), lacks, repo)
}
