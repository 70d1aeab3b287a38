package ingest

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"rocaudit/ingest/parse/message"
	"rocaudit/ingest/rules/api"
	"rocaudit/ingest/rules/category"
	"rocaudit/ingest/rules/change"
	"rocaudit/ingest/rules/person"
	"rocaudit/ingest/rules/pin"
	"rocaudit/ingest/rules/release"
	"rocaudit/ingest/source/fetch"
	"rocaudit/ingest/source/github"
	"rocaudit/store/model"
)

// rulesVersion goes up whenever the same facts would give other conclusions, so that they are derived again.
const rulesVersion = 9

// Settings are the part of the configuration that shapes a database. docs/configuration.md explains each key.
type Settings struct {
	Repos      []Repo            `toml:"repo" json:"-"`
	Releases   release.Settings  `toml:"releases"`
	Nightlies  pin.Schedule      `toml:"nightlies"`
	Tickets    tickets           `toml:"tickets"`
	Changes    []change.Override `toml:"change,omitempty"`
	Categories []category.Rule   `toml:"category,omitempty"`
	API        []api.Rule        `toml:"api,omitempty"`
	People     person.Settings   `toml:"people"`
	GitHub     github.Settings   `toml:"github" json:"-"`
}

type tickets struct {
	Patterns []string `toml:"patterns"`
}

// Repo is a repository to sync.
type Repo struct {
	Name     string   `toml:"name"`
	URL      string   `toml:"url"` // or a local path, which is read in place
	Mainline []string `toml:"mainline,omitempty"`
	Monorepo *bool    `toml:"monorepo,omitempty"` // nil leaves it to be discovered
	GitHub   string   `toml:"github,omitempty"`   // owner/name, where URL does not tell

	PartOf    string `toml:"part_of,omitempty"`    // the component that took over this retired repository's code
	Upstream  string `toml:"upstream,omitempty"`   // the address or path of the project that a fork follows
	PullHeads *bool  `toml:"pull_heads,omitempty"` // false leaves pull requests' heads alone; nil is true
	PinsOnly  bool   `toml:"pins_only,omitempty"`  // it is no component: only its pins, tags and version are read
}

// IsLocal reports whether URL is a path.
func (r Repo) IsLocal() bool { return !fetch.IsAddress(r.URL) }

// Address returns URL without credentials, fit to be shown or stored.
func (r Repo) Address() string { return fetch.Redact(r.URL) }

func (r Repo) webURL() string {
	if r.IsLocal() {
		return ""
	}
	return strings.TrimSuffix(strings.TrimRight(r.Address(), "/"), ".git")
}

var (
	// A name becomes a folder in the cache, which it must not leave.
	repoName   = regexp.MustCompile(`^[\pL\pN_][\pL\pM\pN_ .+-]*$`)
	changeName = regexp.MustCompile(`^[Ii]?[0-9a-fA-F]{7,40}$`)
)

// Validate returns what is wrong with the settings.
func (s Settings) Validate() error {
	var faults []error
	for i, repo := range s.Repos {
		faults = append(faults, repo.validate(s.Repos[:i]), repo.validatePartOf(s.Repos))
	}
	for _, override := range s.Changes {
		if _, err := model.ParseCategory(override.Category); err != nil && override.Category != "" {
			faults = append(faults, fmt.Errorf("[[change]] %s: %w", override.ID, err))
		}
		for _, name := range slices.Concat([]string{override.ID}, override.SameAs, override.ApartFrom) {
			if !changeName.MatchString(name) {
				faults = append(faults,
					fmt.Errorf("[[change]]: %q is neither a SHA of 7 digits or more nor a Change-Id", name))
			}
		}
	}
	for _, rule := range s.API {
		faults = append(faults, rule.Validate())
	}
	_, err := s.compile()
	return errors.Join(append(faults, err, s.Nightlies.Validate(), s.People.Validate(), s.GitHub.Validate())...)
}

func (r Repo) validate(earlier []Repo) error {
	switch {
	case r.Name == "":
		return errors.New(`a [[repo]] has no name; give it one, as in name = "clr"`)
	case !repoName.MatchString(r.Name):
		return fmt.Errorf("[[repo]]: %q is no usable name; use letters, digits, dots, hyphens and underscores",
			fetch.Redact(r.Name))
	case slices.ContainsFunc(earlier, func(e Repo) bool { return model.SameName(e.Name, r.Name) }):
		return fmt.Errorf("[[repo]] %s: another has that name; give each its own", r.Name)
	case r.GitHub != "" && !github.IsPath(r.GitHub):
		return fmt.Errorf(`[[repo]] %s: write github as "owner/name"`, r.Name)
	case r.URL == "":
		return fmt.Errorf("[[repo]] %s: it has no url; give an https:// address or a local path", r.Name)
	case !r.hasValidURL():
		return fmt.Errorf("[[repo]] %s: its url is neither a valid https:// address nor a local path; "+
			"for SSH, clone with git and name that folder", r.Name)
	}
	return r.validateUpstream()
}

func (r Repo) hasValidURL() bool { return r.IsLocal() || fetch.IsValid(r.URL) }

// rules are settings made ready for use.
type rules struct {
	Settings
	parser     *message.Parser
	names      release.Names
	classifier *category.Classifier
}

func (s Settings) compile() (*rules, error) {
	r := &rules{Settings: s}
	var parserErr, namesErr, categoriesErr error
	r.classifier, categoriesErr = category.New(s.Categories)
	r.parser, parserErr = message.NewParser(s.Tickets.Patterns)
	r.names, namesErr = release.NewNames(s.Releases)
	return r, errors.Join(parserErr, namesErr, categoriesErr)
}

// digest stands for all settings but the repositories, which are stored as they are.
func (s Settings) digest() string {
	text, _ := json.Marshal(s) // plain data
	return fmt.Sprintf("%d:%x", rulesVersion, sha256.Sum256(text))
}

// validatePartOf requires that a predecessor names a component: a repository, or else a project of a monorepo.
func (r Repo) validatePartOf(all []Repo) error {
	if r.PartOf == "" {
		return nil
	}
	isMonorepo := func(other Repo) bool { return other.Monorepo != nil && *other.Monorepo }
	i := slices.IndexFunc(all, func(other Repo) bool { return model.SameName(other.Name, r.PartOf) })
	switch {
	case isMonorepo(r):
		return fmt.Errorf("[[repo]] %s: a monorepo cannot be part_of a component; take one of the two keys out", r.Name)
	case i >= 0 && all[i].PartOf != "":
		return fmt.Errorf("[[repo]] %s: part_of names %s, which is retired too; "+
			"name the component that has the code now",
			r.Name, all[i].Name)
	case i < 0 && !slices.ContainsFunc(all, isMonorepo):
		return fmt.Errorf("[[repo]] %s: part_of names %q, and no [[repo]] has that name or is a monorepo",
			r.Name, r.PartOf)
	}
	return nil
}
