package api

import (
	"cmp"
	"slices"
	"strings"

	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/store"
	"rocaudit/store/model"
	"rocaudit/store/model/decl"
)

// History is what became of one name in one component.
type History struct {
	Component  string         `json:"component"`
	Kind       decl.Kind      `json:"kind"`
	Name       string         `json:"name"`
	File       string         `json:"file"`
	Definition model.Optional `json:"definition"` // the newest
	Releases   []string       `json:"releases"`   // those that have it
	OnMainline bool           `json:"on_mainline"`
	Events     []Event        `json:"events"`

	whole    decl.Key                 // the declaration that it is, or is a part of
	refs     []query.TrackedRef       // the component's, by position
	forms    map[int]decl.Declaration // by position
	problems map[int]string
	settings []query.SettingEdit
}

// Event is a release, or the mainline, in which a name was added, changed or removed since the release before.
type Event struct {
	In        string `json:"in"`
	OrEarlier bool   `json:"or_earlier"` // it is the oldest release that is known
	*Difference
}

func (h *History) has(ref query.TrackedRef) bool {
	standing := h.forms[ref.Position].Standing
	return standing.IsDeclared() || standing == decl.Incidental
}

func (h *History) isUnknownAt(ref query.TrackedRef) bool {
	return h.problems[ref.Position] != "" || h.forms[ref.Position].Standing == decl.Unknown
}

func (h *History) releases() []query.TrackedRef {
	return query.RefsOf(h.refs, h.Component, model.Release)
}

func (h *History) load(tx *store.Tx) (err error) {
	h.problems, err = query.InterfaceProblems(tx, h.Component)
	for _, ref := range h.refs {
		f := h.forms[ref.Position]
		if h.has(ref) && (ref.Kind == model.Release || ref.Kind == model.Mainline || h.File == "") {
			h.File, h.Definition = f.File, model.Optional(f.Text)
		}
	}
	releases := h.releases()
	for _, release := range releases {
		if h.has(release) {
			h.Releases = append(h.Releases, release.Name)
		}
		err = cmp.Or(err, h.addEvent(tx, release.PreviousIn(releases), release))
	}
	if mainline := mainlineOf(h.refs, h.Component); mainline != nil {
		h.OnMainline = h.has(*mainline)
		err = cmp.Or(err, h.addEvent(tx, newestBefore(releases, *mainline), *mainline))
	}
	return err
}

func (h *History) addEvent(tx *store.Tx, from *query.TrackedRef, to query.TrackedRef) (err error) {
	c, isFirst := newComparison(h.Component), from == nil
	if isFirst {
		from = &query.TrackedRef{Position: -1} // which holds nothing
	}
	before, after := h.forms[from.Position], h.forms[to.Position]
	own := newDifference(h.Component, before, after, decl.Verdict{What: h.fate(*from, to)})
	switch {
	case before == after || own.What == decl.Same && h.isPart() || isFirst && !h.has(to):
		return nil
	case h.settings != nil:
		h.Events = append(h.Events, Event{to.Name, isFirst, own})
		return h.findSetters(tx, own, *from, to)
	case isFirst:
		c.Differences = []*Difference{newDifference(h.Component, before, decl.Declaration{Key: h.whole}, own.verdict())}
	default:
		c, err = loadDifferences(tx, *from, to)
	}
	i := slices.IndexFunc(c.Differences, func(d *Difference) bool { return d.key() == h.whole })
	if err != nil || i < 0 {
		return err
	}
	d := c.Differences[i]
	if err = c.findCauses(tx, *from, to); h.isPart() || isFirst {
		if own.What != decl.Added {
			own = newDifference(h.Component, before, after, decl.Verdict{What: own.What, Breaks: d.Breaks})
		}
		own.Changes, own.ChangeKeys, d = d.Changes, d.ChangeKeys, own
	}
	h.Events = append(h.Events, Event{to.Name, isFirst && to.Kind == model.Release, d})
	return err
}

// isPart is true of a member, a setting, and one version of a symbol, on which no verdict is stored.
func (h *History) isPart() bool { return h.whole != decl.Key{Kind: h.Kind, Name: h.Name} }

func (h *History) fate(from, to query.TrackedRef) decl.What {
	switch {
	case h.has(to) && !h.has(from):
		return decl.Added
	case h.has(from) && !h.has(to):
		return decl.Removed
	case h.forms[from.Position].Text != h.forms[to.Position].Text:
		return decl.Changed
	}
	return decl.Same
}

// Repeats reports whether this is only the export of a function that has the same releases.
func (h *History) Repeats(other *History) bool {
	return h.Kind == decl.Export && other.Kind == decl.Function && h.Name == other.Name &&
		slices.Equal(h.Releases, other.Releases)
}

// Sentence says which releases have the name or, given one, whether that has it.
func (h *History) Sentence(asked *query.Version) render.Text {
	subject := render.Line(render.Plainf("%s's %s ", h.Component, nouns[h.Kind][0]), render.Mono(h.Name))
	if asked == nil {
		return render.Line(subject, h.whereabouts(), render.Plain("."))
	}
	switch own := asked.In(h.Component); {
	case own == nil:
		return render.Line(render.Warn("Unknown"), render.Plainf(": %s; ", asked.WhyNot(h.Component)),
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
	case last >= 0 && h.Events[last].What == decl.Removed:
		return render.Line(render.Plain(" is in "), render.Good(render.InWords(stretches)), render.Plain(", and "),
			render.Bad("gone from "+h.Events[last].In))
	}
	return render.Line(render.Plain(" is in "), render.Good(render.InWords(stretches)))
}

// Blocks show the name's definition, and each event with its changes.
func (h *History) Blocks() []render.Block {
	var facts render.Facts
	facts.Add("Declared in", render.Mono(h.File))
	for line := range strings.Lines(string(h.Definition)) {
		facts.Add("As", render.Mono(strings.TrimSpace(line)))
	}
	var list render.List
	for _, e := range h.Events {
		when := render.Strong(e.In)
		if e.OrEarlier {
			when = append(when, render.Plain(" or earlier")...)
		}
		item := render.Item{Text: render.Line(when, render.Plain(": "+e.summary()))}
		if e.What == decl.Changed && hasLongText(e.Kind) && (e.Detail == "" || e.Kind != decl.Type) {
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
	case e.What == decl.Changed && !hasLongText(e.Kind):
		text += " from " + string(e.Before) + " to " + string(e.After)
	}
	if e.Breaking {
		text += ", which breaks " + e.Breaks.String()
	} else if !e.Understood {
		text += ", which is not understood"
	}
	return text
}
