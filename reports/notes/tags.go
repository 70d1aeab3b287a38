package notes

import (
	"time"

	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/store"
)

// Tag is a release that was tagged in the period.
type Tag struct {
	Name      string    `json:"tag"`
	Component string    `json:"component"`
	SHA       string    `json:"sha"`
	URL       string    `json:"url,omitempty"`
	At        time.Time `json:"released_at"`
	DatedBy   TagDate   `json:"dated_by"`
}

// TagDate says what a tag's time is. Only an annotated tag has one of its own.
type TagDate string

// What dates a tag.
const (
	ByTag    TagDate = "tag"
	BySync   TagDate = "sync"   // that first saw it
	ByCommit TagDate = "commit" // it was there at the repository's first sync, so its day is unknown
)

// readTags keeps apart the tags that may have been made long after the period in which their commits were.
func (r reader) readTags(n *Notes) error {
	type row struct {
		Tag
		at      query.Moment
		repoURL query.Optional
	}
	rows, err := store.Select(r.tx, func(t *row) []any {
		return []any{&t.Name, &t.Component, &t.SHA, &t.repoURL, &t.at, &t.DatedBy}
	}, `
		WITH first_syncs AS (SELECT repo_id, min(seen_at) AS at FROM fact_ref_events GROUP BY repo_id),
		seen AS MATERIALIZED (
			SELECT repo_id, ref, min(seen_at) AS at FROM fact_ref_events JOIN first_syncs USING (repo_id)
			WHERE ref LIKE 'refs/tags/%' GROUP BY repo_id, ref HAVING min(seen_at) > first_syncs.at)
		SELECT t.name, t.component, c.sha, r.web_url, coalesce(f.tagged_at, seen.at, t.dated_at) AS day,
			CASE WHEN f.tagged_at THEN 'tag' WHEN seen.at THEN 'sync' ELSE 'commit' END
		FROM derived_tracked_refs t
		JOIN json_each(?) wanted ON wanted.value = t.component
		JOIN fact_commits c ON c.id = t.commit_id
		JOIN fact_repos r ON r.id = t.repo_id
		JOIN fact_refs f ON f.repo_id = t.repo_id AND f.ref = 'refs/tags/' || t.name
		LEFT JOIN seen ON seen.repo_id = f.repo_id AND seen.ref = f.ref
		WHERE t.kind = 'release' AND day >= ? AND day < ?
		ORDER BY t.sort_key, t.name, wanted.key`,
		store.JSONList(query.ComponentNames(r.scope.Components)), r.scope.Period.First(), r.scope.Period.End())
	for _, t := range rows {
		t.At, t.URL = t.at.Time(), query.PageOf(t.repoURL, "tree", t.Name)
		if t.DatedBy == ByCommit {
			n.UndatedTags = append(n.UndatedTags, t.Tag)
		} else {
			n.Tags = append(n.Tags, t.Tag)
		}
	}
	return err
}

// tagList expects the tags of one name to stand together.
func tagList(tags []Tag) render.List {
	var list render.List
	for i, tag := range tags {
		component := render.Link(render.Plain(tag.Component), tag.URL)
		if tag.DatedBy == BySync {
			component = render.Join(" ", component, aside("first seen on "+tag.At.Format(time.DateOnly)))
		}
		if i > 0 && tags[i-1].Name == tag.Name {
			list[len(list)-1].Text = render.Join(", ", list[len(list)-1].Text, component)
		} else {
			list = append(list, render.Item{Text: render.Join(": ", render.Mono(tag.Name), component)})
		}
	}
	return list
}
