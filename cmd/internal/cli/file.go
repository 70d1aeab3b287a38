package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"rocaudit/cmd/internal/config"
	"rocaudit/store"
)

// readText reads a file that the command was given, and keeps --output from overwriting it.
func (a *app) readText(path string) ([]byte, error) {
	a.inputs = append(a.inputs, config.ExpandHome(path))
	return config.ReadText(path)
}

// refuseOwnFile keeps --output from the database, the configuration and all that the command has read.
func (a *app) refuseOwnFile(path string) error {
	own := map[string][]string{"an input of this command": a.inputs}
	if db, err := a.dbPath(); err == nil {
		own["the database"] = store.Files(db)
	}
	if chosen, _ := a.currentConfig(); chosen.Config != nil {
		own["the configuration"] = []string{chosen.path, chosen.People.Mailmap}
	}
	if isOpenAs(a.stdin, path) && isRegular(path) {
		own["the standard input"] = []string{path}
	}
	for what, files := range own {
		for _, file := range files {
			if isSameFile(file, path) {
				return usageError(fmt.Errorf("--output %s would overwrite %s; name another file", path, what))
			}
		}
	}
	return nil
}

// isOpenAs reports whether a path names one of the process's streams, as /dev/stdout does.
func isOpenAs(stream any, path string) bool {
	file, isFile := stream.(*os.File)
	if !isFile {
		return false
	}
	open, _ := file.Stat()
	named, _ := os.Stat(path)
	return os.SameFile(open, named)
}

// replaceFile leaves the old file as it is until all of the new one is written. A link keeps leading to it.
func replaceFile(path string, fill func(io.Writer) error) error {
	path = resolved(path)
	old, err := os.Lstat(path)
	if err == nil && !old.Mode().IsRegular() { // a pipe or a device has nothing to lose
		return fillFile(path, nil, fill)
	}
	draft := fmt.Sprintf("%s.%d.tmp", path, os.Getpid())
	if err = fillFile(draft, old, fill); err == nil {
		err = os.Rename(draft, path)
	}
	if err != nil {
		_ = os.Remove(draft) // it may never have been made
	}
	return err
}

// fillFile gives the file the mode of the one that it replaces, if any, before it holds anything private.
func fillFile(path string, replaces fs.FileInfo, fill func(io.Writer) error) error {
	mode := newFileMode
	if replaces != nil {
		mode = replaces.Mode().Perm()
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, mode)
	if err != nil {
		return errors.Unwrap(err) // without the draft's name
	}
	if replaces != nil {
		_ = file.Chmod(mode) // gives back what the umask took; some file systems have no modes
	}
	return errors.Join(fill(file), file.Close())
}

// newFileMode leaves it to the umask who may read a report.
const newFileMode fs.FileMode = 0o666

func isGone(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}

func isRegular(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

func isReadable(path string) bool {
	file, err := os.Open(path)
	return err == nil && file.Close() == nil
}

// isSameFile holds for two names of one file, and for two spellings of a path that has none yet.
func isSameFile(a, b string) bool {
	first, _ := os.Stat(a)
	second, _ := os.Stat(b)
	return a != "" && b != "" && (os.SameFile(first, second) || resolved(a) == resolved(b))
}

// resolved returns an absolute path without links. The last may lead to a file that is yet to be made.
func resolved(path string) string {
	path, _ = filepath.Abs(path) // it fails only with no working folder, where no relative path can be opened either
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	if folder, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
		path = filepath.Join(folder, filepath.Base(path))
	}
	if target, err := os.Readlink(path); err == nil && isGone(path) { // a loop of links gives another error
		if !filepath.IsAbs(target) {
			target = filepath.Dir(path) + "/" + target
		}
		return resolved(target)
	}
	return path
}
