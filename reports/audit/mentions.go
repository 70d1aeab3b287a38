package audit

import (
	"regexp"
	"slices"
	"strings"

	"rocaudit/reports/lists"
	"rocaudit/reports/query"
)

// mentions are the words of some changelog entries.
type mentions struct {
	words map[string]bool
	stems []*regexp.Regexp // of those that look like identifiers
}

var (
	word        = regexp.MustCompile(`[\pL\pN_]+`)
	compound    = regexp.MustCompile(`[a-z\d][A-Z]|[A-Za-z\d]_[A-Za-z\d]`)
	anyDataType = regexp.MustCompile(`([a-z_])X([a-z])`) // rocblas_Xgemm stands for sgemm, dgemm and the rest
)

// shortestStem keeps a library's own name, such as rocSPARSE, from standing for all that it declares.
const shortestStem = 12

func mentionsOf(entries []query.WrittenEntry) mentions {
	return mentionsIn(strings.Join(lists.Map(entries, func(e query.WrittenEntry) string { return e.Text }), " "))
}

func mentionsIn(text string) mentions {
	m := mentions{words: map[string]bool{}}
	for _, each := range word.FindAllString(text, -1) {
		if stem := strings.TrimSuffix(each, "_t"); !m.words[each] && compound.MatchString(stem) {
			if stem = squeeze(anyDataType.ReplaceAllString(stem, "$1.$2")); len(stem) >= shortestStem {
				m.stems = append(m.stems, regexp.MustCompile(stem)) // letters, digits and dots
			}
		}
		m.words[each] = true
	}
	return m
}

func squeeze(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

// has reports whether a declaration is named: as it is, by the class that it is a member of, or by the stem that it
// shares with its type or its family. So kiln_heat_level_t names KILN_HEAT_LEVEL_HIGH.
func (m mentions) has(name string) bool {
	scopes := strings.FieldsFunc(name, func(r rune) bool { return r == ':' || r == '.' })
	if len(scopes) > 1 && !strings.Contains(scopes[0], "_") && scopes[0] == strings.ToLower(scopes[0]) {
		scopes = scopes[1:] // the library's namespace
	}
	return slices.ContainsFunc(scopes, func(scope string) bool { return m.words[scope] }) ||
		slices.ContainsFunc(m.stems, func(stem *regexp.Regexp) bool { return stem.MatchString(squeeze(name)) })
}
