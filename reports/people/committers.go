package people

import (
	"cmp"
	"slices"

	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
)

// committer is somebody who committed the changes of others. Few ROCm commits name a reviewer, so this is the best
// sign in git of who lets work in.
type committer struct {
	tally
	Authors []tally `json:"authors"` // most changes first
}

// tally is a number of changes beside a person.
type tally struct {
	Key     string `json:"person_key"`
	Name    string `json:"name"`
	Changes int    `json:"changes"`
}

func compareTallies(a, b tally) int {
	return cmp.Or(b.Changes-a.Changes, cmp.Compare(a.Name, b.Name), cmp.Compare(a.Key, b.Key))
}

// talliesOf puts the most changes first.
func talliesOf(changes map[*query.Person]int) []tally {
	tallies := []tally{}
	for p, count := range changes {
		tallies = append(tallies, tally{p.Key, p.Name, count})
	}
	slices.SortFunc(tallies, compareTallies)
	return tallies
}

// committersOf sums up who committed the changes of these credits for their authors.
func committersOf(credits []query.Credit, people query.People) []*committer {
	changes, byAuthor := map[*query.Person]int{}, map[string]map[*query.Person]int{}
	for _, cr := range lists.Where(credits, query.Credit.IsAuthors) {
		keys := lists.Map(cr.Pieces, func(p query.Piece) string { return string(p.Committer) })
		for i, key := range keys {
			if key == "" || slices.Contains(keys[:i], key) { // a change in several components counts once
				continue
			}
			if byAuthor[key] == nil {
				byAuthor[key] = map[*query.Person]int{}
			}
			changes[people[key]]++
			byAuthor[key][cr.Person]++
		}
	}
	committers := []*committer{}
	for _, who := range talliesOf(changes) {
		committers = append(committers, &committer{who, talliesOf(byAuthor[who.Key])})
	}
	return committers
}

// committedFor returns whose changes a person committed, and who committed theirs.
func committedFor(committers []*committer, key string) (authors, theirCommitters []tally) {
	authors, theirCommitters = []tally{}, []tally{}
	for _, c := range committers {
		if c.Key == key {
			authors = c.Authors
		} else if i := slices.IndexFunc(c.Authors, func(a tally) bool { return a.Key == key }); i >= 0 {
			theirCommitters = append(theirCommitters, tally{c.Key, c.Name, c.Authors[i].Changes})
		}
	}
	slices.SortFunc(theirCommitters, compareTallies)
	return authors, theirCommitters
}

func (c *contributors) committerBlocks(limit int) []render.Block {
	table := render.NewTable(
		render.Left("Committer"), render.Right("Changes"), render.Right("Authors"), render.Wide("For whom"))
	for _, who := range c.Committers {
		table.Add(render.Plain(who.Name), render.Count(who.Changes), render.Count(len(who.Authors)),
			fewTallies(who.Authors))
	}
	return section("Committed for others: "+countPeople(len(c.Committers)), table, limit)
}

func fewTallies(tallies []tally) render.Text {
	return render.Few(lists.Map(tallies, func(t tally) string { return t.Name + " " + render.Number(t.Changes) }))
}
