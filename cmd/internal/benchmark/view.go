//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

const (
	day  = 24 * time.Hour
	week = 7 * day
)

// view borrows a repository's objects and has refs of its own, so the original is never written to.
type view struct {
	dir  string
	refs map[string]string // as in the original
}

func newView(original, dir string) (*view, error) {
	facts, err := git(original, "", "rev-parse", "--path-format=absolute", "--git-path", "objects",
		"--symbolic-full-name", "HEAD")
	if err != nil {
		return nil, err
	}
	objects, head, _ := strings.Cut(facts, "\n")
	if _, err := git(".", "", "init", "--bare", "--initial-branch", strings.TrimPrefix(head, "refs/heads/"),
		dir); err != nil {
		return nil, err
	}
	if err := os.WriteFile(filepath.Join(dir, "objects", "info", "alternates"), []byte(objects+"\n"),
		0o644); err != nil {
		return nil, err
	}
	listed, err := git(original, "", "for-each-ref", "--format=%(refname) %(objectname)", "refs/heads", "refs/tags")
	if err != nil {
		return nil, err
	}
	v := &view{dir: dir, refs: map[string]string{}}
	for line := range strings.SplitSeq(listed, "\n") {
		name, sha, _ := strings.Cut(line, " ")
		v.refs[name] = sha
	}
	return v, v.setRefs(v.refs)
}

// setRefs deletes a ref whose SHA is empty.
func (v *view) setRefs(refs map[string]string) error {
	var commands strings.Builder
	for name, sha := range refs {
		if sha == "" {
			fmt.Fprintf(&commands, "delete %s\n", name)
		} else {
			fmt.Fprintf(&commands, "update %s %s\n", name, sha)
		}
	}
	if _, err := git(v.dir, commands.String(), "update-ref", "--stdin"); err != nil {
		return err
	}
	_, err := git(v.dir, "", "pack-refs", "--all")
	return err
}

// baseline times git's line counts. git stops at a missing blob, so an empty one stands in for each.
func (v *view) baseline() (cost, error) {
	missing, err := git(v.dir, "", "rev-list", "--objects", "--branches", "--tags", "--missing=print", "--quiet")
	if err != nil {
		return cost{}, err
	}
	empty, err := git(v.dir, "", "hash-object", "-w", "--stdin")
	if err != nil {
		return cost{}, err
	}
	standIns := map[string]string{}
	for _, blob := range strings.Fields(missing) {
		standIns["refs/replace/"+strings.TrimPrefix(blob, "?")] = empty
	}
	if err := v.setRefs(standIns); err != nil {
		return cost{}, err
	}
	return run(exec.Command("git", "-C", v.dir, "log", "--branches", "--tags", "--numstat", "-M"))
}

// newest returns the newest non-merge commit.
func (v *view) newest() (sha string, at time.Time, err error) {
	line, err := git(v.dir, "", "log", "-1", "--branches", "--no-merges", "--format=%H %ct")
	if err != nil {
		return "", at, err
	}
	var seconds int64
	_, err = fmt.Sscan(line, &sha, &seconds)
	return sha, time.Unix(seconds, 0).UTC(), err
}

// rewind takes away the repository's last day.
func (v *view) rewind() error {
	_, newest, err := v.newest()
	if err != nil {
		return err
	}
	cutoff := newest.Add(-day).Unix()
	listed, err := git(v.dir, "", "for-each-ref", "--format=%(refname) %(creatordate:unix)", "refs/heads", "refs/tags")
	if err != nil {
		return err
	}
	earlier := map[string]string{}
	for line := range strings.SplitSeq(listed, "\n") {
		name, date, _ := strings.Cut(line, " ")
		if at, _ := strconv.ParseInt(date, 10, 64); at <= cutoff {
			continue
		}
		if earlier[name] = ""; strings.HasPrefix(name, "refs/heads/") {
			if earlier[name], err = git(v.dir, "", "rev-list", "-1", "--first-parent",
				fmt.Sprint("--min-age=", cutoff), name); err != nil {
				return err
			}
		}
	}
	return v.setRefs(earlier)
}

func countCommits(views []*view) (total int, err error) {
	for _, v := range views {
		text, err := git(v.dir, "", "rev-list", "--count", "--branches", "--tags")
		if err != nil {
			return 0, err
		}
		count, _ := strconv.Atoi(text)
		total += count
	}
	return total, nil
}
