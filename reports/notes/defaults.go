package notes

import (
	"path"
	"slices"
	"strings"

	"rocaudit/reports/query"
	"rocaudit/reports/render"
)

// Default is the value that a flag or an option has unless the user sets it, as the source spells it.
type Default struct {
	query.NotedValue
	Key string `json:"change_key"` // the change that set it last

	Change *Change `json:"-"`
}

// isChanged is false for a new flag, one that is gone, and one that came back to its old value.
func (d *Default) isChanged() bool {
	return d.From != "" && d.To != "" && !strings.EqualFold(d.From, d.To)
}

// netDefaults lists the defaults that differ between the start and the end of the notes. It also gives each change
// that altered one the value that holds at the end, which may not be the one in its title.
func (c *Component) netDefaults(changes []*Change) {
	type flag struct{ name, file string } // two programs can each have a --timeout
	var all []*Default
	byFlag := map[flag]*Default{}
	for _, change := range changes {
		if change.Listing == Cancelled || change.Listing == Squashed {
			continue
		}
		c.DefaultsUnknown = c.DefaultsUnknown || change.DefaultsUnread
		for _, edit := range change.DefaultEdits {
			key := flag{edit.Name, path.Base(edit.File)}
			net := byFlag[key]
			if net == nil {
				net = &Default{NotedValue: query.NotedValue{Name: edit.Name}}
				byFlag[key], all = net, append(all, net)
			}
			net.apply(edit, change)
			if edit.From != "" && edit.To != "" && !slices.Contains(change.Defaults, net) {
				change.Defaults = append(change.Defaults, net)
			}
		}
	}
	for _, change := range changes {
		change.Defaults = slices.DeleteFunc(change.Defaults, func(d *Default) bool { return d.To == "" })
	}
	isComputed := func(value string) bool { return strings.Contains(value, "${") } // which tells a reader nothing
	c.Defaults = slices.DeleteFunc(all, func(d *Default) bool {
		return !d.isChanged() || d.Change.Hidden || isComputed(d.From) && isComputed(d.To)
	})
}

// apply records an edit of the default. A change that moves it to another file removes it and adds it, and those two
// edits may come in either order.
func (d *Default) apply(edit query.NotedValue, by *Change) {
	if d.Change == nil || d.Change == by && d.From == "" && edit.To == "" {
		d.From = edit.From
	}
	if d.Change != by || edit.To != "" {
		d.To, d.File = edit.To, edit.File
	}
	d.Key, d.Change = by.Key, by
}

// textUnder gives the credit for a default to the change that set it last.
func (d *Default) textUnder(c *Change) render.Text {
	if c == d.Change {
		return d.text()
	}
	return render.Line(render.Mono(d.Name), render.Plain(" was changed again, and defaults to "), render.Mono(d.To))
}

func (d *Default) text() render.Text {
	if !d.isChanged() {
		return render.Line(render.Mono(d.Name), render.Plain(" defaults to "), render.Mono(d.To))
	}
	return render.Line(
		render.Mono(d.Name), render.Plain(" went from "), render.Mono(d.From), render.Plain(" to "), render.Mono(d.To))
}

// defaultsList leaves out new components: nobody relies on them yet.
func (n *Notes) defaultsList() render.List {
	var lines []render.Text
	var unknown []string
	for _, c := range n.Components {
		if c.State == New {
			continue
		}
		if c.DefaultsUnknown {
			unknown = append(unknown, c.Name)
			continue
		}
		for _, d := range c.Defaults {
			line := render.Join(" ", render.Strong(c.Name+":"), d.text(), inParentheses(d.Change.link()))
			lines = appendNew(lines, line) // several files can declare one flag
		}
	}
	if len(unknown) > 0 {
		lines = append(lines, render.Warn("The defaults of "+render.InWords(unknown)+" are unknown; run sync."))
	}
	return bullets(lines)
}
