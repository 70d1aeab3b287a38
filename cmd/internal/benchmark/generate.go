//go:build unix

package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
)

const (
	mainline      = "develop"
	changesPerTag = 120 // in each repository
	tagsPerBranch = 4
)

var words = strings.Fields("queue signal stream kernel buffer device event graph memory module handle agent fence")

// project is a made-up repository. Some of its changes are backported, many bump one file, and it is released often.
type project struct {
	*importer
	name          string
	changesPerTag int
	monorepo      *importer // mirrors its mainline; may be nil
	random        *rand.Rand
	changes       int
	release       string   // the newest release branch
	heads         []string // the marks of its pull requests, by number less one
}

func startProject(folder, name string, seed int, monorepo *importer) (*project, error) {
	im, err := startImport(filepath.Join(folder, name))
	if err != nil {
		return nil, err
	}
	p := &project{importer: im, name: name, monorepo: monorepo, random: rand.New(rand.NewPCG(1, uint64(seed)))}
	p.changesPerTag = changesPerTag
	p.commit(mainline, "", p.newCommit("Start "+name, p.newFile()))
	return p, nil
}

// generate writes some projects, and a monorepo that mirrors them.
func generate(folder string, commits, repos int) error {
	monorepo, err := startImport(filepath.Join(folder, "monorepo"))
	if err != nil {
		return err
	}
	projects := make([]*project, max(1, repos-1))
	for i := range projects {
		if projects[i], err = startProject(folder, fmt.Sprint("lib", i+1), i, monorepo); err != nil {
			return errors.Join(err, monorepo.close())
		}
	}
	for i := range commits * 7 / 15 { // each change has a mirror, and one in seven a backport
		p := projects[i%len(projects)]
		p.land(p.newChange())
	}
	for _, p := range projects {
		err = errors.Join(err, p.close())
	}
	return errors.Join(err, monorepo.close())
}

// openPulls adds pull requests, of which most are squashed and some keep a branch. As many earlier ones are still open,
// and every other one of those gets a commit.
func (p *project) openPulls(count, branches int) {
	for i := max(0, len(p.heads)-count); i < len(p.heads); i += 2 {
		p.heads[i] = p.commit("work", p.heads[i], p.newCommit("Answer the review", p.newFile()))
		p.setRef(fmt.Sprintf("refs/pull/%d/head", i+1), p.heads[i])
	}
	for i := range count {
		change, head, number := p.newChange(), p.tips[mainline], len(p.heads)+1
		for _, file := range change.files {
			head = p.commit("work", head, p.newCommit(change.message, file))
		}
		p.heads = append(p.heads, head)
		p.setRef(fmt.Sprintf("refs/pull/%d/head", number), head)
		if i*branches%count < branches {
			p.setRef(fmt.Sprintf("refs/heads/users/topic%d", number), head)
		}
		if change.message += fmt.Sprintf(" (#%d)", number); number%4 != 0 {
			p.land(change)
		}
	}
	p.ask("checkpoint\nget-mark :1") // the answer says that the refs are written
}

func (p *project) land(change commit) {
	if p.changes%p.changesPerTag == 0 {
		p.tag(p.changes / p.changesPerTag)
	}
	p.changes++
	sha := p.ask("get-mark " + p.commit(mainline, "", change))
	if p.changes%7 == 0 {
		backport := change
		backport.message += fmt.Sprintf("\n\n(cherry picked from commit %s)", sha)
		p.commit(p.release, "", backport)
	}
	if p.monorepo != nil {
		change.message += fmt.Sprintf("\n\n[ROCm/%s commit: %s]", p.name, sha)
		change.folder = "projects/" + p.name + "/"
		p.monorepo.commit(mainline, "", change)
	}
}

func (p *project) tag(number int) {
	series, patch := number/tagsPerBranch, number%tagsPerBranch
	version := fmt.Sprintf("%d.%d", 1+series/10, series%10)
	if patch == 0 {
		p.release = "release/rocm-rel-" + version
		p.commit(p.release, p.tips[mainline], p.newCommit("Branch off "+version, p.newFile()))
	}
	p.setRef(fmt.Sprintf("refs/tags/rocm-%s.%d", version, patch), p.tips[p.release])
}

func (p *project) newChange() commit {
	if p.random.IntN(9) == 0 {
		return p.newCommit("Bump the version", file{"VERSION", fmt.Sprintln(p.marks)})
	}
	return p.newCommit(fmt.Sprintf("Fix the %s %s of %s_%d", p.word(), p.word(), p.name, p.marks),
		p.newFile(), p.newFile())
}

func (p *project) newCommit(message string, files ...file) commit {
	const start, pause = 1_000_000_000, 600 // seconds
	signature := fmt.Sprintf("Sam Number%d <sam%[1]d@example.com> %d +0000", p.random.IntN(300), start+pause*p.marks)
	return commit{signature: signature, message: message, files: files}
}

func (p *project) newFile() file {
	f := file{path: fmt.Sprintf("src/%s/%s_%s.cpp", p.word(), p.word(), p.word())}
	for range 8 {
		f.content += fmt.Sprintf("  %s = get_%s(%d);\n", p.word(), p.word(), p.random.Uint32())
	}
	return f
}

func (p *project) word() string { return words[p.random.IntN(len(words))] }
