package config

import (
	"github.com/pelletier/go-toml/v2"

	"rocaudit/ingest"
)

// ReposText returns a file that lists some repositories and leaves every other key at its default.
func ReposText(repos []ingest.Repo) ([]byte, error) {
	c := Default()
	c.Repos = repos
	if err := c.validate(); err != nil {
		return nil, err
	}
	text, err := toml.Marshal(struct {
		Repos []ingest.Repo `toml:"repo"`
	}{repos})
	const heading = "# Made from a manifest. \"rocaudit config --default\" explains each key, and has the others.\n\n"
	return append([]byte(heading), text...), err
}
