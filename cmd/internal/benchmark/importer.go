//go:build unix

package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
)

const mainline = "develop"

// importer writes a new bare repository, as one pack, through "git fast-import". A failure shows at close.
type importer struct {
	process *exec.Cmd
	stdin   io.Closer
	in      *bufio.Writer
	answers *bufio.Scanner
	marks   int
}

func startImport(dir string) (*importer, error) {
	if _, err := os.Stat(dir); err == nil {
		return nil, fmt.Errorf("%s exists; generate into an empty folder", dir)
	}
	if _, err := git(".", "", "init", "--bare", "--initial-branch", mainline, dir); err != nil {
		return nil, err
	}
	process := exec.Command("git", "-C", dir, "-c", "pack.compression=1", "fast-import", "--quiet", "--force")
	process.Stderr = os.Stderr
	// Without this, glibc grows and shrinks git's heap for every object, which doubles the time.
	process.Env = append(os.Environ(), "MALLOC_TOP_PAD_=16777216")
	stdin, inErr := process.StdinPipe()
	stdout, outErr := process.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return nil, err
	}
	return &importer{
		process: process, stdin: stdin, in: bufio.NewWriterSize(stdin, 1<<16), answers: bufio.NewScanner(stdout),
	}, process.Start()
}

func (im *importer) close() error {
	return errors.Join(im.in.Flush(), im.stdin.Close(), im.process.Wait())
}

// commit starts a commit, to which the calls that follow add. It returns its mark.
func (im *importer) commit(branch, author, committer, message string) string {
	im.marks++
	fmt.Fprintf(im.in, "commit refs/heads/%s\nmark :%d\nauthor %s\ncommitter %s\n", branch, im.marks, author, committer)
	im.data(message)
	return fmt.Sprint(":", im.marks)
}

func (im *importer) merge(mark string) { fmt.Fprintf(im.in, "merge %s\n", mark) }

func (im *importer) file(path, content string) {
	fmt.Fprintf(im.in, "M 100644 inline %s\n", path)
	im.data(content)
}

// folder puts a folder of an earlier commit at a path.
func (im *importer) folder(path, mark, from string) {
	entry, _, _ := strings.Cut(im.ask("ls "+mark+" "+from), "\t")
	fmt.Fprintf(im.in, "M 040000 %s %s\n", strings.TrimPrefix(entry, "040000 tree "), path)
}

func (im *importer) setRef(ref, mark string) { fmt.Fprintf(im.in, "reset %s\nfrom %s\n\n", ref, mark) }

// sha ends the open commit, and returns that of a mark.
func (im *importer) sha(mark string) string { return im.ask("\nget-mark " + mark) }

func (im *importer) data(text string) { fmt.Fprintf(im.in, "data %d\n%s\n", len(text), text) }

func (im *importer) ask(question string) string {
	fmt.Fprintln(im.in, question)
	_ = im.in.Flush() // the writer keeps its error
	im.answers.Scan()
	return im.answers.Text()
}
