package people

import (
	"fmt"
	"strings"

	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/store"
)

// Mailmap returns a file in git's format that gives every identity its person's name and address.
// With Suggest, it has the lines that would join the doubtful pairs instead, commented out.
func Mailmap(tx *store.Tx, options Options) (string, error) {
	var r roster
	if err := r.load(tx, options.Match); err != nil {
		return "", err
	}
	var file strings.Builder
	if !options.Suggest {
		for _, p := range r.people {
			writeMailmap(&file, "", p.Person, p.Identities)
		}
		return file.String(), nil
	}
	file.WriteString("# These people may be one. Take the # off the lines that are right.\n")
	for _, s := range r.suggestions {
		fmt.Fprintf(&file, "\n# %s\n", render.Clean(s.Reason))
		writeMailmap(&file, "# ", s.Person.Person, s.Other.Identities)
	}
	return file.String(), nil
}

// writeMailmap uses the longest of git's forms, which cannot catch somebody else at a shared address.
func writeMailmap(file *strings.Builder, prefix string, p *query.Person, identities []query.Identity) {
	proper := query.Identity{Name: p.Name, Email: p.Email}
	if p.Name == string(p.Email) { // has no name but a placeholder
		proper.Name = ""
	}
	for _, id := range identities {
		differs := id.Email != proper.Email || id.Name != proper.Name && proper.Name != ""
		if differs && proper.Email != "" && fitsMailmap(proper) && fitsMailmap(id) {
			fmt.Fprintf(file, "%s%s %s\n", prefix, proper, id)
		}
	}
}

// fitsMailmap is false where git would read the line otherwise, or a terminal would act on it.
// The format has no escapes.
func fitsMailmap(id query.Identity) bool {
	text := id.Name + string(id.Email)
	return !strings.ContainsAny(text, "<>") && text != "" && render.Clean(text) == text
}
