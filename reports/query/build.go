package query

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"rocaudit/reports/lists"
	"rocaudit/reports/render"
	"rocaudit/store"
	"rocaudit/store/model"
)

// Build is a commit of a repository that pins, or a manifest, with its pins.
type Build struct {
	Repo        string         `json:"repo"`
	SHA         model.Optional `json:"sha"` // which a manifest need not give
	CommittedAt Moment         `json:"committed_at"`
	Version     model.Optional `json:"rocm_version"`
	Nightly     model.Optional `json:"nightly"` // the day, if the commit was found by the schedule
	Pins        []Pin          `json:"pins"`

	RepoURL   model.Optional `json:"-"`
	MovesPins bool           `json:"-"` // the commit itself does
	// IsOfROCm is true if the pins are what is built, and not what a library depends on.
	IsOfROCm bool `json:"-"`

	repo int64
}

// Pin is a submodule, and the commit that it points at.
type Pin struct {
	Path   string `json:"path"`
	Repo   string `json:"repo"`
	URL    string `json:"url"`
	SHA    string `json:"sha"`
	IsRead bool   `json:"read"` // a synced history has the commit

	components []string // none if nothing of its name is synced
	commit     commitInRepo
}

// CommittedAt is the date of the pinned commit, or 0 if that was not read.
func (p Pin) CommittedAt() Moment { return p.commit.committedAt }

// Link shows the pinned commit.
func (p Pin) Link() render.Text {
	_, web := onGitHub(p.URL)
	return CommitLink(p.SHA, web)
}

// IsConfigured reports whether a repository or a project of the pin's name is synced.
func (p Pin) IsConfigured() bool { return len(p.components) > 0 }

func loadBuilderRefs(tx *store.Tx) ([]TrackedRef, error) {
	return store.Select(tx, func(ref *TrackedRef) []any {
		return []any{
			&ref.Repo, &ref.Kind, &ref.Name, &ref.Version, &ref.SortKey, &ref.Series, &ref.Stream, &ref.IsSide,
			&ref.SHA, &ref.DatedAt,
		}
	}, `SELECT repo_id, kind, name, version, sort_key, ifnull(series, ''), ifnull(stream, ''), is_side, sha, dated_at
		FROM derived_builder_refs ORDER BY repo_id, sort_key, name`)
}

// BuildAt returns the pins of a commit, or nil if it has none.
func BuildAt(tx *store.Tx, sha string) (*Build, error) {
	var repo int64
	err := tx.Get([]any{&repo}, `
		SELECT r.id FROM fact_repos r CROSS JOIN fact_pin_commits c ON c.repo_id = r.id AND c.sha = ?
		WHERE r.position IS NOT NULL ORDER BY r.position`, sha)
	if err != nil || repo == 0 {
		return nil, err
	}
	c, err := loadCatalog(tx)
	if err != nil {
		return nil, err
	}
	b, err := c.loadBuild(repo, sha)
	if err != nil || len(b.Pins) == 0 {
		return nil, err
	}
	return b, nil
}

// loadBuild goes back along the first parents, and takes the last word on each path.
func (c *catalog) loadBuild(repoID int64, sha string) (*Build, error) {
	r := c.repoWithID(repoID)
	b := &Build{Repo: r.name, RepoURL: r.webURL, SHA: model.Optional(sha), repo: repoID}
	err := c.tx.Get([]any{&b.CommittedAt, &b.Version, &b.MovesPins}, `
		SELECT committed_at, version, EXISTS (SELECT 1 FROM fact_pins WHERE repo_id = ?1 AND sha = ?2)
		FROM fact_pin_commits WHERE repo_id = ?1 AND sha = ?2`, repoID, sha)
	if err != nil {
		return nil, err
	}
	b.IsOfROCm = r.pinsOnly || b.Version != ""
	b.Pins, err = store.Select(c.tx, func(p *Pin) []any { return []any{&p.Path, &p.URL, &p.SHA} }, `
		WITH RECURSIVE moves (sha, age) AS (
			SELECT ?2, 0
			UNION ALL
			SELECT parent, age + 1 FROM moves JOIN fact_pin_commits USING (sha) WHERE repo_id = ?1)
		SELECT path, url, pinned_sha FROM (
			SELECT path, url, pinned_sha, min(age) FROM moves CROSS JOIN fact_pins USING (sha)
			WHERE repo_id = ?1 GROUP BY path)
		WHERE pinned_sha IS NOT NULL ORDER BY path`, repoID, sha)
	if err != nil {
		return nil, err
	}
	for i, pin := range b.Pins {
		if strings.HasPrefix(pin.URL, "../") { // git takes it from the address of the repository that pins
			scheme, rest, isURL := strings.Cut(cmp.Or(string(r.webURL), r.url), "://")
			if b.Pins[i].URL = path.Join(scheme, pin.URL); isURL {
				b.Pins[i].URL = scheme + "://" + path.Join(rest, pin.URL)
			}
		}
	}
	return b, c.followPins(b.Pins)
}

// followPins finds each pinned commit in its own repository, in the history that a monorepo imported, or by a mirror.
func (c *catalog) followPins(pins []Pin) error {
	for i := range pins {
		pin := &pins[i]
		if pin.Repo, pin.components = c.pinned(pin.URL); !pin.IsConfigured() {
			continue
		}
		found, err := store.Select(c.tx, (*commitInRepo).fields, `
			SELECT c.id, rc.repo_id, c.sha, c.committed_at
			FROM fact_commits c CROSS JOIN derived_repo_commits rc ON rc.commit_id = c.id WHERE c.sha = ?`, pin.SHA)
		if err == nil && len(found) == 0 {
			found, err = c.mirrorsOf(pin.SHA)
		}
		if err != nil {
			return err
		}
		for _, commit := range found {
			there := c.repoWithID(commit.repo).components
			if slices.Contains(there, pin.components[0]) && (!pin.IsRead || there[0] == pin.components[0]) {
				pin.commit, pin.IsRead = commit, true
			}
		}
	}
	return nil
}

// pinned returns the repository that an address names, and its components. Those of a monorepo are many.
func (c *catalog) pinned(address string) (name string, components []string) {
	name = model.RepoNameOf(address)
	if r := c.repoNamed(name); r != nil {
		return r.name, r.components
	}
	isNamed := func(project Component) bool { return model.SameName(project.Name, name) }
	return name, ComponentNames(lists.Where(c.components, isNamed))
}

// nightlyName finds a nightly in the version of a package: 7.14.0a20260609, 7.0.0rc20250716, Debian's
// 7.14.0~20260609 or an early PyTorch's +rocmsdk20250716. A day alone will do too.
var nightlyName = regexp.MustCompile(`(?i)(?:(\d+\.\d+\.\d+)(?:[a-z]+|~)|rocmsdk)(\d{8})\b|^(\d{4}-\d\d-\d\d)$`)

// IsBuildName reports whether a name can only be that of a nightly, a development build or a manifest.
func IsBuildName(name string) bool {
	return IsManifest(name) || nightlyName.MatchString(name) || strings.Contains(name, ".dev0")
}

func (l *lookup) byBuild() (*Version, error) {
	if IsManifest(l.name) {
		return l.manifest(l.name)
	}
	all := nightlyName.FindAllStringSubmatch(l.name, -1)
	if all == nil {
		return nil, nil
	}
	m := all[len(all)-1] // in PyTorch's version, ROCm's comes last
	for _, other := range all {
		if other[2] != m[2] && !strings.Contains(l.name, other[0]+"+") {
			return nil, Usagef("%q names several nightlies, such as %s and %s; give one", l.name, other[0], m[0])
		}
	}
	day, err := time.Parse("20060102", m[2]+strings.ReplaceAll(m[3], "-", ""))
	if err != nil {
		return nil, Usagef("%s is no nightly, since %s is no day", m[0], m[2]+m[3])
	}
	if m[1] == "" {
		return l.nightly(day, "")
	}
	return l.nightly(day, m[0])
}

// nightly finds a day's build in the first repository that has nightlies. given is the user's name for it, or "".
func (l *lookup) nightly(day time.Time, given string) (*Version, error) {
	var builder int64
	var first, last string
	var lastBuiltAt Moment
	err := l.tx.Get([]any{&builder, &first, &last, &lastBuiltAt}, `
		SELECT repo_id, min(day), max(day), max(built_at) FROM derived_nightlies JOIN fact_repos r ON r.id = repo_id
		WHERE ?1 IN (0, repo_id) GROUP BY repo_id ORDER BY NOT r.pins_only, r.position`, cmp.Or(l.in, &repo{}).id)
	asked, r := day.Format(time.DateOnly), l.repoWithID(builder)
	switch {
	case err != nil:
		return nil, err
	case builder == 0:
		return nil, Usagef(`no synced repository has nightlies; run "rocaudit config add ROCm/TheRock" ` +
			`unless it is configured, and then "rocaudit sync"`)
	case asked < first:
		return nil, Usagef("there is no nightly of %s: %s's first is that of %s", asked, r.name, first)
	case asked > last || asked == last && lastBuiltAt > r.syncedAt:
		return nil, Usagef(`the nightly of %s is newer than the data: %s was synced on %s, and its last commit went `+
			`into the nightly of %s; run "rocaudit sync"`, asked, r.name, UTCDay(r.syncedAt), last)
	}
	var name, sha, builtOn string
	var builtAt Moment
	err = l.tx.Get([]any{&name, &sha, &builtOn, &builtAt}, `
		SELECT name, sha, day, built_at FROM derived_nightlies WHERE repo_id = ? AND day <= ? ORDER BY day DESC`,
		builder, asked)
	if err != nil {
		return nil, err
	}
	if builtOn != asked { // nothing was committed in between
		const secondsInDay = 24 * 60 * 60
		builtAt = Moment(day.Unix()) + builtAt%secondsInDay
		digits := func(day string) string { return strings.ReplaceAll(day, "-", "") }
		name = strings.NewReplacer(builtOn, asked, digits(builtOn), digits(asked)).Replace(name)
	}
	v, err := (&lookup{catalog: l.catalog, in: &r}).commit(sha, cmp.Or(given, name))
	if err != nil {
		return nil, err
	}
	if v.Build == nil {
		return nil, Usagef("%s pinned nothing on %s", r.name, asked)
	}
	v.Build.Nightly, v.ref.DatedAt = model.Optional(asked), builtAt
	return v, nil
}

// precedes reports whether a build is an earlier commit in the line of another's first parents.
func (c *catalog) precedes(b, other *Build) (is bool, err error) {
	if b.SHA == "" || b.repo != other.repo || b.SHA == other.SHA {
		return false, nil
	}
	err = c.tx.Get([]any{&is}, `
		WITH RECURSIVE line (sha) AS (
			SELECT ?2 UNION ALL SELECT parent FROM line JOIN fact_pin_commits USING (sha) WHERE repo_id = ?1)
		SELECT true FROM line WHERE sha = ?3 LIMIT 1`, b.repo, string(other.SHA), string(b.SHA))
	return is, err
}

// Builder is a repository that builds ROCm from its pins.
type Builder struct {
	Repo         string         `json:"repo"`
	FirstNightly model.Optional `json:"first_nightly"` // its name
	LastNightly  model.Optional `json:"last_nightly"`
	Refs         []TrackedRef   `json:"-"` // its releases, release branches and mainlines, by version
}

// LoadBuilders returns those that have nightlies, or are synced for their pins alone.
func LoadBuilders(tx *store.Tx) ([]Builder, error) {
	refs, err := loadBuilderRefs(tx)
	if err != nil {
		return nil, err
	}
	var builders []Builder
	var b Builder
	var id int64
	err = tx.Each([]any{&id, &b.Repo, &b.FirstNightly, &b.LastNightly}, func() {
		b.Refs = lists.Where(refs, func(ref TrackedRef) bool { return ref.Repo == id })
		builders = append(builders, b)
	}, `SELECT id, name, (SELECT name FROM derived_nightlies WHERE repo_id = r.id ORDER BY day) AS first,
			(SELECT name FROM derived_nightlies WHERE repo_id = r.id AND built_at <= r.synced_at ORDER BY day DESC)
		FROM fact_repos r WHERE position IS NOT NULL AND (pins_only OR first IS NOT NULL) ORDER BY position`)
	return builders, err
}
