package people

import (
	"maps"
	"slices"
	"time"

	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/store/model"
)

// shownMonths show a trend, and fit a line.
const shownMonths = 6

// assistance is how much of the work credits a coding agent, as its author or a co-author.
type assistance struct {
	Assisted    int     `json:"assisted"`
	Among       int     `json:"assisted_among"` // the changes, with those of bots and agents
	Agents      []tally `json:"agents"`
	ByComponent []share `json:"assisted_by_component"`
	ByMonth     []share `json:"assisted_by_month"` // from the first with any
}

// share is the changes of a component or a month, and how many of them credit an agent.
type share struct {
	Name     string `json:"name"`
	Changes  int    `json:"changes"`
	Assisted int    `json:"assisted"`
}

// assistanceOf counts the changes that some credits give as written. It finds their agents among all credits.
func assistanceOf(chosen, all []query.Credit, zone *time.Location) (a assistance) {
	agentsOf, changesBy := map[int64][]*query.Person{}, map[*query.Person]int{}
	for _, cr := range all {
		if cr.Person.Kind == model.Agent && cr.Role != model.Reviewer {
			agentsOf[cr.Change] = append(agentsOf[cr.Change], cr.Person)
		}
	}
	components, months := map[string]share{}, map[string]share{}
	for _, cr := range lists.Where(chosen, query.Credit.IsAuthors) {
		assisted := min(len(agentsOf[cr.Change]), 1)
		count := func(shares map[string]share, name string) {
			shares[name] = share{name, shares[name].Changes + 1, shares[name].Assisted + assisted}
		}
		a.Among, a.Assisted = a.Among+1, a.Assisted+assisted
		for _, agent := range agentsOf[cr.Change] {
			changesBy[agent]++
		}
		for _, piece := range cr.Pieces {
			count(components, piece.Component)
		}
		if cr.At() != 0 {
			count(months, cr.At().In(zone).Format("2006-01"))
		}
	}
	a.Agents, a.ByComponent, a.ByMonth = talliesOf(changesBy), []share{}, []share{}
	for _, name := range slices.Sorted(maps.Keys(components)) {
		a.ByComponent = append(a.ByComponent, components[name])
	}
	for _, name := range slices.Sorted(maps.Keys(months)) {
		if months[name].Assisted > 0 || len(a.ByMonth) > 0 {
			a.ByMonth = append(a.ByMonth, months[name])
		}
	}
	return a
}

func (a assistance) addAgentsTo(facts *render.Facts, everyMonth bool) {
	if a.Assisted == 0 {
		return
	}
	facts.Add("With an agent", render.Count(a.Assisted),
		render.Plainf(" of all %s (%s): ", render.Number(a.Among), percent(a.Assisted, a.Among)), fewTallies(a.Agents))
	months := a.ByMonth
	if !everyMonth {
		months = months[max(0, len(months)-shownMonths):]
	}
	if len(months) > 1 {
		facts.Add("", render.Join(", ", lists.Map(months, func(m share) render.Text {
			return render.Line(render.Dim(m.Name+" "), render.Plain(percent(m.Assisted, m.Changes)))
		})...))
	}
}

func (a assistance) in(component string) render.Text {
	i := slices.IndexFunc(a.ByComponent, func(s share) bool { return s.Name == component })
	if i < 0 || a.ByComponent[i].Assisted == 0 {
		return nil
	}
	return render.Plain(percent(a.ByComponent[i].Assisted, a.ByComponent[i].Changes))
}
