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
	var tickets, authors, links, reverted, replaced, branches, releases, flags []render.Text
	for _, c := range changes {
		tickets = appendNew(tickets, lists.Map(c.Tickets, ticketLink)...)
		authors = appendNew(authors, render.Dim(c.credited().Name))
		links = appendNew(append(links, c.link()), c.pullLinks()...)
		for _, undone := range c.Reverts {
			reverted = appendNew(reverted, commit(undone.SHA, undone.URL))
		}
		replaced = append(replaced, lists.Map(c.Supersedes, (*Change).link)...)
		branches = appendNew(branches, lists.Map(c.Branches, render.Mono)...)
		if c.ShippedIn != "" {
			releases = appendNew(releases, render.Mono(c.ShippedIn))
		}
		for _, flag := range c.Flags {
			flags = appendNew(flags, render.Warn("["+string(flag)+"]"))
		}
	}
	return render.Join(" ", inParentheses(render.Join("; ",
		render.Join(", ", tickets...), inWords(authors), render.Join(", ", links...),
		labelled("reverts ", reverted), labelled("replaces ", replaced),
		labelled("on ", branches), labelled("already in ", releases),
	)), render.Join(" ", flags...))
}

// mention is the line of a change that has its entry elsewhere.
func mention(c *Change) render.Text { return render.Join(" ", title(c.Text), inParentheses(c.link())) }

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

func (c *Change) link() render.Text { return commit(c.SHA, c.URL) }

func ticketLink(ticket query.NotedTicket) render.Text {
	return render.Link(render.Dim(ticket.ID), ticket.URL)
}

func (c *Change) pullLinks() []render.Text {
	return lists.Map(c.Pulls, func(pull query.NotedPull) render.Text {
		if pull.Repo == c.Component {
			pull.Repo = ""
		}
		return render.Link(render.Plainf("%s#%d", pull.Repo, pull.Number), pull.URL)
	})
}

func commits(changes []*Change) render.Text {
	return render.Abridged(lists.Map(changes, (*Change).link), few)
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

func appendNew(texts []render.Text, more ...render.Text) []render.Text {
	for _, text := range more {
		if !slices.ContainsFunc(texts, func(other render.Text) bool { return slices.Equal(other, text) }) {
			texts = append(texts, text)
		}
	}
	return texts
}
