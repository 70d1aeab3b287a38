package notes

import (
	"slices"

	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/store/model"
)

// Pin is a submodule that the changes of the notes moved, from its first to its last commit.
type Pin struct {
	Path string   `json:"path"`
	From string   `json:"from"`
	To   string   `json:"to"`
	Keys []string `json:"change_keys"`
}

// netPins follows each submodule through all changes, since a revert moves it too.
func netPins(changes []*Change) (pins []*Pin) {
	for _, c := range changes {
		for _, file := range c.Touched {
			if file.OldPin == "" || file.NewPin == "" {
				continue
			}
			i := slices.IndexFunc(pins, func(pin *Pin) bool { return pin.Path == file.Path })
			if i < 0 {
				i, pins = len(pins), append(pins, &Pin{Path: file.Path, From: file.OldPin})
			}
			pins[i].To, pins[i].Keys = file.NewPin, append(pins[i].Keys, c.Key)
		}
	}
	return slices.DeleteFunc(pins, func(pin *Pin) bool { return pin.From == pin.To })
}

// isPinBump reports whether a change only moves submodules, so that the lines of their pins stand for it.
func (c *Change) isPinBump() bool {
	return c.Category == model.Build && len(c.Touched) > 0 &&
		lists.All(c.Touched, func(file query.NotedFile) bool { return file.OldPin != "" && file.NewPin != "" })
}

func (p *Pin) text() render.Text {
	return render.Line(render.Mono(p.Path), render.Plain(" moved from "), commit(p.From, ""), render.Plain(" to "),
		commit(p.To, ""), render.Plain(" "), aside(render.Plural(len(p.Keys), "bump", "bumps")))
}

// pinSections has one for each repository whose pins differ at the two ends of a range.
func (n *Notes) pinSections() (blocks []render.Block) {
	for _, moves := range lists.GroupBy(n.MovedPins, func(m query.PinMove) string { return m.Of }) {
		lines := bullets(lists.Map(moves, query.PinMove.Text))
		blocks = append(blocks, section("Pins that "+moves[0].Of+" moved", lines)...)
	}
	return blocks
}

// briefPins names what is pinned anew, no longer, or at another commit.
func (n *Notes) briefPins() render.Text {
	repos := func(passes func(query.PinMove) bool) []string {
		moves := lists.Where(n.MovedPins, passes)
		return slices.Compact(lists.Map(moves, func(m query.PinMove) string { return m.Repo }))
	}
	updated := repos(func(m query.PinMove) bool { return m.From != "" && m.To != "" })
	for _, c := range n.Components {
		if c.State != New {
			updated = append(updated, lists.Map(c.Pins, func(pin *Pin) string { return pin.Path })...)
		}
	}
	return render.Join(" ",
		sentence("Newly pinned: ", repos(func(m query.PinMove) bool { return m.From == "" })),
		sentence("No longer pinned: ", repos(func(m query.PinMove) bool { return m.To == "" })),
		sentence("Updated pins: ", updated))
}
