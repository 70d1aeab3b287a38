package config

import (
	"fmt"

	"rocaudit/store"
)

// AsOwner returns what a database keeps of the configuration that stands, or would stand, at a path.
func (c *Config) AsOwner(path string) (store.Owner, error) {
	if c.File == "" {
		return store.Owner{Path: path}, nil
	}
	kept := *c
	kept.GitHub = Default().GitHub // only a sync needs it, and no sync goes by this copy
	text, err := kept.Text()
	return store.Owner{Path: path, Text: string(text), Mailmap: c.People.MailmapText}, err
}

// OfOwner returns the configuration that a database has kept, for those who lack its file.
func OfOwner(owner store.Owner) (*Config, error) {
	c := Default()
	if owner.Text == "" {
		return c, nil
	}
	c.File, c.isDefault, c.Repos, c.People.MailmapText = owner.Path, false, nil, owner.Mailmap
	if err := decode([]byte(owner.Text), c); err != nil {
		return nil, fmt.Errorf("the database's copy of %s: %w; give the file with --config", owner.Path, err)
	}
	return c, c.validate()
}
