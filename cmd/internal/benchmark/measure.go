//go:build unix

package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
)

// repeats is the number of runs behind each median. The first sync and git run once.
const repeats = 3

// bench is a rocaudit with a scratch folder for its database, configuration and repositories.
type bench struct {
	out     io.Writer
	binary  string
	scratch string
	config  string
	views   []*view

	baseline cost
}

// withBench builds rocaudit unless a binary is given.
func withBench(out io.Writer, binary string, measure func(*bench) error) error {
	scratch, err := os.MkdirTemp("", "rocaudit-benchmark")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	if binary == "" {
		binary = filepath.Join(scratch, "rocaudit")
		if _, err := run(exec.Command("go", "build", "-o", binary, "rocaudit/cmd/rocaudit")); err != nil {
			return err
		}
	}
	return measure(&bench{out: out, binary: binary, scratch: scratch})
}

func (b *bench) timeFolder(folder string, names []string, pinning string) error {
	if err := b.setUp(folder, names); err != nil {
		return err
	}
	for _, step := range []func() error{b.timeGit, b.timeFirstSync, b.timeCommands, b.timeDay} {
		if err := step(); err != nil {
			return err
		}
	}
	if pinning == "" {
		return nil
	}
	return b.timePins(pinning)
}

func (b *bench) setUp(folder string, names []string) error {
	if len(names) == 0 {
		entries, err := os.ReadDir(folder)
		if err != nil {
			return err
		}
		for _, entry := range slices.DeleteFunc(entries, func(e os.DirEntry) bool { return e.Type().IsRegular() }) {
			names = append(names, entry.Name())
		}
	}
	if len(names) == 0 {
		return fmt.Errorf("no repositories in %s; put some there, or use -generate", folder)
	}
	var config strings.Builder
	for _, name := range names {
		v, err := newView(filepath.Join(folder, name), filepath.Join(b.scratch, "repos", name))
		if err != nil {
			return err
		}
		b.views = append(b.views, v)
		fmt.Fprintf(&config, "[[repo]]\nname = %q\nurl = %q\n", strings.TrimSuffix(name, ".git"), v.dir)
	}
	return b.configure(config.String())
}

// configure adds to the configuration.
func (b *bench) configure(text string) error {
	b.config += text
	return os.WriteFile(filepath.Join(b.scratch, "config.toml"), []byte(b.config), 0o644)
}

func (b *bench) database(folder string) string {
	return filepath.Join(b.scratch, folder, "rocaudit.db")
}

// rocaudit runs a command on the database in a folder of the scratch folder.
func (b *bench) rocaudit(folder string, args ...string) (cost, error) {
	command := exec.Command(b.binary, args...)
	command.Env = append(os.Environ(), "ROCAUDIT_DB="+b.database(folder),
		"ROCAUDIT_CONFIG="+filepath.Join(b.scratch, "config.toml"), "ROCAUDIT_CACHE="+filepath.Join(b.scratch, "cache"))
	return run(command)
}

func (b *bench) timeGit() error {
	commits, err := countCommits(b.views)
	if err != nil {
		return err
	}
	b.printHeader(fmt.Sprintf("%d repositories, %d commits", len(b.views), commits))
	for _, v := range b.views {
		c, err := v.baseline()
		if err != nil {
			return err
		}
		b.baseline = b.baseline.plus(c)
	}
	b.print("git log --numstat", b.baseline)
	return nil
}

func (b *bench) timeFirstSync() error {
	c, err := b.rocaudit("first", "sync")
	if err != nil {
		return err
	}
	info, err := os.Stat(b.database("first"))
	if err != nil {
		return err
	}
	b.print(fmt.Sprintf("first sync (database: %d MiB)", info.Size()>>20), c)
	return nil
}

func (b *bench) timeCommands() error {
	sha, at, err := b.views[0].newest()
	if err != nil {
		return err
	}
	year, number := at.Add(-week).ISOWeek()
	// A range that starts at a commit is not stored, and is worked out for the command.
	start, err := git(b.views[0].dir, "", "rev-list", "-1", "--first-parent", "--skip=20", sha)
	if err != nil {
		return err
	}
	for _, step := range []struct {
		label string
		args  []string
	}{
		{"sync with nothing new", []string{"sync"}},
		{"report", []string{"report"}},
		{"notes", []string{"notes", "--week", fmt.Sprintf("%d-W%02d", year, number)}},
		{"show", []string{"show", sha[:10]}},
		{"audit", []string{"audit"}},
		{"notes of a range that is not stored", []string{"notes", "--release", cmp.Or(start, sha) + ".." + sha}},
	} {
		c, err := median(func() (cost, error) { return b.rocaudit("first", step.args...) })
		if err != nil {
			return err
		}
		b.print(step.label, c)
	}
	return nil
}

// timePins adds a repository that is read for its pins alone, which has all conclusions worked out again.
// So it also times that with nothing to read.
func (b *bench) timePins(repo string) error {
	path, err := filepath.Abs(repo)
	if err != nil {
		return err
	}
	added := fmt.Sprintf("[[repo]]\nname = 'pins'\nurl = %q\npins_only = true\n", path)
	for _, step := range []struct{ label, config string }{
		{"sync that adds a repository of pins", added},
		{"the same with its pins already read", "monorepo = false\n"},
	} {
		if err := b.configure(step.config); err != nil {
			return err
		}
		c, err := b.rocaudit("first", "sync")
		if err != nil {
			return err
		}
		b.print(step.label, c)
	}
	return nil
}

// timeDay syncs each repository as it was a day before its newest commit, and times the sync from there.
func (b *bench) timeDay() error {
	before, err := b.moveRefs((*view).rewind)
	if err != nil {
		return err
	}
	if _, err := b.rocaudit("earlier", "sync"); err != nil {
		return err
	}
	after, err := b.moveRefs(func(v *view) error { return v.setRefs(v.refs) })
	if err != nil {
		return err
	}
	c, err := median(func() (cost, error) {
		earlier, copied := filepath.Dir(b.database("earlier")), filepath.Dir(b.database("day"))
		if err := errors.Join(os.RemoveAll(copied), os.CopyFS(copied, os.DirFS(earlier))); err != nil {
			return cost{}, err
		}
		syscall.Sync() // or the sync would pay for writing out the copy
		return b.rocaudit("day", "sync")
	})
	if err != nil {
		return err
	}
	b.print(fmt.Sprintf("sync of a day (%d commits)", after-before), c)
	return nil
}

// moveRefs returns the number of commits afterwards.
func (b *bench) moveRefs(move func(*view) error) (int, error) {
	for _, v := range b.views {
		if err := move(v); err != nil {
			return 0, err
		}
	}
	return countCommits(b.views)
}

func median(once func() (cost, error)) (cost, error) {
	costs := make([]cost, repeats)
	for i := range costs {
		var err error
		if costs[i], err = once(); err != nil {
			return cost{}, err
		}
	}
	slices.SortFunc(costs, func(a, b cost) int { return cmp.Compare(a.wall, b.wall) })
	return costs[repeats/2], nil
}

func (b *bench) printHeader(subject string) {
	fmt.Fprintf(b.out, "%s, %d cores\n\n", subject, runtime.NumCPU())
	fmt.Fprintf(b.out, "%-36s %8s %8s %9s %10s %9s\n", "", "wall s", "CPU s", "peak MiB", "wall ratio", "CPU ratio")
}

func (b *bench) print(label string, c cost) {
	fmt.Fprintf(b.out, "%-36s %8.2f %8.2f %9d %10.3f %9.3f\n", label, c.wall.Seconds(), c.cpu.Seconds(), c.peak>>20,
		c.wall.Seconds()/b.baseline.wall.Seconds(), c.cpu.Seconds()/b.baseline.cpu.Seconds())
}
