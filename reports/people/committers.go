package people

import (
	"cmp"
	"slices"

	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/store"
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

// loadCommitters sums up who committed the changes of these credits for their authors.
func loadCommitters(tx *store.Tx, credits []credit) ([]*committer, error) {
	committerOf := map[query.ComponentChange]tally{}
	var in query.ComponentChange
	var who tally
	err := tx.Each([]any{&in.ID, &in.Component, &who.Key, &who.Name}, func() { committerOf[in] = who },
		`SELECT change, component, person_key, name FROM derived_committers JOIN derived_people USING (person_key)`)
	counts := map[tally]map[*person]int{} // by committer, then by author
	for _, cr := range credits {
		var counted []tally // a change in several components counts once
		for _, piece := range cr.pieces {
			who, ok := committerOf[query.ComponentChange{ID: cr.change, Component: piece.component}]
			if !ok || cr.role != authorRole || slices.Contains(counted, who) {
				continue
			}
			if counts[who] == nil {
				counts[who] = map[*person]int{}
			}
			counts[who][cr.person]++
			counted = append(counted, who)
		}
	}
	committers := []*committer{}
	for who, byAuthor := range counts {
		committers = append(committers, newCommitter(who, byAuthor))
	}
	slices.SortFunc(committers, func(a, b *committer) int { return compareTallies(a.tally, b.tally) })
	return committers, err
}

func newCommitter(who tally, byAuthor map[*person]int) *committer {
	c := &committer{tally: who}
	for author, changes := range byAuthor {
		c.Changes += changes
		c.Authors = append(c.Authors, tally{author.Key, author.Name, changes})
	}
	slices.SortFunc(c.Authors, compareTallies)
	return c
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

func (c *contributors) addCommitters(doc *render.Document) {
	if len(c.Committers) == 0 {
		return
	}
	table := render.NewTable(
		render.Left("Committer"), render.Right("Changes"), render.Right("Authors"), render.Wide("For whom"))
	for _, who := range limited(c.Committers, c.options.Limit) {
		table.Add(render.Plain(who.Name), render.Count(who.Changes), render.Count(len(who.Authors)),
			fewTallies(who.Authors))
	}
	doc.Add(render.Section("Committed for others: "+countPeople(len(c.Committers))), table)
}

func fewTallies(tallies []tally) render.Text {
	var parts []string
	for _, t := range tallies {
		parts = append(parts, t.Name+" "+render.Number(t.Changes))
	}
	return render.Few(parts)
}
