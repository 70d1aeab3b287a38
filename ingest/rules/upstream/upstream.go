// Package upstream tells how a fork stands to the project that it follows: which of its refs have
// each upstream commit, and which commits it lacks.
package upstream

import (
	"regexp"
	"slices"
	"strings"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/parse/message"
	"rocaudit/ingest/rules/category"
	"rocaudit/ingest/rules/change"
	"rocaudit/ingest/rules/release/tracked"
	"rocaudit/store/model"
)

// Input is one fork, and the rules that read messages.
type Input struct {
	History    *history.History
	Parser     *message.Parser
	Classifier *category.Classifier

	Upstream history.Upstream
	Refs     tracked.Refs
	LandedAt []int64 // by commit: when it reached one of the fork's own mainlines, or 0
	Changes  []Change
}

// Change is one of the fork's own.
type Change struct {
	ID       change.ID
	Copies   []history.ID
	InEffect history.Set // the indexes of the refs
}

// Fork is how a fork stands to its upstream.
type Fork struct {
	Commits []Commit // all that the upstream reaches, parents first
	Links   []Link
	Gaps    []Gap
}

// Commit is an upstream's commit in the fork.
type Commit struct {
	ID       history.ID
	LandedAt int64       // 0 if no mainline has merged it
	Merged   history.Set // the indexes of the refs that have it, or a mirror of it, in their history
	InEffect history.Set // those without the ones that reverted it, and with the ones that picked it
}

// Gap is a commit on the upstream's default branch that no mainline has merged or picked.
type Gap struct {
	Commit history.ID
	IsFix  bool
	Mends  history.ID // the commit of the fork that its "Fixes:" line names, or 0
}

type finder struct {
	Input
	h      *history.History
	fork   Fork
	onRefs []history.Set // by commit: the indexes of the refs that have it in their history
}

// Find reads no file. It goes by the graph and by messages.
func Find(in Input) Fork {
	f := &finder{Input: in, h: in.History}
	f.listCommits()
	f.addMirrors()
	f.findLinks()
	f.findGaps()
	return f.fork
}

func (f *finder) listCommits() {
	tips := make([][]history.ID, len(f.Refs))
	for index, ref := range f.Refs {
		tips[index] = []history.ID{ref.Commit}
	}
	f.onRefs = f.h.Reach(tips)
	for id, reached := range f.h.Reach([][]history.ID{f.Upstream.Tips()}) {
		if reached != "" {
			on := f.onRefs[id]
			f.fork.Commits = append(f.fork.Commits, Commit{history.ID(id), f.LandedAt[id], on, on})
		}
	}
}

// find returns a commit of the upstream, or nil if it is none.
func (f *finder) find(id history.ID) *Commit {
	i, found := slices.BinarySearchFunc(f.fork.Commits, id, func(c Commit, id history.ID) int { return int(c.ID - id) })
	if !found {
		return nil
	}
	return &f.fork.Commits[i]
}

// addMirrors lets a monorepo's refs have what they have as a mirror.
func (f *finder) addMirrors() {
	for id := range f.h.Nodes {
		mirrored := f.h.InUpstream(history.ID(id))
		if mirrored == 0 || mirrored == history.ID(id) {
			continue
		}
		if origin := f.find(mirrored); origin != nil {
			origin.Merged = origin.Merged.Union(f.onRefs[id])
			origin.InEffect = origin.Merged
		}
	}
}

// fixesLine is the kernel's way to name the commit that brought a fault in.
var fixesLine = regexp.MustCompile(`(?m)^Fixes: ([0-9a-f]{7,40})\b`)

func (f *finder) findGaps() {
	mainlines := f.Refs.OfKind(model.Mainline)
	if mainlines == "" || f.Upstream.Tip() == 0 {
		return
	}
	var tips []history.ID
	for index := range mainlines.All() {
		tips = append(tips, f.Refs[index].Commit)
	}
	isTaken := func(id history.ID) bool {
		c := f.find(id)
		return c.Merged.Union(c.InEffect).Intersect(mainlines) != ""
	}
	lacking := slices.DeleteFunc(f.h.WithoutMerges(f.h.Only(f.Upstream.Tip(), tips...)), isTaken)
	f.h.Load(lacking)
	for _, id := range lacking {
		f.fork.Gaps = append(f.fork.Gaps, f.gap(id, mainlines))
	}
}

// gap takes no commit for a fix that only mends another which the fork lacks too.
func (f *finder) gap(id history.ID, mainlines history.Set) Gap {
	text := f.h.Commit(id).Text
	mendsOthers := false
	if strings.Contains(text, "Fixes: ") { // far cheaper than the pattern
		for _, match := range fixesLine.FindAllStringSubmatch(text, -1) {
			faulty := f.find(f.h.WithSHA(match[1]))
			if faulty != nil && faulty.InEffect.Intersect(mainlines) != "" {
				return Gap{Commit: id, IsFix: true, Mends: faulty.ID}
			}
			mendsOthers = mendsOthers || faulty != nil
		}
	}
	return Gap{Commit: id, IsFix: !mendsOthers && f.readsAsFix(text)}
}

// readsAsFix judges a message as that of a change to one file of code, since its files are not known.
func (f *finder) readsAsFix(text string) bool {
	_, body, _ := strings.Cut(text, "\n")
	code := category.File{Class: model.CodeFile, Added: 1, Deleted: 1}
	seen := category.Change{Title: f.Parser.Parse(text).Title, Body: body, Files: []category.File{code}}
	_, isFix := category.FixOf(seen, f.Classifier.Of(seen))
	return isFix
}
