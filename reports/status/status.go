// Package status tells how fresh a database is, and whether it is sound.
package status

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/dustin/go-humanize"

	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/store"
	"rocaudit/store/model"
)

// Options are what Status cannot read from the database.
type Options struct {
	Database, Config, Cache string // paths
	HasConfig               bool   // or there is no file at Config, and the defaults are in force
	Repos                   []ConfiguredRepo
	Now                     time.Time
}

// ConfiguredRepo is a repository as the configuration has it now.
type ConfiguredRepo struct {
	Name string
	URL  string // without credentials
}

// oldSync is the age from which a repository's data is marked.
const oldSync = 7 * 24 * time.Hour

type statusData struct {
	Database  string       `json:"database"`
	Bytes     int64        `json:"database_bytes"`
	Config    string       `json:"config"`
	HasConfig bool         `json:"config_exists"`
	Cache     string       `json:"cache"`
	Repos     []repoStatus `json:"repos"`
	Warnings  []string     `json:"warnings"`
}

type repoState string

const (
	repoSynced      repoState = "synced"
	repoFailed      repoState = "failed"
	repoNeverSynced repoState = "never-synced"
	repoRemoved     repoState = "removed" // from the configuration
)

type repoStatus struct {
	query.StoredRepo
	State repoState `json:"state"`
}

// Build tells where the files are, and how fresh each repository's data is. tx is nil before the first sync.
func Build(tx *store.Tx, options Options) (*render.Document, error) {
	data := statusData{
		Database: options.Database, Config: options.Config, HasConfig: options.HasConfig, Cache: options.Cache,
		Warnings: []string{},
	}
	var stored []query.StoredRepo
	if tx != nil {
		var errs [3]error
		stored, errs[0] = query.LoadStoredRepos(tx)
		data.Warnings, errs[1] = query.LoadWarnings(tx)
		data.Bytes, errs[2] = query.DatabaseSize(tx)
		if err := cmp.Or(errs[:]...); err != nil {
			return nil, err
		}
	}
	data.Repos = withConfigured(stored, options.Repos)
	return new(data.document(options.Now)), nil
}

// withConfigured lists the configured repositories, then those that were synced and have since been removed.
func withConfigured(stored []query.StoredRepo, configured []ConfiguredRepo) []repoStatus {
	repos := []repoStatus{}
	for _, c := range configured {
		var repo repoStatus
		isIt := func(r query.StoredRepo) bool { return model.SameName(r.Name, c.Name) }
		if i := slices.IndexFunc(stored, isIt); i >= 0 {
			repo.StoredRepo = stored[i]
			stored = slices.Delete(stored, i, i+1)
		}
		repo.Name, repo.URL, repo.State = c.Name, c.URL, repoSynced
		if repo.Error != "" {
			repo.State = repoFailed
		} else if repo.SyncedAt == 0 {
			repo.State = repoNeverSynced
		}
		repos = append(repos, repo)
	}
	for _, repo := range stored {
		if repo.SyncedAt != 0 {
			repos = append(repos, repoStatus{repo, repoRemoved})
		}
	}
	return repos
}

func (d statusData) document(now time.Time) render.Document {
	doc := render.Document{Title: "Status", Data: d}
	doc.Records.Columns = []string{
		"repo", "state", "url", "source", "synced_at", "newest_commit_at", "commits", "branches", "releases",
		"mainlines", "error",
	}
	table := render.NewTable(render.Left("Repository"), render.Left("Synced"), render.Left("Newest commit"),
		render.Right("Commits"), render.Right("Branches"), render.Right("Releases"), render.Wide("Mainline"))
	var sources render.Facts
	var warnings render.List
	for _, r := range d.Repos {
		doc.Records.Add(r.Name, string(r.State), r.URL, string(r.Source), r.SyncedAt.String(), r.NewestCommit.String(),
			strconv.Itoa(r.Commits), strconv.Itoa(r.Branches), strconv.Itoa(r.Releases), string(r.Mainlines),
			string(r.Error))
		table.Add(r.row(now)...)
		sources.Add(r.Name, r.origin(d.Cache))
		if warning := r.warning(); warning != nil {
			warnings = append(warnings, render.Item{Text: warning})
		}
	}
	for _, warning := range d.Warnings {
		warnings = append(warnings, render.Item{Text: render.Plain(warning)})
	}
	doc.Add(d.paths(), table, render.Section("Sources"), sources)
	if len(warnings) > 0 {
		doc.Add(render.Section("Warnings"), warnings)
	}
	if d.Bytes == 0 {
		doc.Add(render.Paragraph(render.Line(render.Plain("No data yet. Run "), render.Mono("rocaudit sync"),
			render.Plain(", or try "), render.Mono("rocaudit demo"), render.Plain("."))))
	}
	return doc
}

func (d statusData) paths() (facts render.Facts) {
	size := "no data yet"
	if d.Bytes > 0 {
		size = humanize.IBytes(uint64(d.Bytes))
	}
	facts.Add("Database", render.Mono(d.Database), render.Dim(" ("+size+")"))
	if d.HasConfig {
		facts.Add("Configuration", render.Mono(d.Config))
	} else {
		facts.Add("Configuration", render.Mono(d.Config), render.Dim(" (no file, so the defaults hold)"))
	}
	facts.Add("Cache", render.Mono(d.Cache))
	return facts
}

func (r repoStatus) row(now time.Time) []render.Text {
	age := render.Good(r.SyncedAt.Age(now))
	if r.SyncedAt == 0 {
		age = render.Warn("never")
	} else if now.Sub(r.SyncedAt.In(time.UTC)) > oldSync {
		age = render.Warn(r.SyncedAt.Age(now))
	}
	age = render.ForNow(age, r.SyncedAt.String())
	switch r.State {
	case repoFailed:
		age = render.Line(age, render.Bad(" (failed)"))
	case repoRemoved:
		age = render.Line(age, render.Dim(" (removed)"))
	}
	if r.SyncedAt == 0 || !r.IsCounted {
		return []render.Text{render.Plain(r.Name), age}
	}
	if r.PinsOnly {
		return []render.Text{render.Plain(r.Name), age, render.Dim("pins only")}
	}
	return []render.Text{render.Plain(r.Name), age, render.Plainf("%.10s", r.NewestCommit.String()),
		render.Count(r.Commits), render.Count(r.Branches), render.Count(r.Releases), render.Plain(string(r.Mainlines))}
}

// origin is the address, or the folder that --from or the configuration had it read in.
func (r repoStatus) origin(cache string) render.Text {
	if r.Source == "" || filepath.Dir(string(r.Source)) == cache {
		return render.Mono(r.URL)
	}
	return render.Mono(string(r.Source))
}

func (r repoStatus) warning() render.Text {
	switch {
	case r.State == repoFailed:
		return render.Line(render.Plain(r.Name+": "), render.Bad("the last sync failed"),
			render.Plain(": "+string(r.Error)))
	case r.State == repoRemoved && r.IsCounted:
		return render.Plain(r.Name + ": no longer configured; the next sync takes it out of the counts")
	case r.State == repoSynced && !r.IsCounted:
		return render.Plain(r.Name + ": configured again; the next sync brings it back into the counts")
	case r.State == repoSynced && r.MixesUpstream:
		return query.UnreadUpstreams{r.Name}.Sentence()
	}
	return nil
}
