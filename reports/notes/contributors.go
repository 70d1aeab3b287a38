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
	people := []Contributor{}
	index, credited := map[string]int{}, map[[2]string]bool{}
	for _, c := range counted(changes) {
		for _, person := range append([]query.NotedPerson{c.Author}, c.CoAuthors...) {
			if person.IsBot {
				continue
			}
			i, known := index[person.Key]
			if !known {
				i, index[person.Key] = len(people), len(people)
				people = append(people, Contributor{NotedPerson: person, Since: c.at()})
			}
			if credit := [2]string{c.Key, person.Key}; !credited[credit] {
				credited[credit] = true
				people[i].Changes++
			}
		}
	}
	for _, c := range changes { // hidden ones too, or a newcomer whose first change is hidden would not seem new
		for _, person := range append([]query.NotedPerson{c.Author}, c.CoAuthors...) {
			if i, known := index[person.Key]; known && c.at().Before(people[i].Since) {
				people[i].Since = c.at()
			}
		}
	}
	alphabet := collate.New(language.Und)
	slices.SortFunc(people, func(a, b Contributor) int {
		return cmp.Or(alphabet.CompareString(a.Name, b.Name), strings.Compare(a.Key, b.Key))
	})
	return people
}
