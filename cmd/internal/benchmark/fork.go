//go:build unix

package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
)

const (
	upstreamBranch = "upstream"
	forkReleases   = 40
	forkFolders    = 30 // of forkFolders files each
	// unmergedShare is the last part of the upstream's history, which the fork lacks: one commit in so many.
	unmergedShare = 100
	ownPerMerge   = 5
)

// forkWriter writes an upstream and its fork into one repository, as two branches.
type forkWriter struct {
	*importer
	random   *rand.Rand
	clock    int64
	upstream string            // the mark of its last commit
	unmerged map[string]string // the files that it has changed since the last merge
}

// generateFork writes "fork", the "upstream" that it follows, and a configuration for the two.
func generateFork(folder string, upstreamCommits, ownCommits int) error {
	fork, upstream := filepath.Join(folder, "fork"), filepath.Join(folder, "upstream")
	im, err := startImport(fork)
	if err != nil {
		return err
	}
	w := &forkWriter{importer: im, random: rand.New(rand.NewPCG(1, 2)), clock: 1e9, unmerged: map[string]string{}}
	w.write(upstreamCommits, ownCommits)
	if err := im.close(); err != nil {
		return err
	}
	for _, args := range [][]string{
		{"clone", "--bare", "--single-branch", "--no-tags", "--branch", upstreamBranch, fork, upstream},
		{"-C", fork, "branch", "-D", upstreamBranch},
	} {
		if _, err := git(".", "", args...); err != nil {
			return err
		}
	}
	const config = "[[repo]]\nname = \"fork\"\nurl = \"fork\"\nupstream = \"upstream\"\n"
	return os.WriteFile(filepath.Join(folder, "config.toml"), []byte(config), 0o644)
}

func (w *forkWriter) write(upstreamCommits, ownCommits int) {
	w.commitUpstream()
	w.setRef("refs/heads/"+mainline, w.upstream)
	written, merged := 1, upstreamCommits-upstreamCommits/unmergedShare
	for own := 1; own <= ownCommits; own++ {
		if own%ownPerMerge == 0 {
			for ; written < merged*own/ownCommits; written++ {
				w.commitUpstream()
			}
			w.mergeUpstream()
		}
		mark := w.commit(mainline, w.sign("port", 50), w.sign("port", 50), fmt.Sprintf("Port step %d\n", own))
		w.file(w.path("port"), w.content())
		if perRelease := max(1, ownCommits/forkReleases); own%perRelease == 0 {
			w.setRef(fmt.Sprintf("refs/tags/rocm-%d.0.0", own/perRelease), mark)
		}
	}
	for ; written < upstreamCommits; written++ {
		w.commitUpstream()
	}
}

func (w *forkWriter) commitUpstream() {
	verb := []string{"Add", "Fix", "Simplify", "Remove"}[w.random.IntN(4)]
	author := w.sign("upstream", 3000)
	body := strings.Repeat("The pass had to be told of this case, and now finds it by itself.\n", 1+w.random.IntN(6))
	w.upstream = w.commit(upstreamBranch, author, author, fmt.Sprintf("%s case %d\n\n%s", verb, w.marks, body))
	path := w.path("lib")
	w.unmerged[path] = w.content()
	w.file(path, w.unmerged[path])
}

func (w *forkWriter) mergeUpstream() {
	w.commit(mainline, w.sign("port", 1), w.sign("port", 1), "Merge the upstream\n")
	w.merge(w.upstream)
	for path, content := range w.unmerged {
		w.file(path, content)
	}
	clear(w.unmerged)
}

// sign picks one of a team's people, and moves the clock on.
func (w *forkWriter) sign(team string, people int) string {
	w.clock += 600
	return fmt.Sprintf("%s%d <%[1]s%[2]d@%[1]s.example> %[3]d +0000", team, w.random.IntN(people), w.clock)
}

func (w *forkWriter) path(top string) string {
	return fmt.Sprintf("%s/part%d/file%d.c", top, w.random.IntN(forkFolders), w.random.IntN(forkFolders))
}

func (w *forkWriter) content() string { return fmt.Sprintf("int value = %d;\n", w.random.Int64()) }
