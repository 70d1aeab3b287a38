package notes

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"rocaudit/reports/query"
)

// contributors credits a change once, however many components it is in.
func contributors(changes []*Change) []Contributor {
	changesOf := map[query.NotedPerson][]*Change{}
	for _, c := range changes {
		for _, person := range append([]query.NotedPerson{c.Author}, c.CoAuthors...) {
			changesOf[person] = append(changesOf[person], c)
		}
	}
	people := []Contributor{}
	for person, own := range changesOf {
		if keys := keysOf(counted(own)); len(keys) > 0 && !person.IsBot {
			slices.Sort(keys)
			// A hidden change counts here, or a newcomer whose first change is hidden would not seem new.
			first := slices.MinFunc(own, func(a, b *Change) int { return cmp.Compare(a.at(), b.at()) })
			count := len(slices.Compact(keys))
			people = append(people, Contributor{NotedPerson: person, Changes: count, since: first.at()})
		}
	}
	alphabet := collate.New(language.Und)
	slices.SortFunc(people, func(a, b Contributor) int {
		return cmp.Or(alphabet.CompareString(a.Name, b.Name), strings.Compare(a.Key, b.Key))
	})
	return people
}
