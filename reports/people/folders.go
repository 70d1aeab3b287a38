package people

import (
	"cmp"
	"maps"
	"math"
	"path"
	"slices"
	"strings"

	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/store"
)

// knowledge is what a change still tells of its files: half after a year, by when others have changed much of them.
func knowledge(at, now query.Moment) float64 { return math.Exp2(float64(at-now) / float64(year)) }

// place is a file or a folder of a component.
type place struct{ component, path string }

// edit is a person's change.
type edit struct {
	change int64
	by     *career
	at     query.Moment
}

// tree holds the files that exist, each with the edits that it has had under any name.
type tree map[place][]edit

// apply takes edits in the order of their landing. by is nil for a bot.
func (t tree) apply(e query.FileEdit, by *career) {
	old := place{e.Component, e.OldPath}
	edits := t[old]
	if delete(t, old); e.Deletes {
		return
	}
	if by != nil && !e.IsBulk {
		edits = append(edits, edit{e.Change, by, e.At})
	}
	t[place{e.Component, e.Path}] = edits
}

// riskyFolder is one whose present files were mostly written by people who have left.
type riskyFolder struct {
	Component string  `json:"component"`
	Folder    string  `json:"folder"`
	Changes   int     `json:"changes"`
	ByLeavers int     `json:"changes_by_leavers"`
	Leavers   []tally `json:"leavers"`    // most changes first
	KnowsBest *tally  `json:"knows_best"` // among those still at work

	lost float64 // the leavers' knowledge
}

// foldersAtRisk returns the topmost ones, where the most was lost most lately first.
func (t tree) foldersAtRisk() (risky []*riskyFolder) {
	edits, now := map[place][]edit{}, query.Moment(0)
	for file, own := range t {
		for folder := path.Dir(file.path); folder != "." && folder != "/"; folder = path.Dir(folder) {
			edits[place{file.component, folder}] = append(edits[place{file.component, folder}], own...)
		}
		for _, e := range own {
			now = max(now, e.at)
		}
	}
	// With its slash, a folder sorts right before all that is in it.
	for _, folder := range slices.SortedFunc(maps.Keys(edits), func(a, b place) int {
		return cmp.Or(strings.Compare(a.component, b.component), strings.Compare(a.path+"/", b.path+"/"))
	}) {
		if n := len(risky); n > 0 && risky[n-1].Component == folder.component &&
			strings.HasPrefix(folder.path, risky[n-1].Folder+"/") {
			continue
		}
		if f := weigh(folder, edits[folder], now); f.ByLeavers >= regularChanges && 2*f.ByLeavers > f.Changes {
			risky = append(risky, f)
		}
	}
	slices.SortStableFunc(risky, func(a, b *riskyFolder) int { return cmp.Compare(b.lost, a.lost) })
	return risky
}

func weigh(folder place, edits []edit, now query.Moment) *riskyFolder {
	// A sum of floats depends on their order.
	slices.SortFunc(edits, func(a, b edit) int {
		return cmp.Or(cmp.Compare(a.at, b.at), cmp.Compare(a.change, b.change))
	})
	edits = slices.Compact(edits)
	f := &riskyFolder{Component: folder.component, Folder: folder.path, Changes: len(edits)}
	byPerson := lists.GroupBy(edits, func(e edit) *career { return e.by })
	slices.SortFunc(byPerson, func(a, b []edit) int { return cmp.Or(len(b)-len(a), a[0].by.Compare(b[0].by.Person)) })
	best := 0.0
	for _, own := range byPerson {
		p, weight := own[0].by, 0.0
		for _, e := range own {
			weight += knowledge(e.at, now)
		}
		if p.LeftOn != 0 {
			f.Leavers = append(f.Leavers, tally{p.Key, p.Name, len(own)})
			f.ByLeavers, f.lost = f.ByLeavers+len(own), f.lost+weight
		} else if p.isActive && weight > best {
			f.KnowsBest, best = &tally{p.Key, p.Name, len(own)}, weight
		}
	}
	return f
}

// findFoldersAtRisk keeps those in which one of the report's leavers wrote.
func (c *contributors) findFoldersAtRisk(tx *store.Tx) error {
	if len(c.Left) == 0 || len(c.scope.Paths) > 0 {
		return nil
	}
	files := tree{}
	err := c.scope.AtAnyTime().ByAnybody().EachFileEdit(tx, c.options.Exclude,
		func(e query.FileEdit) { files.apply(e, c.careers[e.PersonKey]) })
	isListed := func(t tally) bool { return slices.Contains(c.Left, c.careers[t.Key]) }
	for _, f := range files.foldersAtRisk() {
		if slices.ContainsFunc(f.Leavers, isListed) {
			c.AtRisk = append(c.AtRisk, f)
		}
	}
	return err
}

func (c *contributors) folderBlocks(limit int) []render.Block {
	table := render.NewTable(render.Left("Component"), render.Left("Folder"), render.Right("Changes"),
		render.Right("By leavers"), render.Left("Knows it best now"), render.Wide("Who has left"))
	for _, f := range c.AtRisk {
		best := render.Warn("nobody")
		if f.KnowsBest != nil {
			best = fewTallies([]tally{*f.KnowsBest})
		}
		table.Add(render.Plain(f.Component), render.Mono(f.Folder), render.Count(f.Changes),
			render.Plain(percent(f.ByLeavers, f.Changes)), best, fewTallies(f.Leavers))
	}
	return section("Folders at risk: "+render.Number(len(c.AtRisk))+", mostly written by people who have left",
		table, limit)
}
