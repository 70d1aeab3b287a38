package main

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"text/tabwriter"

	"rocaudit/ingest"
	"rocaudit/store"
)

// score counts answers about pairs of a release and a mainline commit.
type score struct {
	right, wrong, missed int
	// confirmed counts the wrong ones that are in the release after all. History does not show a backport that was
	// squashed or redone.
	confirmed int
}

func (s *score) add(truth, answer bool) {
	switch {
	case truth && answer:
		s.right++
	case answer:
		s.wrong++
	case truth:
		s.missed++
	}
}

func (s score) plus(o score) score {
	return score{s.right + o.right, s.wrong + o.wrong, s.missed + o.missed, s.confirmed + o.confirmed}
}

func (s score) String() string {
	return fmt.Sprintf("%d\t%s\t%s\t%s", s.right+s.missed, percent(s.right, s.right+s.missed),
		percent(s.right, s.right+s.wrong), percent(s.right+s.confirmed, s.right+s.wrong))
}

// measureDrops rebuilds each repository's releases as drops in another layout, and compares what content says
// with what the history did. An "unknown" counts as a miss. Most pairs are of changes that shipped long ago,
// so it also scores only those that the release before did not hold.
func measureDrops(ctx context.Context, out io.Writer, scratch string, repos []string) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "repository\tpairs\trecall\tprecision\twith git apply\t"+
		"new pairs\trecall\tprecision\twith git apply")
	var total, totalNew score
	for _, repo := range repos {
		all, fresh, err := scoreRepo(ctx, scratch, repo)
		if err != nil {
			return fmt.Errorf("%s: %w", repo, err)
		}
		total, totalNew = total.plus(all), totalNew.plus(fresh)
		fmt.Fprintf(table, "%s\t%v\t%v\n", filepath.Base(repo), all, fresh)
	}
	fmt.Fprintf(table, "all\t%v\t%v\n", total, totalNew)
	return table.Flush()
}

func scoreRepo(ctx context.Context, scratch, repo string) (all, fresh score, err error) {
	truth, err := readHoldings(ctx, scratch, repo, "evidence <> 'content'")
	if err != nil {
		return all, fresh, err
	}
	rebuilt, err := rebuild(ctx, scratch, repo, truth)
	if err != nil {
		return all, fresh, err
	}
	answers, err := readHoldings(ctx, scratch, rebuilt, "true")
	if err != nil {
		return all, fresh, err
	}
	previous := ""
	for _, release := range truth.releases {
		for _, commit := range answers.landed {
			inRelease := labelled{commit.sha, release.label}
			var one score
			one.add(truth.held[inRelease], answers.held[inRelease])
			if one.wrong > 0 && unapplies(ctx, rebuilt, release.sha, commit.sha) {
				one.confirmed++
			}
			all = all.plus(one)
			if previous != "" && !truth.held[labelled{commit.sha, previous}] {
				fresh = fresh.plus(one)
			}
		}
		previous = release.label
	}
	return all, fresh, nil
}

// unapplies reports whether git can take a commit's patch out of a release, which shows that it is there.
func unapplies(ctx context.Context, repo, release, commit string) bool {
	git := func(input []byte, args ...string) ([]byte, error) {
		command := exec.CommandContext(ctx, "git", append([]string{"-C", repo}, args...)...)
		command.Stdin = bytes.NewReader(input)
		return command.Output()
	}
	patch, patchErr := git(nil, "diff-tree", "--patch", "--binary", commit)
	_, indexErr := git(nil, "read-tree", release)
	_, err := git(patch, "apply", "--cached", "--check", "--reverse", "-C1", "--ignore-whitespace")
	return cmp.Or(patchErr, indexErr, err) == nil
}

type holdings struct {
	releases  []labelled        // with their tags, by version
	mainlines []labelled        // with their refs
	landed    []labelled        // the original of each change on a mainline
	held      map[labelled]bool // commits, with the tags of the releases that hold them
}

func readHoldings(ctx context.Context, scratch, repo, condition string) (h holdings, err error) {
	db, err := synced(ctx, scratch, "", ingest.Repo{Name: "measured", URL: repo})
	if err != nil {
		return h, err
	}
	defer func() { _ = db.Close() }()
	var held []labelled
	err = readAll(ctx, db, map[*[]labelled]string{
		&h.releases:  `SELECT sha, tag FROM releases ORDER BY position`,
		&h.mainlines: `SELECT sha, ref FROM refs WHERE kind = 'mainline'`,
		&h.landed:    `SELECT change_key, '' FROM change_components WHERE landed_at IS NOT NULL`,
		&held:        `SELECT sha, tag FROM release_changes JOIN commits USING (change_key) WHERE ` + condition,
	})
	h.held = map[labelled]bool{}
	for _, each := range held {
		h.held[each] = true
	}
	return h, err
}

func readAll(ctx context.Context, db *store.DB, queries map[*[]labelled]string) (err error) {
	for into, query := range queries {
		if *into, err = selectLabelled(ctx, db, query); err != nil {
			return err
		}
	}
	return nil
}

// rebuild makes a repository with the same mainlines, whose releases are one commit each, with all files under src/.
func rebuild(ctx context.Context, scratch, repo string, truth holdings) (string, error) {
	dir, err := os.MkdirTemp(scratch, "drops")
	if err != nil {
		return "", err
	}
	var env []string
	git := func(in, input string, args ...string) string {
		command := exec.CommandContext(ctx, "git",
			append([]string{"-C", in, "-c", "user.name=Release", "-c", "user.email=release@example.com"}, args...)...)
		command.Stdin, command.Stderr, command.Env = strings.NewReader(input), os.Stderr, append(os.Environ(), env...)
		output, failure := command.Output()
		err = cmp.Or(err, failure)
		return strings.TrimSpace(string(output))
	}
	git(dir, "", "init", "--quiet", "--bare", "--initial-branch=none")
	objects := git(repo, "", "rev-parse", "--path-format=absolute", "--git-path", "objects")
	err = cmp.Or(err, os.WriteFile(filepath.Join(dir, "objects", "info", "alternates"), []byte(objects+"\n"), 0o644))
	for _, mainline := range truth.mainlines {
		git(dir, "", "update-ref", mainline.label, mainline.sha)
		git(dir, "", "symbolic-ref", "HEAD", mainline.label)
	}
	var parent []string
	for _, release := range truth.releases {
		tree, date, _ := strings.Cut(git(dir, "", "show", "--no-patch", "--format=%T %cI", release.sha), " ")
		env = []string{"GIT_AUTHOR_DATE=" + date, "GIT_COMMITTER_DATE=" + date}
		moved := git(dir, "040000 tree "+tree+"\tsrc\n", "mktree")
		drop := git(dir, "Drop for "+release.label, append([]string{"commit-tree", moved}, parent...)...)
		git(dir, "", "update-ref", "refs/tags/"+release.label, drop)
		parent = []string{"-p", drop}
	}
	return dir, err
}
