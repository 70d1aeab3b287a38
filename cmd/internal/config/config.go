// Package config reads the configuration: a user's TOML file over the embedded defaults.
package config

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"rocaudit/ingest"
	"rocaudit/reports/audit"
	"rocaudit/reports/notes"
	"rocaudit/reports/people"
	"rocaudit/reports/savedsql"
)

//go:embed default.toml
var defaults []byte

// Config is the configuration in force.
type Config struct {
	ingest.Settings
	Notes        notes.Settings  `toml:"notes"`
	Audit        audit.Settings  `toml:"audit"`
	Contributors people.Settings `toml:"contributors"`
	Queries      savedsql.Set    `toml:"query,omitempty"`

	// File is the user's file, or "" if there is none.
	File string `toml:"-"`
	// isDefault holds for an empty file too, as a shell leaves it in "rocaudit config > FILE".
	isDefault bool
}

// Default returns the embedded configuration.
func Default() *Config {
	c := &Config{isDefault: true}
	if err := decode(defaults, c); err != nil {
		panic(err) // embedded, and tested
	}
	return c
}

// Load reads a user's file. Its list of repositories replaces the default one, and other defaults stay.
func Load(path string) (*Config, error) {
	text, err := ReadText(path)
	if err != nil {
		return nil, fmt.Errorf("configuration: %w", err)
	}
	return parse(path, text)
}

func parse(path string, text []byte) (*Config, error) {
	c := Default()
	repos := c.Repos
	c.File, c.isDefault, c.Repos = path, len(bytes.TrimSpace(text)) == 0, nil
	if err := decode(text, c); err != nil {
		return nil, explain(path, err)
	}
	if err := c.checkPaths(); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	for i, repo := range c.Repos {
		c.Repos[i].URL, c.Repos[i].Upstream = c.resolveAddress(repo.URL), c.resolveAddress(repo.Upstream)
	}
	if c.Repos == nil {
		c.Repos = repos
	}
	if err := errors.Join(c.validate(), c.readMailmap()); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return c, nil
}

func (c *Config) validate() error {
	return errors.Join(c.Validate(), c.Notes.Check(), c.Audit.Check(), c.Queries.Validate())
}

func (c *Config) readMailmap() error {
	if c.People.Mailmap == "" {
		return nil
	}
	c.People.Mailmap = c.resolve(c.People.Mailmap)
	text, err := ReadText(c.People.Mailmap)
	if err != nil {
		return fmt.Errorf("people.mailmap: %w; correct the path, or take the key out", err)
	}
	c.People.MailmapText = string(text)
	return nil
}

// resolveAddress resolves a repository's address if it is a path.
func (c *Config) resolveAddress(address string) string {
	if path := strings.TrimPrefix(address, "file://"); path != "" && (ingest.Repo{URL: path}).IsLocal() {
		return c.resolve(path)
	}
	return address
}

// resolve makes a path in the file mean the same from any working folder.
func (c *Config) resolve(path string) string {
	if path = ExpandHome(path); filepath.IsAbs(path) {
		return path
	}
	folder, _ := filepath.Abs(filepath.Dir(c.File)) // the file was just read from there
	return filepath.Join(folder, path)
}

func decode(text []byte, into *Config) error {
	return toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(into)
}

// Text returns the configuration as a file to edit. Credentials in addresses are left out.
func (c *Config) Text() ([]byte, error) {
	if c.isDefault {
		return defaults, nil
	}
	shown := *c
	shown.Repos = slices.Clone(c.Repos)
	for i, repo := range shown.Repos {
		shown.Repos[i].URL = repo.Address()
		shown.Repos[i].Upstream = ingest.Repo{URL: repo.Upstream}.Address()
	}
	text, err := toml.Marshal(shown)
	return append([]byte("# Your file over the defaults. \"rocaudit config --default\" explains each key.\n\n"),
		text...), err
}
