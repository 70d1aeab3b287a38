package reports

import (
	"context"
	"time"

	"rocaudit/reports/render"
	"rocaudit/reports/show"
	"rocaudit/store"
	"rocaudit/store/trial"
)

// Subject is one thing that Show is asked about.
type Subject struct {
	// Name is a SHA, a Change-Id, a ticket, REPO#N or a URL; or the name of a patch.
	Name string
	// IsPatch says that it has been looked up already, as the changes with these keys, by this rule.
	IsPatch bool
	Changes []string
	Rule    string
	// Try, where a patch has it, looks the patch up and tries it on the releases.
	Try trial.PatchTrier
}

// ShowOptions narrow what Show says.
type ShowOptions struct {
	Release    string // the one release to answer for
	Components []string
	Now        time.Time
}

// Show says which releases have each subject. If it knows only some of them, it returns the report
// on those together with the error on the others.
func Show(ctx context.Context, db *store.DB, subjects []Subject, options ShowOptions) (*Report, error) {
	var asked []show.Subject
	for _, subject := range subjects {
		asked = append(asked, show.Subject{
			Name: subject.Name, IsPatch: subject.IsPatch, Changes: subject.Changes,
			Rule: trial.PatchRule(subject.Rule), Try: subject.Try,
		})
	}
	return read(ctx, db, func(tx *store.Tx) (*render.Document, error) {
		return show.Build(tx, asked, show.Options(options))
	})
}
