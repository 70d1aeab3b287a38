package query

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"rocaudit/reports/lists"
	"rocaudit/reports/render"
	"rocaudit/store"
	"rocaudit/store/model"
)

// PinMove is a pin whose values at the two ends of a range differ.
type PinMove struct {
	Of     string         `json:"of"` // the repository that pins
	Path   string         `json:"path"`
	Repo   string         `json:"repo"`
	URL    string         `json:"url"`
	From   model.Optional `json:"from"`   // null for a new pin
	To     model.Optional `json:"to"`     // null for one that is gone
	Unread bool           `json:"unread"` // no synced history has one of the two

	components []string
	isOfROCm   bool
	isAtOneEnd bool // the other end of the range is no build, so the pin is neither new nor gone
}

// hidesChanges is true of an unread pin, unless it is gone and was of nothing that is synced.
func (m PinMove) hidesChanges() bool { return m.Unread && (m.To != "" || len(m.components) > 0) }

// movesBetween compares the pins of the repositories that have a build at both ends.
func movesBetween(from, to *Version) (moves []PinMove) {
	for _, after := range to.builds {
		if i := slices.IndexFunc(from.builds, func(b *Build) bool { return b.Repo == after.Repo }); i >= 0 {
			moves = append(moves, movedPins(from.builds[i], after)...)
		}
	}
	return moves
}

// move takes the zero Pin for an end that has none.
func (b *Build) move(before, after Pin) PinMove {
	pin := before
	if after.SHA != "" {
		pin = after
	}
	return PinMove{
		Of: b.Repo, Path: pin.Path, Repo: pin.Repo, URL: pin.URL,
		From: model.Optional(before.SHA), To: model.Optional(after.SHA),
		Unread:     before.SHA != "" && !before.IsRead || after.SHA != "" && !after.IsRead,
		components: pin.components, isOfROCm: b.IsOfROCm,
	}
}

// movedPins pairs the pins by their repositories, since a submodule can move to another path, and a path can pass to
// another repository.
func movedPins(from, to *Build) (moves []PinMove) {
	add := func(before, after Pin) {
		if before.SHA != after.SHA {
			moves = append(moves, to.move(before, after))
		}
	}
	old, fresh := slices.Clone(from.Pins), to.Pins
	for _, byPath := range []bool{true, false} {
		fresh = lists.Without(fresh, func(after Pin) bool {
			i := slices.IndexFunc(old, func(p Pin) bool {
				return p.Repo == after.Repo && (!byPath || p.Path == after.Path)
			})
			if i >= 0 {
				add(old[i], after)
				old = slices.Delete(old, i, i+1)
			}
			return i >= 0
		})
	}
	for _, pin := range fresh {
		add(Pin{}, pin)
	}
	for _, pin := range old {
		add(pin, Pin{})
	}
	slices.SortStableFunc(moves, func(a, b PinMove) int { return strings.Compare(a.Path, b.Path) })
	return moves
}

// addUnreadEnd names the unread pin that keeps a component out of the range, where the other end is no such build and
// so gives no move.
func (r *ReleaseRange) addUnreadEnd(component string) {
	isNamed := func(m PinMove) bool { return slices.Contains(m.components, component) }
	for _, v := range []*Version{r.from, r.to} {
		if v == nil || v.UnreadPin(component) == nil || !v.Build.IsOfROCm || r.pinsAlike() ||
			slices.ContainsFunc(r.Moves, isNamed) {
			continue
		}
		before, after := Pin{}, *v.UnreadPin(component)
		if v == r.from {
			before, after = after, before
		}
		m := v.Build.move(before, after)
		m.isAtOneEnd = true
		r.Moves = append(r.Moves, m)
	}
}

var gitHubAddress = regexp.MustCompile(`^(?:https?://|ssh://git@|git@)github\.com[:/]([\w.-]+/[\w.-]+?)(?:\.git)?/?$`)

// onGitHub returns a repository as "config add" takes it, and where it can be browsed if that is GitHub.
func onGitHub(address string) (source string, web model.Optional) {
	if path := gitHubAddress.FindStringSubmatch(address); path != nil {
		return path[1], model.Optional("https://github.com/" + path[1])
	}
	return address, ""
}

// Text is the move in one line, with the next step if what changed is unknown.
func (m PinMove) Text() render.Text {
	source, web := onGitHub(m.URL)
	from, to := CommitLink(string(m.From), web), CommitLink(string(m.To), web)
	text, which := render.Line(render.Plain(m.Repo+": "), from, render.Plain(" to "), to), "it"
	switch {
	case m.isAtOneEnd:
		text = render.Line(render.Plain(m.Repo+": pinned at "), CommitLink(string(cmp.Or(m.From, m.To)), web))
	case m.From == "":
		text = render.Line(render.Plain(m.Repo+": newly pinned, at "), to)
	case m.To == "":
		text = render.Line(render.Plain(m.Repo+": no longer pinned; it was at "), from)
	default:
		which = "both"
	}
	switch {
	case !m.hidesChanges():
		return text
	case len(m.components) > 0:
		return render.Line(text, render.Plain("; "), render.Warn("unknown"),
			render.Plain(", since no synced history has "+which+": "), render.Mono("rocaudit sync"))
	}
	return render.Line(text, render.Plain("; "), render.Warn("not synced"), render.Plain(": "),
		render.Mono("rocaudit config add "+render.ShellWord(source)))
}

// RangeFacts is what a list of a range's new changes does not show.
type RangeFacts struct {
	Pins       []PinMove `json:"moved_pins"`
	RolledBack []*Change `json:"rolled_back"` // in effect at the start, and not held at the end

	same string // says why nothing can have changed
}

// RangeNotes returns nothing for a scope with no range, and for two releases only what a builder pins: their losses
// are the audit's, and the libraries' own submodules are for the notes.
func RangeNotes(tx *store.Tx, s *Scope) (f RangeFacts, err error) {
	f.Pins, f.RolledBack = []PinMove{}, []*Change{}
	r := s.Releases
	if r == nil {
		return f, nil
	}
	f.Pins = append(f.Pins, lists.Where(r.Moves, func(m PinMove) bool { return m.isOfROCm || !r.isOfReleases() })...)
	differs := func(s Span) bool { return s.To != nil && (s.From == nil || s.From.Commit != s.To.Commit) }
	if len(r.Moves) == 0 && (r.related || r.pinsAlike()) && !slices.ContainsFunc(r.Spans, differs) {
		if f.same = "It starts and ends at the same commits."; len(r.Spans) == 0 && r.pinsAlike() {
			f.same = "Both pin the same commits."
		}
	}
	if r.isOfReleases() && len(f.Pins) == 0 {
		return f, nil
	}
	lost := *s
	lost.losses = true
	f.RolledBack, err = lost.List(tx)
	return f, err
}

// HasUnread reports whether some of the range's changes are unknown.
func (f RangeFacts) HasUnread() bool { return slices.ContainsFunc(f.Pins, PinMove.hidesChanges) }

// Blocks are to stand below the list.
func (f RangeFacts) Blocks() []render.Block {
	blocks := []render.Block{render.Paragraph(render.Plain(f.same))}
	if len(f.RolledBack) > 0 {
		table := render.NewTable(render.Left("Commit"), render.Left("Component"), render.Wide("Title"))
		for _, e := range f.RolledBack {
			table.Add(CommitLink(e.SHA, e.RepoURL), render.Plain(e.Component), render.Plain(e.Title))
		}
		blocks = append(blocks, render.Section("Rolled back: the start has these, and the end does not"), table)
	}
	for _, moves := range lists.GroupBy(f.Pins, func(m PinMove) string { return m.Of }) {
		lines := lists.Map(moves, func(m PinMove) render.Item { return render.Item{Text: m.Text()} })
		blocks = append(blocks, render.Section("Pins that "+moves[0].Of+" moved"), render.List(lines))
	}
	return render.Shown(blocks)
}
