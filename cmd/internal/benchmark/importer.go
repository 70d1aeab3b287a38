//go:build unix

package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
)

// importer writes a new bare repository, as one pack, through "git fast-import". A failure shows at close.
type importer struct {
	process *exec.Cmd
	stdin   io.Closer
	in      *bufio.Writer
	answers *bufio.Scanner
	marks   int
	tips    map[string]string // marks, by branch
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
		tips: map[string]string{},
	}, process.Start()
}

func (im *importer) close() error {
	return errors.Join(im.in.Flush(), im.stdin.Close(), im.process.Wait())
}

type commit struct {
	signature, message string
	folder             string // of the files
	files              []file
}

type file struct{ path, content string }

// commit adds to a branch, from its tip unless another mark is given, and returns the new mark.
func (im *importer) commit(branch, from string, c commit) string {
	im.marks++
	im.tips[branch] = fmt.Sprint(":", im.marks)
	fmt.Fprintf(im.in, "commit refs/heads/%s\nmark :%d\ncommitter %s\ndata %d\n%s\n",
		branch, im.marks, c.signature, len(c.message), c.message)
	if from != "" {
		fmt.Fprintln(im.in, "from", from)
	}
	for _, f := range c.files {
		fmt.Fprintf(im.in, "M 100644 inline %s\ndata %d\n%s\n", c.folder+f.path, len(f.content), f.content)
	}
	fmt.Fprintln(im.in)
	return im.tips[branch]
}

func (im *importer) setRef(ref, mark string) { fmt.Fprintf(im.in, "reset %s\nfrom %s\n\n", ref, mark) }

func (im *importer) ask(question string) string {
	fmt.Fprintln(im.in, question)
	_ = im.in.Flush() // the writer keeps its error
	im.answers.Scan()
	return im.answers.Text()
}
