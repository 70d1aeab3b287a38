package notes

import (
	"slices"
	"strings"

	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
)

// few is how many things a line names before it counts them instead.
const few = 5

// manyFunctions is the same for functions, which readers search for by name.
const manyFunctions = 20

func entryList(entries []Entry) render.List {
	return lists.Map(entries, func(e Entry) render.Item {
		return render.Item{Text: render.Join(" ", title(e.Text), sources(e.changes())), Children: details(e.changes())}
	})
}

func (e Entry) changes() []*Change { return append([]*Change{e.Change}, e.Repeats...) }

func (e Entry) isInChangelog() bool {
	return lists.All(e.changes(), func(c *Change) bool { return c.InChangelog })
}

// details are the lines under an entry: what its body adds, and the defaults that hold at the end of the notes.
func details(changes []*Change) render.List {
	var lines []render.Text
	for _, c := range changes {
		for _, line := range c.Gist {
			lines = appendNew(lines, title(capitalize(line)))
		}
		for _, d := range c.Defaults {
			lines = appendNew(lines, d.textUnder(c))
		}
	}
	return bullets(lines)
}

func bullets(lines []render.Text) render.List {
	return lists.Map(lines, func(line render.Text) render.Item { return render.Item{Text: line} })
}

// sources is "(tickets; authors; commits)", and then what else a reader should know of some changes.
func sources(changes []*Change) render.Text {
	var s sourceLists
	for _, c := range changes {
		s.add(c)
	}
	return render.Join(" ", inParentheses(render.Join("; ",
		render.Join(", ", s.tickets...), inWords(s.authors), render.Join(", ", s.links...),
		labelled("reverts ", s.reverted), labelled("replaces ", s.replaced),
		labelled("on ", s.branches), labelled("already in ", s.releases),
	)), render.Join(" ", s.flags...))
}

type sourceLists struct {
	tickets, authors, links, reverted, replaced, branches, releases, flags []render.Text
}

func (s *sourceLists) add(c *Change) {
	for _, ticket := range c.Tickets {
		s.tickets = appendNew(s.tickets, render.Link(render.Dim(ticket.ID), ticket.URL))
	}
	s.authors = appendNew(s.authors, render.Dim(c.credited().Name))
	s.links = append(s.links, commit(c.SHA, c.URL))
	for _, pull := range c.Pulls {
		s.links = appendNew(s.links, pullLink(pull, c.Component))
	}
	for _, undone := range c.Reverts {
		s.reverted = appendNew(s.reverted, commit(undone.SHA, undone.URL))
	}
	for _, replaced := range c.Supersedes {
		s.replaced = append(s.replaced, commit(replaced.SHA, replaced.URL))
	}
	for _, branch := range c.Branches {
		s.branches = appendNew(s.branches, render.Mono(branch))
	}
	if c.ShippedIn != "" {
		s.releases = appendNew(s.releases, render.Mono(c.ShippedIn))
	}
	for _, flag := range c.Flags {
		s.flags = appendNew(s.flags, render.Warn("["+string(flag)+"]"))
	}
}

// mention is the line of a change that has its entry elsewhere.
func mention(c *Change) render.Text {
	return render.Join(" ", title(c.Text), inParentheses(commit(c.SHA, c.URL)))
}

// title sets as code what the author put in backticks.
func title(text string) render.Text {
	pieces := strings.Split(text, "`")
	if len(pieces)%2 == 0 || slices.Contains(pieces[min(1, len(pieces)-1):len(pieces)-1], "") {
		return render.Plain(text)
	}
	var line render.Text
	for i, piece := range pieces {
		if i%2 == 1 {
			line = append(line, render.Mono(piece)...)
		} else {
			line = append(line, render.Plain(piece)...)
		}
	}
	return line
}

func commit(sha, url string) render.Text { return render.Link(render.Mono(query.ShortSHA(sha)), url) }

func pullLink(pull query.NotedPull, component string) render.Text {
	if pull.Repo == component {
		return render.Link(render.Plainf("#%d", pull.Number), pull.URL)
	}
	return render.Link(render.Plainf("%s#%d", pull.Repo, pull.Number), pull.URL)
}

// fewCommits links the changes, unless they are too many to be worth a line.
func fewCommits(changes []*Change) render.Text {
	if len(changes) > few {
		return nil
	}
	return render.Line(render.Plain(" "), inParentheses(commits(changes)))
}

func commits(changes []*Change) render.Text {
	return render.Join(", ", lists.Map(changes, func(c *Change) render.Text { return commit(c.SHA, c.URL) })...)
}

func inParentheses(text render.Text) render.Text {
	return render.Line(render.Dim("("), text, render.Dim(")"))
}

// inWords gives "a, b and c".
func inWords(texts []render.Text) render.Text {
	if len(texts) == 0 {
		return nil
	}
	last := len(texts) - 1
	return render.Join(" and ", render.Join(", ", texts[:last]...), texts[last])
}

func aside(text string) render.Text {
	if text == "" {
		return nil
	}
	return render.Dim("(" + text + ")")
}

func labelled(label string, texts []render.Text) render.Text {
	if len(texts) == 0 {
		return nil
	}
	return render.Line(render.Dim(label), render.Join(", ", texts...))
}

func appendNew(texts []render.Text, text render.Text) []render.Text {
	if slices.ContainsFunc(texts, func(other render.Text) bool { return slices.Equal(other, text) }) {
		return texts
	}
	return append(texts, text)
}
