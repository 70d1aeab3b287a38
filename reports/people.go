package reports

import (
	"context"

	"rocaudit/reports/people"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/store"
)

// PeopleOptions say who is listed.
type PeopleOptions struct {
	Match   string // a part of a name, an address or a login; empty for everybody
	Suggest bool   // the pairs who may be one person, in place of the people
}

// People lists people with their identities, and the evidence for each.
func People(ctx context.Context, db *store.DB, options PeopleOptions) (*Report, error) {
	return read(ctx, db, func(tx *store.Tx) (*render.Document, error) {
		return people.List(tx, people.Options(options))
	})
}

// Mailmap returns a file in git's format that gives every identity its person's name and address.
// With Suggest, it has the lines that would join the doubtful pairs instead, commented out.
func Mailmap(ctx context.Context, db *store.DB, options PeopleOptions) (file string, err error) {
	err = db.Transact(ctx, func(tx *store.Tx) (err error) {
		file, err = people.Mailmap(tx, people.Options(options))
		return err
	})
	return file, err
}

// ContributorsSettings are the part of the configuration that shapes the contributors report.
type ContributorsSettings struct {
	Home    string   `toml:"home"`    // the organisation that others are outside of
	Exclude []string `toml:"exclude"` // paths, as in Filter.Paths
}

// ContributorsOptions say who is listed, and how. With Filter.Author, the report is that person's profile.
type ContributorsOptions struct {
	Filter
	ContributorsSettings
	Sort    string // changes if empty
	By      string // org or component; empty for one ranking
	Limit   int    // people in each ranking; 0 for all
	Bots    bool   // count bots too
	Imports bool   // count imports as any other change
}

// Contributors ranks people by their changes, and sums up how the work is spread among them.
func Contributors(ctx context.Context, db *store.DB, options ContributorsOptions) (*Report, error) {
	return read(ctx, db, func(tx *store.Tx) (*render.Document, error) {
		return people.Contributors(tx, people.ContributorsOptions{
			Filter: query.Filter(options.Filter), Home: options.Home, Exclude: options.Exclude,
			Sort: options.Sort, By: options.By, Limit: options.Limit, Bots: options.Bots, Imports: options.Imports,
		})
	})
}
