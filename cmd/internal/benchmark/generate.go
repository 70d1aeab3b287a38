//go:build unix

package main

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
)

// The shape of a generated history. All counts but that of the files grow with its size.
const (
	commitsPerChange = 2.14 // the original, its mirror, and a share of backports and merges
	commitsPerTag    = 250  // for each component; all are released together
	commitsPerPerson = 100
	tagsPerBranch    = 4
	filesPerRepo     = 600
	linesPerFile     = 48
	lastDate         = 1735689600 // 2025-01-01
	longestPause     = 75 * 60    // seconds between two changes
	longestHistory   = 10 * 365 * 24 * 60 * 60
)

var words = strings.Fields("queue signal stream kernel buffer device event graph memory module handle agent fence " +
	"cache packet trace")

// component is a standalone repository. Each one marks its backports in another way.
type component struct {
	*importer
	name                            string
	hasChangeIDs, notesPicks, drops bool
	main, release                   branch
}

type branch struct {
	name, tip string
	files     map[string][]string
}

// change overwrites some lines in some files.
type change struct {
	author, message string
	hunks           []hunk
}

type hunk struct {
	path  string
	start int
	lines []string
}

type generator struct {
	random     *rand.Rand
	now, pause int
	people     int
	monorepo   *importer
	components []*component
}

// kinds are the ways of working that the components take in turn.
var kinds = []component{
	{name: "alpha", hasChangeIDs: true},
	{name: "beta", hasChangeIDs: true, notesPicks: true},
	{name: "gamma", notesPicks: true},
	{name: "delta"},
	{name: "epsilon", hasChangeIDs: true},
	{name: "zeta", hasChangeIDs: true, drops: true},
}

func newComponents(count int) (components []*component) {
	for i := range count {
		c := kinds[i%len(kinds)]
		if round := i / len(kinds); round > 0 {
			c.name += fmt.Sprint(round + 1)
		}
		components = append(components, &c)
	}
	return components
}

// generate writes some repositories. One is a monorepo that mirrors each commit of the others' mainlines.
func generate(folder string, commits, repos int) (err error) {
	if repos < 2 {
		return errors.New("a history needs a monorepo and at least one other repository")
	}
	changes := max(1, int(float64(commits)/commitsPerChange))
	g := &generator{
		random:     rand.New(rand.NewPCG(1, 2)),
		pause:      max(1, min(longestPause, longestHistory/changes)),
		people:     1 + commits/commitsPerPerson,
		components: newComponents(repos - 1),
	}
	g.now = lastDate - changes*g.pause
	if g.monorepo, err = startImport(filepath.Join(folder, "monorepo")); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, g.monorepo.close()) }()
	for _, c := range g.components {
		if c.importer, err = startImport(filepath.Join(folder, c.name)); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, c.close()) }()
		c.main = branch{name: mainline, files: map[string][]string{}}
		g.land(c, g.newChange(c))
	}
	tags := max(1, commits/len(g.components)/commitsPerTag)
	for tag := range tags {
		for range changes / tags {
			g.work()
		}
		for _, c := range g.components {
			g.release(c, tag)
		}
	}
	return nil
}

// work lands one change. Some are then backported or reverted.
func (g *generator) work() {
	g.now += g.pause
	c := g.components[g.random.IntN(len(g.components))]
	work := g.newChange(c)
	undo := c.main.inverse(work.hunks)
	sha := g.land(c, work)
	switch dice := g.random.IntN(100); {
	case dice < 10 && c.release.tip != "":
		if c.notesPicks {
			work.message += fmt.Sprintf("\n(cherry picked from commit %s)\n", sha)
		}
		c.release.tip = c.commit(c.release.name, work.author, g.signature(), work.message)
		c.release.apply(c.importer, "", work.hunks)
	case dice == 10:
		subject, _, _ := strings.Cut(work.message, "\n")
		g.land(c, change{g.signature(), fmt.Sprintf("Revert \"%s\"\n\nThis reverts commit %s.\n", subject, sha), undo})
	}
}

// land commits to the mainline, at times through a merge, and mirrors the commit.
func (g *generator) land(c *component, work change) (sha string) {
	onto := mainline
	if c.main.tip != "" && g.random.IntN(50) == 0 {
		onto = "topic"
		c.setRef("refs/heads/topic", c.main.tip)
	}
	committer := g.signature()
	c.main.tip = c.commit(onto, work.author, committer, work.message)
	c.main.apply(c.importer, "", work.hunks)
	sha = c.sha(c.main.tip)
	if topic := c.main.tip; onto != mainline {
		c.main.tip = c.commit(mainline, committer, committer, "Merge branch 'topic'\n")
		c.merge(topic)
		c.main.apply(c.importer, "", work.hunks)
	}
	g.monorepo.commit(mainline, work.author, committer,
		fmt.Sprintf("%s\n[ROCm/%s commit: %s]\n", work.message, c.name, sha))
	c.main.apply(g.monorepo, "projects/"+c.name+"/", work.hunks)
	return sha
}

func (g *generator) release(c *component, number int) {
	series, patch := number/tagsPerBranch, number%tagsPerBranch
	version := fmt.Sprintf("%d.%d", 1+series/10, series%10)
	if patch == 0 {
		c.release = branch{name: "release/rocm-rel-" + version, tip: c.main.tip, files: maps.Clone(c.main.files)}
		c.setRef("refs/heads/"+c.release.name, c.release.tip)
	}
	tagged := c.release.tip
	if c.drops {
		tagged = c.commit("drops", g.signature(), g.signature(), fmt.Sprintf("Release %s.%d\n", version, patch))
		c.folder("code", c.release.tip, "src")
	}
	c.setRef(fmt.Sprintf("refs/tags/rocm-%s.%d", version, patch), tagged)
}

func (g *generator) newChange(c *component) change {
	verb := []string{"Fix", "Add", "Improve", "Remove"}[g.random.IntN(4)]
	work := change{author: g.signature(), message: fmt.Sprintf("SWDEV-%d - %s the %s %s of %s_%d\n\n%s",
		100000+g.now/g.pause/2, verb, g.word(), g.word(), g.word(), g.random.IntN(1000), g.lines(1)[0])}
	if c.hasChangeIDs {
		work.message += fmt.Sprintf("\nChange-Id: I%016x%016x%08x\n", g.random.Uint64(), g.random.Uint64(),
			g.random.Uint32())
	}
	first := g.random.IntN(filesPerRepo)
	for i := range 1 + g.random.IntN(4) {
		file := (first + i) % filesPerRepo
		h := hunk{
			path: fmt.Sprintf("src/%s/%s_%d.cpp", words[file%len(words)], c.name, file), lines: g.lines(linesPerFile),
		}
		if c.main.files[h.path] != nil {
			h.start, h.lines = g.random.IntN(linesPerFile-8), h.lines[:1+g.random.IntN(8)]
		}
		work.hunks = append(work.hunks, h)
	}
	return work
}

func (g *generator) signature() string {
	person := g.random.IntN(g.people)
	return fmt.Sprintf("Sam Number%d <sam%[1]d@example.com> %d +0000", person, g.now)
}

func (g *generator) word() string { return words[g.random.IntN(len(words))] }

func (g *generator) lines(count int) []string {
	lines := make([]string, count)
	for i := range lines {
		lines[i] = fmt.Sprintf("  %s = get_%s(%d);\n", g.word(), g.word(), g.random.Uint32())
	}
	return lines
}

// apply edits the branch's files and adds them to the open commit. A second call only adds them.
func (b *branch) apply(to *importer, prefix string, hunks []hunk) {
	for _, h := range hunks {
		lines := make([]string, linesPerFile) // another branch may share the old ones
		copy(lines, b.files[h.path])
		copy(lines[h.start:], h.lines)
		b.files[h.path] = lines
		to.file(prefix+h.path, strings.Join(lines, ""))
	}
}

// inverse returns the hunks that will undo those about to be applied. A new file stays, empty.
func (b *branch) inverse(hunks []hunk) []hunk {
	undo := slices.Clone(hunks)
	for i, h := range undo {
		undo[i].lines = make([]string, len(h.lines))
		if old := b.files[h.path]; old != nil {
			copy(undo[i].lines, old[h.start:])
		}
	}
	return undo
}
