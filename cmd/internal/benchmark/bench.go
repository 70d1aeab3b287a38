//go:build unix

package main

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

// bench is a rocaudit with a scratch folder for its database, configuration and repositories.
type bench struct {
	out             io.Writer
	binary, scratch string
	baseline        cost // git's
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
	fmt.Fprintf(out, "%-40s %8s %8s %9s %10s %9s\n",
		fmt.Sprint("on ", runtime.NumCPU(), " cores"), "wall s", "CPU s", "peak MiB", "wall ratio", "CPU ratio")
	return measure(&bench{out: out, binary: binary, scratch: scratch})
}

func (b *bench) path(name string) string { return filepath.Join(b.scratch, name) }

func (b *bench) configure(urls []string, pinning string) error {
	var text []byte
	for _, url := range urls {
		text = fmt.Appendf(text, "[[repo]]\nname = %q\nurl = %q\n", filepath.Base(url), url)
	}
	if pinning != "" {
		text = fmt.Appendf(text, "[[repo]]\nname = %q\nurl = %q\npins_only = true\n", filepath.Base(pinning), pinning)
	}
	return os.WriteFile(b.path("config.toml"), text, 0o644)
}

func (b *bench) rocaudit(args ...string) (cost, error) {
	command := exec.Command(b.binary, args...)
	command.Env = append(os.Environ(), "ROCAUDIT_DB="+b.path("db/rocaudit.db"),
		"ROCAUDIT_CONFIG="+b.path("config.toml"), "ROCAUDIT_CACHE="+b.path("cache"))
	return run(command)
}

func (b *bench) print(label string, c cost) {
	fmt.Fprintf(b.out, "%-40s %8.2f %8.2f %9d %10.3f %9.3f\n", label, c.wall.Seconds(), c.cpu.Seconds(), c.peak>>20,
		c.wall.Seconds()/b.baseline.wall.Seconds(), c.cpu.Seconds()/b.baseline.cpu.Seconds())
}

func (b *bench) printSize(label, folder string) error {
	var size int64
	err := filepath.Walk(b.path(folder), func(_ string, info fs.FileInfo, err error) error {
		if err == nil {
			size += info.Size()
		}
		return err
	})
	fmt.Fprintf(b.out, "%s: %d MiB\n", label, size>>20)
	return err
}
