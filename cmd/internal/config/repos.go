package config

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"

	"rocaudit/ingest"
)

// repoList is the [[repo]] tables of a file.
type repoList struct {
	Repos []ingest.Repo `toml:"repo"`
}

// ReposText returns a file that lists some repositories and leaves every other key at its default.
func ReposText(repos []ingest.Repo) ([]byte, error) {
	c := Default()
	c.Repos = repos
	if err := c.validate(); err != nil {
		return nil, err
	}
	text, err := toml.Marshal(repoList{repos})
	const heading = "# Made from a manifest. \"rocaudit config --default\" explains each key, and has the others.\n\n"
	return append([]byte(heading), text...), err
}

// WithRepos returns a user's file, which need not exist yet, with some more repositories at its end. What it had stays
// as it was written. A file with no list first gets the default one, which its own would otherwise replace.
func WithRepos(path string, repos []ingest.Repo) ([]byte, error) {
	saved, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	text, err := DecodeText(bytes.NewReader(saved))
	var listed repoList
	if err = errors.Join(err, toml.Unmarshal(text, &listed)); err != nil {
		return nil, explain(path, err)
	}
	if listed.Repos == nil {
		repos = slices.Concat(Default().Repos, repos)
	}
	tables, err := toml.Marshal(repoList{repos})
	if err != nil {
		return nil, err
	}
	if len(text) > 0 {
		tables = append([]byte("\n"), tables...)
	}
	if bytes.Contains(text, []byte("\r\n")) {
		tables = bytes.ReplaceAll(tables, []byte("\n"), []byte("\r\n"))
	}
	if _, err := parse(path, slices.Concat(text, tables)); err != nil {
		return nil, fmt.Errorf("%w\nNothing was added; write a [[repo]] by hand", err)
	}
	if !utf8.Valid(saved) { // UTF-16, as PowerShell writes it
		saved = text
	}
	return slices.Concat(saved, tables), nil
}
