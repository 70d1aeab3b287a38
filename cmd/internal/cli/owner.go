package cli

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"rocaudit/cmd/internal/config"
	"rocaudit/ingest"
	"rocaudit/store"
	"rocaudit/store/model"
)

// A database belongs to the configuration that it was synced with, so that no other file rewrites it by accident.

// chosenConfig is the configuration in force, with how it stands to the database's.
type chosenConfig struct {
	*config.Config
	path   string // where its file stands, or would
	isCopy bool   // the file is away, and this is what the database has kept of it
	owner  store.Owner
	repos  []string // of the database
}

// chooseConfig takes the file that is given, else the database's, else the standard one. db may be nil.
func (a *app) chooseConfig(ctx context.Context, db *store.DB) (c chosenConfig, err error) {
	if db != nil {
		if c.owner, c.repos, err = db.Owner(ctx); err != nil {
			return c, err
		}
	}
	if c.path, err = a.namedConfigPath(); err != nil && a.isConfigGiven() {
		return c, err
	}
	if !a.isConfigGiven() && !a.flags.switchConfig && c.owner.Path != "" && !c.isMovedTo(c.path) {
		if c.path = c.owner.Path; !isReadable(c.path) && !isSameFile(c.path, a.standardConfigPath()) || isGone(c.path) {
			c.Config, err = config.OfOwner(c.owner)
			c.isCopy = c.owner.Text != ""
			return c, err
		}
	}
	if c.Config = config.Default(); a.isConfigGiven() || !isGone(c.path) {
		c.Config, err = config.Load(c.path)
	}
	return c, err
}

// isMovedTo reports whether the database's file is gone, and the one at a path has its very settings.
func (c chosenConfig) isMovedTo(path string) bool {
	if c.owner.Text == "" || !isGone(c.owner.Path) {
		return false
	}
	found, err := config.Load(path)
	return err == nil && c.saysTheSame(found)
}

func (c chosenConfig) saysTheSame(other *config.Config) bool {
	as, err := other.AsOwner(c.owner.Path)
	return err == nil && as == c.owner
}

// claim lets the configuration write to a database if it is the database's own, be it edited or moved.
func (a *app) claim(db *store.DB, c chosenConfig) error {
	hasItsRepo := func(repo ingest.Repo) bool {
		return slices.ContainsFunc(c.repos, func(name string) bool { return model.SameName(name, repo.Name) })
	}
	isVacant := c.owner.Path == "" && (c.File != "" || !c.owner.IsLost) || c.owner.Text != "" && isGone(c.owner.Path)
	switch {
	case a.flags.switchConfig, len(c.repos) == 0, isSameFile(c.path, c.owner.Path):
	case isVacant && slices.ContainsFunc(c.Repos, hasItsRepo):
	case c.saysTheSame(c.Config):
		return nil // a second copy of the file may work, and the first stays the owner
	default:
		return fmt.Errorf("this database belongs to %s, and %s would rewrite it; name another database with --db, "+
			"or add --switch-config to switch this one", c.describeOwner(), describeConfig(c.File))
	}
	path, _ := filepath.Abs(c.path) // with no working folder it is empty, and the owner stays unknown
	owner, err := c.AsOwner(path)
	if err == nil && c.path != "" {
		db.Claim(owner)
	}
	return err
}

func (c chosenConfig) describeOwner() string {
	switch {
	case c.owner.Path == "":
		return "an earlier configuration"
	case c.owner.Text == "":
		return describeConfig("")
	}
	return describeConfig(c.owner.Path)
}

func describeConfig(file string) string {
	if file == "" {
		return "the default configuration"
	}
	return "the configuration " + file
}

// currentConfig is for a command that needs no database, or has not opened it yet.
func (a *app) currentConfig() (chosenConfig, error) {
	ctx := context.Background()
	if path, err := a.dbPath(); err == nil {
		if db, err := store.Open(ctx, path); err == nil { // whoever needs the database will say what is wrong with it
			defer func() { _ = db.Close() }() // only read
			return a.chooseConfig(ctx, db)
		}
	}
	return a.chooseConfig(ctx, nil)
}

func (a *app) loadConfig() (*config.Config, error) {
	c, err := a.currentConfig()
	return c.Config, err
}

// configPath returns where the file of the configuration in force stands, or would.
func (a *app) configPath() (string, error) {
	if c, _ := a.currentConfig(); c.path != "" { // a broken file has a path too
		return c.path, nil
	}
	return a.namedConfigPath()
}
