package suspects

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/store/model"
)

// What a reader takes in. JSON and CSV have all.
const suspectsShown, matchesShown, cluesShown, longestClue = 10, 3, 12, 100

type suspectData struct {
	Key       string   `json:"change_key"`
	SHA       string   `json:"sha"`
	Component string   `json:"component"`
	Title     string   `json:"title"`
	Reasons   []string `json:"reasons"`
}

func (r *report) document() *render.Document {
	data := struct {
		Suspects   []suspectData    `json:"suspects"`
		Clues      []model.Clue     `json:"clues"`
		Searched   int              `json:"searched_changes"`
		Unsearched int              `json:"unsearched_files"`
		Bisect     *query.Bisection `json:"bisect"`
		Unread     []query.PinMove  `json:"unsearched_pins"`
	}{[]suspectData{}, append([]model.Clue{}, r.Clues...), r.searched, r.unreadable, r.bisection, r.unreadPins()}
	doc := &render.Document{Title: r.scope.Title("Suspects")}
	doc.Records.Columns = []string{"rank", "change_key", "sha", "component", "title", "reasons"}
	for i, s := range r.suspects {
		reasons := lists.Map(append(r.matchReasons(s), r.riskReasons(s)...), func(reason render.Item) string {
			lines := lists.Map(reason.Children, func(line render.Item) string { return line.Text.String() })
			return strings.Join(append([]string{reason.Text.String()}, lines...), ": ")
		})
		data.Suspects = append(data.Suspects, suspectData{s.Key, s.SHA, s.Component, s.Title, reasons})
		doc.Records.Add(strconv.Itoa(i+1), s.Key, s.SHA, s.Component, s.Title, strings.Join(reasons, "; "))
	}
	doc.Data = data
	if r.HasText {
		doc.Add(r.byClues()...)
	} else {
		doc.Add(r.byRisk()...)
	}
	if r.unreadable > 0 {
		doc.Add(render.Paragraph(query.UnsearchedText(r.unreadable)))
	}
	if len(data.Unread) > 0 {
		item := func(m query.PinMove) render.Item { return render.Item{Text: m.Text()} }
		doc.Add(render.Paragraph(render.Warn("Not searched, though these pins moved and may be the cause:")),
			render.List(lists.Map(data.Unread, item)))
	}
	if b := r.bisection; b != nil {
		doc.Add(render.Paragraph(render.Plain("To be sure, bisect in "+b.Repo+":")),
			render.Code("git bisect start "+b.Bad+" "+b.Good))
	}
	return doc
}

// unreadPins puts first those whose repository the text names.
func (r *report) unreadPins() []query.PinMove {
	isNamed := func(m query.PinMove) bool {
		return slices.ContainsFunc(r.Clues, func(c model.Clue) bool {
			return strings.Contains(model.FoldName(c.Text), model.FoldName(m.Repo))
		})
	}
	unread := lists.Where(r.scope.Releases.Moves, func(m query.PinMove) bool { return m.Unread })
	return append(append([]query.PinMove{}, lists.Where(unread, isNamed)...), lists.Without(unread, isNamed)...)
}

func (r *report) byClues() []render.Block {
	const withoutText = " Without a text, the range's changes are listed by risk."
	searched := render.Plural(r.searched, "change", "changes")
	if len(r.Clues) == 0 {
		return []render.Block{render.Paragraph(render.Line(render.Warn("No suspect"),
			render.Plain(": the text has no name, message or file to look for."+withoutText)))}
	} else if len(r.suspects) == 0 {
		return []render.Block{render.Paragraph(render.Line(render.Warn("No suspect"),
			render.Plain(": nothing in the text matches the range's "+searched+"."+withoutText))), r.cluesTaken()}
	}
	blocks := []render.Block{
		render.Paragraph(render.Plainf("The text matches %s of %s; the likeliest comes first.",
			render.Number(len(r.suspects)), searched)),
		r.cluesTaken(),
	}
	var list render.List
	for _, s := range lists.First(r.suspects, suspectsShown) {
		list = append(list, render.Item{
			Text: render.Line(query.CommitLink(s.SHA, s.RepoURL), render.Plain(" "), render.Strong(s.Title),
				render.Dim(" ("+s.Component+", "+query.UTCDay(cmp.Or(s.LandedAt, s.CopyCommittedAt))+")")),
			Children: append(lists.First(r.matchReasons(s), matchesShown), r.riskReasons(s)...),
		})
	}
	if blocks = append(blocks, list); len(r.suspects) > suspectsShown {
		blocks = append(blocks, render.Paragraph(render.Dim(
			fmt.Sprintf("%d more match less well; --format json lists all.", len(r.suspects)-suspectsShown))))
	}
	return blocks
}

func (r *report) cluesTaken() (facts render.Facts) {
	for _, kind := range []model.ClueKind{model.NameClue, model.MessageClue, model.TextClue, model.FileClue} {
		if own := lists.Where(r.Clues, func(c model.Clue) bool { return c.Kind == kind }); len(own) > 0 {
			facts.Add(render.Capitalized(kind)+"s", render.Abridged(lists.Map(own, clueText), cluesShown))
		}
	}
	return facts
}

func clueText(clue model.Clue) render.Text {
	text := clue.Text
	if letters := []rune(text); len(letters) > longestClue {
		text = string(letters[:longestClue]) + "…"
	}
	switch {
	case clue.Kind == model.MessageClue || clue.Kind == model.TextClue:
		return render.Plain(`"` + text + `"`)
	case clue.Kind == model.FileClue && clue.Line > 0:
		return render.Mono(path.Base(clue.Text) + ":" + strconv.Itoa(clue.Line))
	case clue.Kind == model.FileClue:
		return render.Mono(path.Base(clue.Text))
	}
	return render.Mono(text)
}

func (r *report) byRisk() []render.Block {
	if len(r.suspects) == 0 {
		return []render.Block{render.Paragraph(render.Plainf(
			"No suspect: the range has %s, and none is to the product.",
			render.Plural(r.searched, "change", "changes")))}
	}
	table := render.NewTable(render.Left("Commit"), render.Left("Component"), render.Wide("Title"), render.Wide("Risk"))
	for _, s := range r.suspects {
		reasons := lists.Map(r.riskReasons(s), func(reason render.Item) render.Text { return reason.Text })
		table.Add(query.CommitLink(s.SHA, s.RepoURL), render.Plain(s.Component), render.Plain(s.Title),
			render.Join("; ", reasons...))
	}
	return []render.Block{render.Paragraph(render.Plainf("%s to the product, riskiest first. The order rests on a "+
		"later revert or fix, interface breaks, changed defaults, moved pins and size. An error's text tells far more.",
		render.Plural(len(r.suspects), "change", "changes"))), table}
}

func (r *report) matchReasons(s *suspect) render.List {
	isQuoted := map[string]bool{} // several clues can lead to one line
	return lists.Map(s.matches, func(m model.CodeMatch) render.Item {
		clue := r.Clues[m.Clue]
		reason := render.Item{Text: render.Line(howItMatches(m, clue), clueText(clue))}
		if clue.Frame > 0 {
			reason.Text = render.Line(reason.Text, render.Dim(fmt.Sprintf(" (frame %d)", clue.Frame-1)))
		}
		if line := fmt.Sprintf("%s:%d %s", m.File, m.Line, m.Edit); m.Edit != "" && !isQuoted[line] {
			reason.Children, isQuoted[line] = render.List{{Text: render.Mono(line)}}, true
		}
		return reason
	})
}

func howItMatches(m model.CodeMatch, clue model.Clue) render.Text {
	switch {
	case m.Kind == model.Defines && clue.Kind == model.MessageClue:
		return render.Plain("edits the line that prints ")
	case m.Kind == model.Defines:
		return render.Plain("edits the declaration of ")
	case m.Kind == model.Uses:
		return render.Plain("edits a line with ")
	case m.Kind == model.Beside && m.Scope != "":
		return render.Line(render.Plain("edits "), render.Mono(m.Scope), render.Plain(", which has "))
	case m.Kind == model.Beside:
		return render.Plain("edits the #if around ")
	case m.Kind == model.MovesPin:
		return render.Line(render.Plain("moves the submodule "), render.Mono(m.File), render.Plain(", which has "))
	case m.Kind == model.InFile:
		return render.Plain("edits the file of ")
	}
	return render.Plain("edits ")
}

func (r *report) riskReasons(s *suspect) (reasons render.List) {
	add := func(applies bool, parts ...render.Text) {
		if applies {
			reasons = append(reasons, render.Item{Text: render.Line(parts...)})
		}
	}
	add(s.Reverted, render.Warn("the good version has it, and the bad one lacks it"))
	for _, later := range s.later {
		other := render.Line(query.CommitLink(later.SHA, model.Optional(later.WebURL)),
			render.Plain(` "`+later.Title+`"`))
		add(later.IsRevert, render.Warn("reverted later"), render.Plain(" by "),
			render.Join("; ", other, render.Plain(later.Detail)))
		add(!later.IsRevert, render.Warn("named later"), render.Plain(" by "), other)
	}
	add(len(s.reach.Breaks) > 0, render.Plain("breaks the interface of "), render.Few(s.reach.Breaks))
	add(len(s.reach.Defaults) > 0, render.Plain("changes the default of "), render.Few(s.reach.Defaults))
	add(len(s.reach.Pins) > 0, render.Plain("moves the pin in "), render.Few(s.reach.Pins))
	add(!r.HasText, render.Plain(render.Plural(s.reach.Lines, "line", "lines")))
	return reasons
}
