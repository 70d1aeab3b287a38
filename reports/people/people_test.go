package people

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/store/model"
)

const start = 20_000 * day // 2024-10-04

func cast() query.People {
	people := query.People{}
	for _, name := range []string{"Ada", "Bo", "Cy"} {
		people[name] = &query.Person{Key: name, Name: name, Kind: model.Human}
	}
	people["Tidy"] = &query.Person{Key: "Tidy", Name: "Tidy", Kind: model.Bot, IsBot: true}
	people["Codex"] = &query.Person{Key: "Codex", Name: "Codex", Kind: model.Agent, IsBot: true}
	return people
}

func TestWhoHasLeft(t *testing.T) {
	ends := map[string]query.Moment{"kiln": start + 600*day, "stale": start + 100*day}
	for _, c := range []struct {
		story, who string
		days       map[string][]query.Moment // of each change, by component
		want       query.Moment              // the day of leaving
	}{
		{"five changes, then silence", "Ada", map[string][]query.Moment{"kiln": {1, 2, 3, 4, 5}}, 185},
		{"four make no regular", "Ada", map[string][]query.Moment{"kiln": {1, 2, 3, 4}}, 0},
		{"nor five in over a year", "Ada", map[string][]query.Moment{"kiln": {1, 2, 3, 4, 400}}, 0},
		{"the data ends on the 180th day", "Ada", map[string][]query.Moment{"kiln": {99, 99, 99, 99, 420}}, 600},
		{"or a day before", "Ada", map[string][]query.Moment{"kiln": {99, 99, 99, 99, 421}}, 0},
		{"their component's data ends early", "Ada", map[string][]query.Moment{"stale": {1, 2, 3, 4, 5}}, 0},
		{"they moved on to another", "Ada", map[string][]query.Moment{"stale": {1, 2, 3, 4, 5}, "kiln": {590}}, 0},
		{"or to one whose data ends", "Ada", map[string][]query.Moment{"kiln": {1, 2, 3, 4, 5}, "stale": {99}}, 0},
		{"a wrong clock is no sign of life", "Ada", map[string][]query.Moment{"kiln": {1, 2, 3, 4, 5, 9999}}, 185},
		{"a bot never leaves", "Tidy", map[string][]query.Moment{"kiln": {1, 2, 3, 4, 5}}, 0},
	} {
		var changes []*query.Change
		for component, days := range c.days {
			for _, d := range days {
				changes = append(changes, &query.Change{
					ID: int64(len(changes)), Component: component, PersonKey: c.who, LandedAt: start + d*day,
				})
			}
		}
		var got query.Moment
		p := careersOf(changes, cast(), ends)[c.who]
		if p != nil && p.LeftOn != 0 {
			got = (p.LeftOn - start) / day
		}
		if got != c.want {
			t.Errorf("%s: left on day %d, want %d", c.story, got, c.want)
		}
	}
}

func TestFoldersAtRisk(t *testing.T) {
	people := cast()
	careers := map[string]*career{
		"Ada": {Person: people["Ada"], LeftOn: start}, "Bo": {Person: people["Bo"], isActive: true},
		"Cy": {Person: people["Cy"]}, // came by once
	}
	times := func(n int, edit string) []string { return slices.Repeat([]string{edit}, n) }
	for _, c := range []struct {
		story, want string
		edits       []string // "who path", then an old path, "deletes" or "bulk"
	}{
		{"the topmost folder stands for those in it", "src 5/7 Bo",
			append(times(5, "Ada src/heat/a.c"), "Bo src/b.c", "Cy src/b.c")},
		{"one within a folder that is well known", "src/heat 5/5 nobody",
			append(times(5, "Ada src/heat/a.c"), times(5, "Bo src/b.c")...)},
		{"a file takes its history along", "new 5/6 Bo", append(times(5, "Ada old/a.c"), "Bo new/a.c old/a.c")},
		{"what is deleted is at no risk", "", append(times(5, "Ada old/a.c"), "Bo old/a.c deletes")},
		{"reformatting teaches nothing", "src 5/5 nobody", append(times(5, "Ada src/a.c"), "Bo src/a.c bulk")},
		{"a few changes are no loss", "", times(4, "Ada src/a.c")},
	} {
		files := tree{}
		for i, text := range c.edits {
			words := append(strings.Fields(text), "")
			e := query.FileEdit{Change: int64(i), At: start, Path: words[1], OldPath: words[1]}
			if e.Deletes, e.IsBulk = words[2] == "deletes", words[2] == "bulk"; strings.Contains(words[2], "/") {
				e.OldPath = words[2]
			}
			files.apply(e, careers[words[0]])
		}
		got := ""
		for _, f := range files.foldersAtRisk() {
			best := "nobody"
			if f.KnowsBest != nil {
				best = f.KnowsBest.Name
			}
			got += fmt.Sprintf("%s %d/%d %s", f.Folder, f.ByLeavers, f.Changes, best)
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.story, got, c.want)
		}
	}
}

// creditsOf reads changes such as "kiln 31 Ada Codex": a component, a day, the author and any co-authors.
func creditsOf(people query.People, changes ...string) (credits []query.Credit) {
	for id, text := range changes {
		var piece query.Piece
		_, _ = fmt.Sscan(text, &piece.Component, (*int64)(&piece.At)) // the rest is names
		piece.At = start + piece.At*day
		role := model.Author
		for _, name := range strings.Fields(text)[2:] {
			credits = append(credits, query.Credit{
				Change: int64(id), Person: people[name], Role: role, Pieces: []query.Piece{piece},
			})
			role = model.CoAuthor
		}
	}
	return credits
}

func TestAnAgentCountsAsAuthorOrCoAuthor(t *testing.T) {
	credits := creditsOf(cast(), "kiln 0 Ada", "kiln 31 Ada Codex", "oven 32 Codex Bo", "oven 62 Bo Tidy")
	got := fmt.Sprint(assistanceOf(credits, credits, time.UTC))
	if want := "{2 4 [{Codex Codex 2}] [{kiln 2 1} {oven 2 1}] [{2024-11 2 2} {2024-12 1 0}]}"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestWhoCommittedForWhom(t *testing.T) {
	people := cast()
	credits := creditsOf(people, "kiln 0 Bo Cy", "kiln 0 Bo", "kiln 0 Cy", "kiln 0 Ada", "kiln 0 Cy")
	for i, committer := range []model.Optional{"Ada", "Ada", "Ada", "Ada", "Bo", ""} {
		credits[i].Pieces[0].Committer = committer
	}
	credits[2].Pieces = append(credits[2].Pieces, query.Piece{Component: "oven", Committer: "Ada"})
	authors, committers := committedFor(committersOf(credits, people), "Ada")
	if got, want := fmt.Sprint(authors, committers), "[{Bo Bo 2} {Cy Cy 1}] [{Bo Bo 1}]"; got != want {
		t.Errorf("Ada committed for, and was committed by: %s, want %s", got, want)
	}
}

func TestABriefReportFitsTwoScreens(t *testing.T) {
	people, changes := query.People{}, []string{}
	for i := range 200 {
		name := fmt.Sprint("P", i)
		people[name] = &query.Person{Key: name, Name: name}
		changes = append(changes, fmt.Sprintf("c%d 0 %s", i%40, name))
	}
	c := &contributors{
		options: ContributorsOptions{Sort: "changes", Brief: true}, everybody: people,
		scope: &query.Scope{Period: query.Period{Zone: time.UTC}},
	}
	for i := range 40 {
		c.scope.Components = append(c.scope.Components, query.Component{Name: fmt.Sprint("c", i)})
	}
	c.sum(creditsOf(people, changes...))
	for _, p := range c.People {
		c.New, c.Left = append(c.New, p), append(c.Left, &career{Person: &p.Person})
		c.AtRisk = append(c.AtRisk, &riskyFolder{Folder: p.Name, Changes: 1})
	}
	for _, c.options.By = range []string{"", "component"} {
		c.Components = c.byComponent(creditsOf(people, changes...))
		var text strings.Builder
		doc := c.document()
		err := render.WriteText(&text, &doc, render.Terminal{})
		if err != nil || strings.Count(text.String(), "\n") > 80 {
			t.Errorf("%v:\n%s", err, &text)
		}
	}
}
