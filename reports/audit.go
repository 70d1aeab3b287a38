package reports

import (
	"context"

	"github.com/pelletier/go-toml/v2"

	"rocaudit/reports/audit"
	"rocaudit/reports/render"
	"rocaudit/store"
)

// AuditOptions say what to audit, in the words of the command line.
// The zero value runs every check on what is current.
type AuditOptions struct {
	Checks     []string
	Components []string
	Release    string // "B", "A..B" or "A.."
	Branch     string // a release branch, or its version
	Since      string // a day
	Timezone   string
	All        bool   // every release and release branch
	Severity   string // the lowest to report
	Summary    bool   // a line for each check, in place of the findings
	Settings   AuditSettings
	Notes      NotesSettings // for its catch-all tickets and private paths
}

// AuditSettings are the [audit] table of the configuration. They need no sync.
type AuditSettings struct {
	Waivers  []auditWaiver `toml:"waive,omitempty"`
	SignOffs []signOffRule `toml:"sign_off,omitempty"`
}

type auditWaiver audit.Waiver

type signOffRule struct {
	Components []string        `toml:"components,omitempty"` // none means all
	Require    []requirement   `toml:"require"`
	Since      *toml.LocalDate `toml:"since,omitempty"`
}

type requirement string

// Check returns what is wrong with the settings.
func (s AuditSettings) Check() error { return s.internal().Check() }

func (s AuditSettings) internal() (settings audit.Settings) {
	for _, waiver := range s.Waivers {
		settings.Waivers = append(settings.Waivers, audit.Waiver(waiver))
	}
	for _, given := range s.SignOffs {
		rule := audit.SignOffRule{Components: given.Components, Since: given.Since}
		for _, required := range given.Require {
			rule.Require = append(rule.Require, audit.Requirement(required))
		}
		settings.SignOffs = append(settings.SignOffs, rule)
	}
	return settings
}

// AuditChecks returns each check's name and what it finds, with a tab between them.
func AuditChecks() (checks []string) { return audit.Checks() }

// Audit finds what fell between branches and repositories. It also returns how many findings no waiver covers.
func Audit(ctx context.Context, db *store.DB, options AuditOptions) (report *Report, findings int, err error) {
	given := audit.Options{
		Checks: options.Checks, Components: options.Components, Release: options.Release, Branch: options.Branch,
		Since: options.Since, Timezone: options.Timezone, All: options.All, Severity: options.Severity,
		Summary: options.Summary, Settings: options.Settings.internal(), Notes: options.Notes,
	}
	report, err = read(ctx, db, func(tx *store.Tx) (doc *render.Document, err error) {
		doc, findings, err = audit.Build(tx, given)
		return doc, err
	})
	return report, findings, err
}
