package status

import (
	"fmt"
	"strconv"
	"strings"

	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/store"
)

type checkResult struct {
	Claim      string   `json:"claim"`
	Violations int      `json:"violations"`
	Examples   []string `json:"examples"`
}

// Check verifies the database file and the invariants of what it holds. sound is false if any is violated.
// If all hold and rebuild is not nil, it also calls rebuild, which names the tables that a full rebuild would change.
func Check(tx *store.Tx, rebuild func() ([]string, error)) (doc *render.Document, sound bool, err error) {
	const examples = 3 // enough to start looking; the rest are counted
	var results []checkResult
	for i, invariant := range query.Invariants {
		faults, err := invariant.Violations(tx)
		if err != nil {
			return nil, false, err
		}
		results = append(results, checkResult{invariant.Claim, len(faults), lists.First(faults, examples)})
		if i == 0 && len(faults) > 0 {
			break // nothing more can be read from a broken file
		}
	}
	if rebuild != nil && allHold(results) {
		differences, err := rebuild()
		if err != nil {
			return nil, false, err
		}
		results = append(results, checkResult{
			Claim:      "The conclusions are those of a full rebuild",
			Violations: len(differences),
			Examples:   append([]string{}, differences...),
		})
	}
	sound = allHold(results)
	return new(checkDocument(results, sound)), sound, nil
}

func allHold(results []checkResult) bool {
	return lists.All(results, func(r checkResult) bool { return r.Violations == 0 })
}

func checkDocument(results []checkResult, sound bool) render.Document {
	doc := render.Document{Title: "Database check", Data: struct {
		Sound  bool          `json:"sound"`
		Checks []checkResult `json:"checks"`
	}{sound, results}}
	doc.Records.Columns = []string{"claim", "violations", "examples"}
	var facts render.Facts
	for _, r := range results {
		examples := strings.Join(r.Examples, ", ")
		doc.Records.Add(r.Claim, strconv.Itoa(r.Violations), examples)
		if r.Violations == 0 {
			facts.Add("ok", render.Plain(r.Claim))
		} else {
			facts.Add("FAILED", render.Bad(r.Claim))
			facts.Add("", render.Dim(fmt.Sprintf("%s: %s",
				render.Plural(r.Violations, "violation", "violations"), examples)))
		}
	}
	doc.Add(facts)
	if sound {
		doc.Add(render.Paragraph(render.Good("The database is sound.")))
	}
	return doc
}
