package config

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
)

const backslashCure = `inside double quotes a backslash starts an escape; ` +
	`put a Windows path or a regular expression in single quotes, as in 'C:\src\clr'`

// checkPaths finds the Windows paths that TOML reads without complaint: "C:\temp\new" has a tab and a line break.
func (c *Config) checkPaths() error {
	faults := []error{checkPath("people.mailmap", c.People.Mailmap)}
	for _, repo := range c.Repos {
		faults = append(faults,
			checkPath("[[repo]] "+repo.Name+": url", repo.URL),
			checkPath("[[repo]] "+repo.Name+": upstream", repo.Upstream))
	}
	for _, path := range c.Contributors.Exclude {
		faults = append(faults, checkPath("contributors.exclude", path))
	}
	return errors.Join(faults...)
}

func checkPath(key, path string) error {
	if strings.ContainsFunc(path, unicode.IsControl) {
		return fmt.Errorf("%s has a tab, a line break or the like: %s", key, backslashCure)
	}
	return nil
}
