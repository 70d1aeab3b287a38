package notes

import (
	"cmp"
	"slices"
	"strings"

	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
)

// ChangelogEntry is an entry that a component's changelog gained. Its texts are plain, but for backticks around code.
type ChangelogEntry struct {
	Release  string         `json:"release"` // the heading of its part
	Heading  string         `json:"heading"`
	Category query.Category `json:"category"` // of that heading
	Text     string         `json:"text"`
	More     string         `json:"more,omitempty"` // what follows a headline
	Items    []string       `json:"items,omitempty"`
	Earlier  bool           `json:"earlier,omitempty"` // it rewords an old entry, or is about an earlier release
	Keys     []string       `json:"change_keys"`

	Changes []*Change `json:"-"` // those that wrote it, and those that it covers
	topic   int64     // shared by entries of which one rewords another
	sortKey query.Optional
}

// changelogEdit is what a change did with an entry.
type changelogEdit struct {
	entry  ChangelogEntry
	action changelogAction
}

type changelogAction string

const (
	wroteEntry    changelogAction = "wrote"
	rewordedEntry changelogAction = "reworded"
	removedEntry  changelogAction = "removed"
)

// entriesWritten returns the entries that some changes wrote, as the last of those changes left them.
func entriesWritten(changes []*Change) []*ChangelogEntry {
	var entries []*ChangelogEntry
	for _, c := range changes {
		for _, edit := range c.changelogEdits {
			i := slices.IndexFunc(entries, func(e *ChangelogEntry) bool { return e.topic == edit.entry.topic })
			switch {
			case i < 0 && edit.action == wroteEntry:
				entries = append(entries, &edit.entry)
			case i >= 0 && edit.action == rewordedEntry:
				entries[i] = &edit.entry
			case i >= 0 && edit.action == removedEntry:
				entries = slices.Delete(entries, i, i+1)
			}
		}
	}
	return entries
}

// linkChangelog gives each new entry its changes, which then need no line of their own.
func (c *Component) linkChangelog(changes []*Change) {
	news := c.changelogNews()
	finder := newCoverFinder(news)
	for _, change := range shown(changes) {
		covering := lists.Where(news, change.wrote)
		if len(covering) == 0 {
			covering = finder.entriesAbout(change, c.functionsOf(change))
		}
		for _, entry := range covering {
			entry.Changes, change.InChangelog = append(entry.Changes, change), true
		}
	}
	for _, entry := range c.Changelog {
		entry.Keys = []string{}
		for _, change := range entry.Changes {
			entry.Keys = append(entry.Keys, change.Key)
		}
	}
}

// functionsOf returns the public functions that a change adds or removes.
func (c *Component) functionsOf(change *Change) (names []string) {
	for _, list := range [][]Function{c.Surface.Added, c.Surface.Removed} {
		for _, f := range list {
			if f.Key == change.Key {
				names = append(names, f.Name)
			}
		}
	}
	return names
}

func (c *Change) wrote(entry *ChangelogEntry) bool {
	return slices.ContainsFunc(c.changelogEdits, func(edit changelogEdit) bool {
		return edit.action == wroteEntry && edit.entry.topic == entry.topic
	})
}

func (c *Component) changelogNews() []*ChangelogEntry {
	return lists.Where(c.Changelog, func(e *ChangelogEntry) bool { return !e.Earlier })
}

// byHeading groups entries in the order of the notes' own headings.
func byHeading(entries []*ChangelogEntry) [][]*ChangelogEntry {
	groups := lists.GroupBy(entries, func(e *ChangelogEntry) string { return strings.ToLower(e.Heading) })
	slices.SortStableFunc(groups, func(a, b []*ChangelogEntry) int {
		return cmp.Compare(headingIndex(a[0].Category), headingIndex(b[0].Category))
	})
	return groups
}

// changelogBlocks lead a component's section.
func (c *Component) changelogBlocks() (blocks []render.Block) {
	if c.ChangelogUnknown {
		blocks = append(blocks, render.Paragraph(render.Warn("What its changelog gained is unknown; run sync.")))
	}
	for _, group := range byHeading(c.changelogNews()) {
		var list render.List
		for _, entry := range group {
			list = append(list, entry.item())
		}
		blocks = append(blocks, render.Subsection(strings.TrimSuffix("Changelog: "+group[0].Heading, ": ")), list)
	}
	return blocks
}

// earlierEntries folds away what is no news.
func (c *Component) earlierEntries() render.Folded {
	var list render.List
	for _, entry := range c.Changelog {
		if entry.Earlier {
			list = append(list, render.Item{Text: render.Join(" ", title(entry.Text), aside(entry.Release))})
		}
	}
	return fold("Changelog entries reworded, or added for earlier releases", list)
}

func (e *ChangelogEntry) item() render.Item {
	text := title(e.Text)
	if e.More != "" {
		text = render.Join(" — ", title(strings.TrimRight(e.Text, ".:")), title(e.More))
	}
	if len(e.Changes) > 0 {
		text = render.Join(" ", text, sources(e.Changes))
	}
	item := render.Item{Text: text}
	for _, inner := range e.Items {
		item.Children = append(item.Children, render.Item{Text: title(inner)})
	}
	return item
}
