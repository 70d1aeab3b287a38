package audit

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"rocaudit/reports/query"
	"rocaudit/store/model"
)

// Settings are the [audit] table of the configuration. They need no sync.
type Settings struct {
	Waivers  []Waiver      `toml:"waive,omitempty"`
	SignOffs []SignOffRule `toml:"sign_off,omitempty"`
}

// Waiver accepts a finding, or all those whose ids start as its own does.
type Waiver struct {
	ID     string `toml:"id" json:"id"`
	Reason string `toml:"reason" json:"reason"`
}

// Check returns what is wrong with the settings.
func (s Settings) Check() error {
	var faults []error
	for _, w := range s.Waivers {
		parts := w.parts()
		if _, err := findCheck(parts[0]); err != nil {
			faults = append(faults, fmt.Errorf("[[audit.waive]] id %q: %s", w.ID, err.Error())) // not one of usage
		} else if len(parts) > mostIDParts || slices.Contains(parts, "") {
			faults = append(faults, fmt.Errorf(
				`[[audit.waive]] id %q is no finding's id; copy one from "rocaudit audit %s"`, w.ID, parts[0]))
		} else if strings.TrimSpace(w.Reason) == "" {
			faults = append(faults, fmt.Errorf(`[[audit.waive]] %s has no reason; add reason = "…"`, w.ID))
		}
	}
	for _, rule := range s.SignOffs {
		faults = append(faults, rule.check())
	}
	return errors.Join(faults...)
}

// mostIDParts are those of "check:component:subject:detail".
const mostIDParts = 4

func (w Waiver) parts() []string { return strings.Split(strings.TrimSpace(w.ID), ":") }

// waiver covers the findings whose ids start as its own does.
type waiver struct {
	Waiver
	check, component, subject, detail string
	changes                           []int64 // that the subject names
	used                              bool
}

var waivedChange = regexp.MustCompile(`^[Ii]?[0-9a-fA-F]{7,40}$`)

func (a *auditor) resolveWaivers() (waivers []*waiver) {
	for _, given := range a.Settings.Waivers {
		parts := append(given.parts(), "", "", "")
		w := &waiver{
			Waiver: given, check: model.FoldName(parts[0]), component: model.FoldName(parts[1]), subject: parts[2],
			detail: parts[3],
		}
		if waivedChange.MatchString(w.subject) {
			changes, err := query.ChangesNamed(a.tx, w.subject)
			a.fail(err)
			w.changes = changes
		}
		waivers = append(waivers, w)
	}
	return waivers
}

func (w *waiver) covers(f finding) bool {
	return w.check == f.Check && (w.component == "" || w.component == model.FoldName(f.Component)) &&
		(w.subject == "" || w.subject == f.subject || slices.Contains(w.changes, f.change)) &&
		(w.detail == "" || w.detail == f.detail)
}

// waive returns the reason of the first waiver that covers a finding, or "".
func waive(f finding, waivers []*waiver) (reason model.Optional) {
	for _, w := range slices.Backward(waivers) {
		if w.covers(f) {
			w.used, reason = true, model.Optional(w.Reason)
		}
	}
	return reason
}

// findStale names the waivers of the checks that ran which cover nothing, not even outside the scope.
func (a *auditor) findStale(waivers []*waiver) {
	for _, check := range a.checks {
		searched := map[string]bool{}
		for _, w := range waivers {
			if w.check != check.name || len(a.Components) > 0 && !slices.ContainsFunc(a.inspections,
				func(in *inspection) bool { return model.FoldName(in.name) == w.component }) {
				continue
			}
			for name, comp := range a.components {
				if !w.used && !searched[name] && (w.component == name || w.component == "" && comp.repo != 0) {
					searched[name] = true
					for _, f := range a.everything(comp).findings(check) {
						waive(f, waivers)
					}
				}
			}
			if !w.used {
				a.result.Stale = append(a.result.Stale, w.Waiver)
			}
		}
	}
}
