package api

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/store"
)

// History is what became of one name in one component.
type History struct {
	Component  string         `json:"component"`
	Kind       Kind           `json:"kind"`
	Name       string         `json:"name"`
	File       string         `json:"file"`
	Definition query.Optional `json:"definition"` // the newest
	Releases   []string       `json:"releases"`   // those that have it
	OnMainline bool           `json:"on_mainline"`
	Events     []Event        `json:"events"`

	refs    []query.TrackedRef // the component's, by position
	forms   map[int]form       // by position
	unknown map[int]bool
}

// Event is a release, or the mainline, in which a name was added, changed or removed since the release before.
type Event struct {
	In        string `json:"in"`
	OrEarlier bool   `json:"or_earlier"` // it is the oldest release that is known
	*Difference
}

var identifier = regexp.MustCompile(`^[A-Za-z_]\w*(?:::\w+)*$`)

// LookUp returns the history of each function, type, enumerator, constant or exported symbol of a name.
// The name may be as it is pasted from code, and may lack its C++ namespaces. No components means all.
func LookUp(tx *store.Tx, name string, components []string, refs []query.TrackedRef) ([]*History, error) {
	name = strings.TrimPrefix(strings.Trim(name, " \t\r\n`'\"(),.;"), "struct ")
	if !identifier.MatchString(name) {
		return nil, nil
	}
	type run struct {
		form
		component   string
		first, last int
	}
	runs, err := store.Select(tx, func(r *run) []any { return append(r.fields(), &r.component, &r.first, &r.last) }, `
		WITH named AS MATERIALIZED (
			SELECT * FROM fact_declarations
			WHERE name_id IN (SELECT id FROM fact_api_words WHERE word = ?1 OR word GLOB '*::' || ?1)
			AND kind NOT IN ('header', 'licence'))
		SELECT `+formColumns("d")+`, f.component, f.first_position, f.last_position
		FROM derived_api_forms f JOIN named d ON d.id = f.form
		WHERE EXISTS (SELECT 1 FROM named) ORDER BY f.component, d.name, d.kind`, name)
	var all []*History
	for _, r := range runs {
		if len(components) > 0 && !slices.Contains(components, r.component) {
			continue
		}
		i := slices.IndexFunc(all, func(h *History) bool {
			return h.Component == r.component && key{h.Kind, h.Name} == r.key()
		})
		if i < 0 {
			i, all = len(all), append(all, newHistory(r.component, r.key(), refs))
		}
		for position := r.first; position <= r.last; position++ {
			all[i].forms[position] = r.form
		}
	}
	slices.SortStableFunc(all, func(a, b *History) int {
		return slices.Index(kinds, a.Kind) - slices.Index(kinds, b.Kind)
	})
	for _, h := range all {
		err = cmp.Or(err, h.load(tx))
	}
	return all, err
}

func newHistory(component string, name key, refs []query.TrackedRef) *History {
	h := &History{
		Component: component, Kind: name.kind, Name: name.name, Releases: []string{}, Events: []Event{},
		forms: map[int]form{}, unknown: map[int]bool{},
	}
	h.refs = lists.Where(refs, func(ref query.TrackedRef) bool { return ref.Component == component })
	return h
}

func (h *History) has(ref query.TrackedRef) bool { return h.forms[ref.Position].isDeclared() }

func (h *History) isUnknownAt(ref query.TrackedRef) bool {
	return h.unknown[ref.Position] || h.forms[ref.Position].standing == "unknown"
}

func (h *History) releases() []query.TrackedRef {
	return query.RefsOf(h.refs, h.Component, query.Release)
}

func (h *History) load(tx *store.Tx) error {
	var position int
	err := tx.Each([]any{&position}, func() { h.unknown[position] = true },
		`SELECT position FROM derived_api_refs WHERE component = ? AND problem IS NOT NULL`, h.Component)
	for _, ref := range h.refs {
		if f := h.forms[ref.Position]; f.isDeclared() && (ref.Kind != query.ReleaseBranch || h.File == "") {
			h.File, h.Definition = string(f.file), f.text
		}
	}
	releases := h.releases()
	for _, release := range releases {
		if h.has(release) {
			h.Releases = append(h.Releases, release.Name)
		}
		err = cmp.Or(err, h.addEvent(tx, release.PreviousIn(releases), release))
	}
	if mainline := branchOf(h.refs, h.Component, ""); mainline != nil {
		h.OnMainline = h.has(*mainline)
		err = cmp.Or(err, h.addEvent(tx, newestBefore(releases, *mainline), *mainline))
	}
	return err
}

func (h *History) addEvent(tx *store.Tx, from *query.TrackedRef, to query.TrackedRef) (err error) {
	c, isFirst := newComparison(h.Component), from == nil
	switch {
	case isFirst && h.has(to):
		from = &query.TrackedRef{Position: -1} // which holds nothing
		c.Differences = []*Difference{newDifference(h.Component, form{}, h.forms[to.Position], Added, 0)}
	case !isFirst && h.forms[from.Position] != h.forms[to.Position]:
		c, err = loadDifferences(tx, *from, to)
	}
	i := slices.IndexFunc(c.Differences, func(d *Difference) bool { return d.key() == key{h.Kind, h.Name} })
	if err != nil || i < 0 {
		return err
	}
	d := c.Differences[i]
	err = c.findCauses(tx, *from, to)
	h.Events = append(h.Events, Event{to.Name, isFirst && to.Kind == query.Release, d})
	return err
}

// Repeats reports whether this is only the export of a function that has the same releases.
func (h *History) Repeats(other *History) bool {
	return h.Kind == Export && other.Kind == Function && h.Name == other.Name &&
		slices.Equal(h.Releases, other.Releases)
}

// Sentence says which releases have the name or, given one, whether that has it.
func (h *History) Sentence(asked *query.TrackedRef) render.Text {
	subject := render.Line(render.Plainf("%s's %s ", h.Component, nouns[h.Kind][0]), render.Mono(h.Name))
	if asked == nil {
		return render.Line(subject, h.whereabouts(), render.Plain("."))
	}
	switch own := query.SameRelease(h.releases(), *asked); {
	case own == nil:
		return render.Line(render.Warn("Unknown"), render.Plainf(": %s has no tag %s; ", h.Component, asked.Name),
			subject, h.whereabouts(), render.Plain("."))
	case h.isUnknownAt(*own):
		return render.Line(render.Warn("Unknown"), render.Plainf(": the files of %s could not be read; ", own.Name),
			subject, h.whereabouts(), render.Plain("."))
	case h.has(*own):
		return render.Line(render.Good("Yes"), render.Plainf(", %s has ", own.Name), subject, render.Plain("."))
	default:
		return render.Line(render.Bad("No"), render.Plainf(", not in %s; ", own.Name), subject, h.whereabouts(),
			render.Plain("."))
	}
}

func (h *History) whereabouts() render.Text {
	var stretches []string
	for _, stream := range query.ByStream(slices.DeleteFunc(h.releases(), h.isUnknownAt)) {
		stretches = append(stretches, query.Stretches(stream, func(i int) bool { return h.has(stream[i]) })...)
	}
	switch last := len(h.Events) - 1; {
	case len(stretches) == 0 && h.OnMainline:
		return render.Line(render.Plain(" is in "), render.Warn("no release yet"),
			render.Plain(", only on the mainline"))
	case len(stretches) == 0:
		return render.Line(render.Plain(" is in "), render.Warn("no release"), render.Plain(", only on a branch"))
	case last >= 0 && h.Events[last].What == Removed:
		return render.Line(render.Plain(" is in "), render.Good(render.InWords(stretches)), render.Plain(", and "),
			render.Bad("gone from "+h.Events[last].In))
	}
	return render.Line(render.Plain(" is in "), render.Good(render.InWords(stretches)))
}

// Blocks show the name's definition, and each event with its changes.
func (h *History) Blocks() []render.Block {
	var facts render.Facts
	facts.Add("Declared in", render.Mono(h.File))
	if h.Definition != "" {
		facts.Add("As", render.Mono(string(h.Definition)))
	}
	var list render.List
	for _, e := range h.Events {
		when := render.Strong(e.In)
		if e.OrEarlier {
			when = append(when, render.Plain(" or earlier")...)
		}
		item := render.Item{Text: render.Line(when, render.Plain(": "+e.summary()))}
		if e.What == Changed && e.Kind == Function {
			item.Children = e.beforeAndAfter()
		}
		item.Children = append(item.Children, render.Item{Text: causesText(e.Changes)})
		list = append(list, item)
	}
	return []render.Block{render.Section(h.Component + ": " + nouns[h.Kind][0] + " " + h.Name), facts, list}
}

func (e Event) summary() string {
	text := string(e.What)
	switch {
	case e.RenamedTo != "":
		text = "renamed to " + string(e.RenamedTo)
	case e.Detail != "":
		text += " (" + string(e.Detail) + ")"
	case e.What == Changed && e.Kind != Function:
		text += " from " + string(e.Before) + " to " + string(e.After)
	}
	if e.Breaking {
		text += ", which breaks " + e.Breaks.String()
	}
	return text
}
