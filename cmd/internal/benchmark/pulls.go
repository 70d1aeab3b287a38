//go:build unix

package main

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

const releaseBranch = "release/rocm-rel-7.0"

// pullWriter writes a busy repository. Most pull requests are squashed, some go to a release branch, some keep a
// branch, and many bump one file.
type pullWriter struct {
	*importer
	generator
	tips  map[string]string // marks, by the branches that take pull requests
	heads []string          // marks, by number less one
}

func startPulls(dir string) (*pullWriter, error) {
	im, err := startImport(dir)
	if err != nil {
		return nil, err
	}
	w := &pullWriter{importer: im, generator: generator{random: rand.New(rand.NewPCG(1, 2)), now: 1e9, people: 300}}
	first := w.commitOn(mainline, "", "Start\n", w.edit())
	w.setRef("refs/tags/rocm-7.0.0", first)
	w.tips = map[string]string{mainline: first, releaseBranch: first}
	return w, nil
}

// open adds pull requests, and a commit to every other one of as many earlier ones.
func (w *pullWriter) open(count int) {
	for number := max(1, len(w.heads)-count); number <= len(w.heads); number += 2 {
		w.heads[number-1] = w.commitOn("work", w.heads[number-1], "Answer the review\n", w.edit())
		w.setRef(fmt.Sprintf("refs/pull/%d/head", number), w.heads[number-1])
	}
	for range count {
		w.openOne(len(w.heads) + 1)
	}
	w.ask("checkpoint\nget-mark :1") // the answer says that the refs are written
}

func (w *pullWriter) openOne(number int) {
	onto := mainline
	if number%7 == 0 {
		onto = releaseBranch
	}
	title := fmt.Sprintf("Fix the %s %s of %s_%d", w.word(), w.word(), w.word(), number)
	head, edits := w.tips[onto], []hunk{w.edit(), w.edit()}
	if number%9 == 0 {
		title, edits = "Bump the version", []hunk{{path: "VERSION", lines: []string{fmt.Sprintln(number)}}}
	}
	for _, edit := range edits {
		head = w.commitOn("work", head, title+"\n", edit)
	}
	w.heads = append(w.heads, head)
	w.setRef(fmt.Sprintf("refs/pull/%d/head", number), head)
	if number%5 == 0 {
		w.setRef(fmt.Sprintf("refs/heads/users/topic%d", number), head)
	}
	if number%4 != 0 {
		w.tips[onto] = w.commitOn(onto, w.tips[onto], fmt.Sprintf("%s (#%d)\n", title, number), edits...)
	}
}

func (w *pullWriter) edit() hunk {
	return hunk{path: fmt.Sprintf("src/%s/%s_%s.cpp", w.word(), w.word(), w.word()), lines: w.lines(8)}
}

func (w *pullWriter) commitOn(branch, parent, message string, edits ...hunk) (mark string) {
	w.now += 600
	mark = w.commit(branch, w.signature(), w.signature(), message)
	if parent != "" {
		fmt.Fprintf(w.in, "from %s\n", parent)
	}
	for _, edit := range edits {
		w.file(edit.path, strings.Join(edit.lines, ""))
	}
	return mark
}
