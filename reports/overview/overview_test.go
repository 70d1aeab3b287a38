package overview

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
)

func moment(day string) query.Moment {
	at, _ := time.Parse(time.DateOnly, day)
	return query.Moment(at.Unix())
}

// overviewOf sums up changes such as "kiln 2024-03-05 Ada", as read on the last day of 2024.
func overviewOf(period query.Period, texts ...string) *Overview {
	period.Zone = time.UTC
	o := &Overview{scope: &query.Scope{Period: period}, people: query.People{}}
	var changes []*query.Change
	seen := map[string]bool{}
	for id, text := range texts {
		words := strings.Fields(text)
		if !seen[words[0]] {
			seen[words[0]], o.scope.Components = true, append(o.scope.Components, query.Component{Name: words[0]})
		}
		o.people[words[2]] = &query.Person{Key: words[2], Name: words[2], IsBot: words[2] == "bot"}
		changes = append(changes,
			&query.Change{ID: int64(id), Component: words[0], LandedAt: moment(words[1]), PersonKey: words[2]})
	}
	newest := newestLanding(changes, moment("2024-12-31"))
	o.sumComponents(changes)
	o.sumWeeks(changes, lastWeeks(newest, period))
	o.sumContributors(changes, newest)
	return o
}

func TestTopContributorsAreCurrent(t *testing.T) {
	changes := []string{"kiln 2020-01-01 Ada", "kiln 2023-06-01 Ada", "kiln 2023-06-02 Bo", "kiln 2024-06-01 bot"}
	for _, c := range []struct {
		story, want string
		period      query.Period
	}{
		{"the data's last twelve months", "Top contributors of the data's last twelve months, since 2023-06-02: Bo 1",
			query.Period{}},
		{"a period that the reader chose", "Top contributors: Ada 2", query.Period{From: moment("2019-01-01").Time()}},
	} {
		o := overviewOf(c.period, changes...)
		if got := fmt.Sprintf("%s: %s %d", o.topTitle(), o.Top[0].Name, o.Top[0].Changes); got != c.want ||
			o.Contributors != 2 {
			t.Errorf("%s: got %q among %d people, want %q among 2", c.story, got, o.Contributors, c.want)
		}
	}
}

func TestAWrongClockDoesNotMoveTheWeeks(t *testing.T) {
	o := overviewOf(query.Period{}, "kiln 2024-03-05 Ada", "kiln 2099-01-01 Ada", "kiln 2024-03-12 Ada")
	if got := fmt.Sprint(o.Weeks[overviewWeeks-3:]); got != "[{2024-W09 0} {2024-W10 1} {2024-W11 1}]" {
		t.Errorf("the last weeks are %s", got)
	}
}

func TestManyComponentsStayReadable(t *testing.T) {
	changes := []string{}
	for i := range 45 {
		changes = append(changes, fmt.Sprintf("lib%02d %d-06-03 Ada", i, 2020+4*min(i/10, 1)))
	}
	o := overviewOf(query.Period{}, append(changes, "lib44 2024-06-04 Ada")...)
	var text strings.Builder
	if err := render.WriteText(&text, &render.Document{Blocks: o.componentBlocks()}, render.Terminal{}); err != nil {
		t.Fatal(err)
	}
	got := strings.Join(strings.Fields(text.String()), " ")
	for _, want := range []string{
		"─ lib44 2 1 ", " lib38 1 1 ", "Others lib39, lib40, lib41, lib42 and 11 more",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in:\n%s", want, &text)
		}
	}
}

func TestABotsEditComesLastInSharedWork(t *testing.T) {
	in := func(ticket, who string, at query.Moment, components ...string) work {
		return work{ticket: ticket, rows: lists.Map(components, func(name string) *query.Change {
			return &query.Change{Component: name, PersonKey: who, LandedAt: at}
		})}
	}
	shared := spanning([]work{
		in("old", "Ada", 1, "kiln", "oven"), in("bump", "bot", 9, "kiln", "oven"), in("new", "Ada", 2, "kiln", "oven"),
		in("local", "Ada", 3, "kiln", "kiln"),
	}, query.People{"Ada": {}, "bot": {IsBot: true}})
	if got := fmt.Sprint(lists.Map(shared, func(w work) string { return w.ticket })); got != "[new old bump]" {
		t.Errorf("the order is %s", got)
	}
}
