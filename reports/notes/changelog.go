package notes

import (
	"cmp"
	"slices"
	"strings"

	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/store/model"
)

// ChangelogEntry is an entry that a component's changelog gained.
type ChangelogEntry struct {
	query.ChangelogEntry
	Keys    []string  `json:"change_keys"`
	Changes []*Change `json:"-"` // those that did the work

	words map[string]bool // in lower case
}

func newEntry(stored query.ChangelogEntry) *ChangelogEntry {
	e := &ChangelogEntry{ChangelogEntry: stored, words: map[string]bool{}}
	for _, word := range keyWords(e.Text + " " + strings.Join(e.Items, " ")) {
		e.words[strings.ToLower(word)] = true
	}
	return e
}

// isNotice is true of a known issue or an announcement, behind which there is no work.
func (e *ChangelogEntry) isNotice() bool {
	heading := strings.ToLower(e.Heading)
	return strings.HasPrefix(heading, "known") || strings.HasPrefix(heading, "upcoming")
}

// entriesWritten returns the entries that some changes wrote, as the last of those changes left them.
func entriesWritten(changes []*Change) (entries []*ChangelogEntry) {
	for _, c := range changes {
		for _, edit := range c.ChangelogEdits {
			i := slices.IndexFunc(entries, func(e *ChangelogEntry) bool { return e.Topic == edit.Entry.Topic })
			switch {
			case i < 0 && edit.Action == model.EntryWritten:
				entries = append(entries, newEntry(edit.Entry))
			case i >= 0 && edit.Action == model.EntryReworded:
				entries[i] = newEntry(edit.Entry)
			case i >= 0 && edit.Action == model.EntryRemoved:
				entries = slices.Delete(entries, i, i+1)
			}
		}
	}
	return entries
}

// linkChangelog credits each new entry to the changes that did its work, which then need no line of their own.
// In a short period, an entry that tells of none of its changes only catches up on earlier work.
func (c *Component) linkChangelog(changes []*Change, isShortPeriod bool) {
	gained, isOfPeriod := c.newEntries(), map[*ChangelogEntry]bool{}
	for _, change := range shown(changes) {
		told := c.accountOf(change)
		done := lists.Where(gained, change.wrote)
		if !change.couldDo(len(done)) {
			done = lists.Where(done, func(e *ChangelogEntry) bool {
				return e.likeness(told) != unlike || e.Category == model.Docs && change.Category == model.Docs
			})
		}
		for _, entry := range gained {
			likeness := entry.likeness(told)
			if isOfPeriod[entry] = isOfPeriod[entry] || likeness != unlike; likeness == same && len(done) == 0 {
				done = append(done, entry)
			}
		}
		for _, entry := range done {
			entry.Changes, change.InChangelog, isOfPeriod[entry] = append(entry.Changes, change), true, true
		}
	}
	for _, entry := range c.Changelog {
		entry.Keys = keysOf(entry.Changes)
		entry.Earlier = entry.Earlier || isShortPeriod && !isOfPeriod[entry] && !entry.isNotice()
	}
}

func (c *Change) wrote(entry *ChangelogEntry) bool {
	return slices.ContainsFunc(c.ChangelogEdits, func(edit query.ChangelogEdit) bool {
		return edit.Action == model.EntryWritten && edit.Entry.Topic == entry.Topic
	})
}

// couldDo reports whether a change is large enough for the work of so many entries. One that only edits documents or
// sets a version writes down the work of others.
func (c *Change) couldDo(entries int) bool {
	const entriesPerFile = 2
	worked := lists.Without(c.Touched, func(file query.NotedFile) bool {
		return file.Class.IsChangelog() || file.Class == model.DocsFile || file.Class == model.VersionFile ||
			len(file.Versions) > 0 && !c.Category.IsForUsers()
	})
	return c.Category != model.Version && c.Category != model.Docs && entries <= entriesPerFile*len(worked)
}

func (c *Component) newEntries() []*ChangelogEntry {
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
		blocks = append(blocks, render.Paragraph(render.Warn(
			"Part of its changelog is unknown: a version of it is too large to read, or awaits a sync.")))
	}
	for _, group := range byHeading(c.newEntries()) {
		list := render.List(lists.Map(group, (*ChangelogEntry).item))
		blocks = append(blocks, render.Subsection(strings.TrimSuffix("Changelog: "+group[0].Heading, ": ")), list)
	}
	return blocks
}

// earlierEntries folds away what is not new.
func (c *Component) earlierEntries() render.Folded {
	var list render.List
	for _, entry := range c.Changelog {
		if entry.Earlier {
			list = append(list, render.Item{Text: render.Join(" ", title(entry.Text), aside(entry.Release))})
		}
	}
	return fold("Changelog entries reworded, or about earlier work", list)
}

func (e *ChangelogEntry) item() render.Item {
	text := title(e.Text)
	if e.More != "" {
		text = render.Join(" — ", title(strings.TrimRight(e.Text, ".:")), title(e.More))
	}
	if len(e.Changes) > 0 {
		text = render.Join(" ", text, sources(e.Changes))
	}
	return render.Item{Text: text, Children: bullets(lists.Map(e.Items, title))}
}
