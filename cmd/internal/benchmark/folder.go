//go:build unix

package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// timeFolder times a first sync, in which the first repository's default branch lacks its last commits, the sync that
// adds those, and the reports. Given a repository that pins others, it times another first sync with that one too.
func (b *bench) timeFolder(folder string, names []string, pinning string) error {
	if len(names) == 0 {
		entries, _ := os.ReadDir(folder)
		for _, entry := range slices.DeleteFunc(entries, func(e os.DirEntry) bool { return e.Type().IsRegular() }) {
			names = append(names, entry.Name())
		}
	}
	if len(names) == 0 {
		return fmt.Errorf("no repositories in %s; put some there, or use -generate", folder)
	}
	var clones []string
	for _, name := range names {
		clone := b.path("repos/" + strings.TrimSuffix(name, ".git"))
		c, err := timeGitLog(filepath.Join(folder, name), clone)
		if err != nil {
			return err
		}
		clones, b.baseline = append(clones, clone), b.baseline.plus(c)
	}
	b.print("git log --numstat", b.baseline)
	err := cmp.Or(b.configure(clones, ""), b.timeCommands(clones[0]), b.printSize("database", "db"))
	if err != nil || pinning == "" {
		return err
	}
	if pinning, err = filepath.Abs(pinning); err != nil {
		return err
	}
	if err := cmp.Or(os.RemoveAll(b.path("db")), b.configure(clones, pinning)); err != nil {
		return err
	}
	c, err := b.rocaudit("sync")
	b.print("first sync with pins", c)
	return err
}

// timeGitLog works in a clone that borrows the objects, so the original is never written to. git stops at a missing
// blob, so an empty one stands in for each.
func timeGitLog(original, clone string) (cost, error) {
	if _, err := git(".", "", "clone", "--bare", "--shared", original, clone); err != nil {
		return cost{}, err
	}
	missing, listErr := git(clone, "", "rev-list", "--objects", "--branches", "--tags", "--missing=print", "--quiet")
	empty, writeErr := git(clone, "", "hash-object", "-w", "--stdin")
	var standIns strings.Builder
	for _, blob := range strings.Fields(missing) {
		fmt.Fprintf(&standIns, "update refs/replace/%s %s\n", strings.TrimPrefix(blob, "?"), empty)
	}
	_, updateErr := git(clone, standIns.String(), "update-ref", "--stdin")
	c, err := run(exec.Command("git", "-C", clone, "log", "--branches", "--tags", "--numstat", "-M"))
	return c, cmp.Or(listErr, writeErr, updateErr, err)
}

func (b *bench) timeCommands(clone string) error {
	line, err := git(clone, "", "log", "-1", "--format=%H %ct")
	var tip string
	var seconds int64
	if _, scanErr := fmt.Sscan(line, &tip, &seconds); scanErr != nil {
		return cmp.Or(err, scanErr)
	}
	older, err := git(clone, "", "rev-parse", tip+"~20")
	if err != nil {
		return err
	}
	year, week := time.Unix(seconds, 0).UTC().ISOWeek()
	for _, step := range []struct{ label, head, command string }{
		{"first sync", older, "sync"},
		{"sync of 20 commits", tip, "sync"},
		{"sync with nothing new", tip, "sync"},
		{"report", tip, "report"},
		{"notes", tip, fmt.Sprintf("notes --week %d-W%02d", year, week)},
		{"show", tip, "show " + tip},
		{"audit", tip, "audit"},
		{"range that is not stored", tip, "report changes --release " + older + ".." + tip},
	} {
		if _, err := git(clone, "", "update-ref", "HEAD", step.head); err != nil {
			return err
		}
		c, err := b.rocaudit(strings.Fields(step.command)...)
		if err != nil {
			return err
		}
		b.print(step.label, c)
	}
	return nil
}
