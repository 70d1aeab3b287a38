package notes

import (
	"slices"
	"strings"

	"rocaudit/reports/internal/query"
	"rocaudit/reports/internal/render"
)

// few is how many things a line names before it counts them instead.
const few = 5

// manyFunctions is the same for functions, which readers search for by name.
const manyFunctions = 20

func entryList(entries []Entry) render.List {
	list := make(render.List, len(entries))
	for i, entry := range entries {
		list[i].Text = entry.line()
	}
	return list
}

// line is "Title (tickets; author; commits)", and then what else a reader should know.
func (e Entry) line() render.Text {
	var tickets, authors, links, reverted, branches, releases, flags []render.Text
	for _, c := range append([]*Change{e.Change}, e.Repeats...) {
		for _, ticket := range c.Tickets {
			tickets = appendNew(tickets, render.Link(render.Dim(ticket.ID), ticket.URL))
		}
		authors = appendNew(authors, render.Dim(c.credited().Name))
		links = append(links, commit(c.SHA, c.URL))
		for _, pull := range c.Pulls {
			links = appendNew(links, pullLink(pull, c.Component))
		}
		for _, undone := range c.Reverts {
			reverted = appendNew(reverted, commit(undone.SHA, undone.URL))
		}
		for _, branch := range c.Branches {
			branches = appendNew(branches, render.Mono(branch))
		}
		if c.ShippedIn != "" {
			releases = appendNew(releases, render.Mono(c.ShippedIn))
		}
		for _, flag := range c.Flags {
			flags = appendNew(flags, render.Warn("["+string(flag)+"]"))
		}
	}
	details := render.Join("; ", render.Join(", ", tickets...), render.Join(" and ", authors...),
		render.Join(", ", links...),
		labelled("reverts ", reverted), labelled("on ", branches), labelled("already in ", releases))
	return render.Join(" ", title(e.Text), inParentheses(details), render.Join(" ", flags...))
}

// brief is the line of a change that has its entry elsewhere.
func brief(c *Change) render.Text {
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

func pullLink(pull Pull, component string) render.Text {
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
	var links []render.Text
	for _, c := range changes {
		links = append(links, commit(c.SHA, c.URL))
	}
	return render.Join(", ", links...)
}

func inParentheses(text render.Text) render.Text {
	return render.Line(render.Dim("("), text, render.Dim(")"))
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
