//go:build cgo

package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/mattn/go-sqlite3"
)

var (
	missingName = regexp.MustCompile(`^no such (table|column): "?(?:\w+\.)*([^"]+)`)
	// SQLite turns these down before it asks the authorizer.
	refusedEarly = regexp.MustCompile(
		`^(not authorized|cannot modify|use DROP|.* may not be (modified|dropped|altered|indexed))`)
)

// explainQuery adds the next step to the failure of a user's statement.
func (db *DB) explainQuery(ctx context.Context, s Statement, err error) error {
	var failure sqlite3.Error
	if !errors.As(err, &failure) {
		return err
	}
	if failure.Code == sqlite3.ErrAuth || refusedEarly.MatchString(failure.Error()) {
		return ErrReadOnly
	}
	missing := missingName.FindStringSubmatch(failure.Error())
	if missing == nil {
		return explain(db.path, err)
	}
	views, viewsErr := db.Views(ctx)
	if viewsErr != nil {
		return errors.Join(err, viewsErr)
	}
	hint := viewHint(missing[2], views)
	if missing[1] == "column" {
		hint = columnHint(missing[2], views, s)
	}
	if missing[1] == "column" && strings.Contains(s.text, `"`+missing[2]+`"`) {
		hint += "text goes between single quotes, and names between double ones; "
	}
	return fmt.Errorf(`%w; %s"rocaudit sql --schema" lists them all`, err, hint)
}

func viewHint(name string, views []View) string {
	var names []string
	for _, view := range views {
		names = append(names, view.Name)
	}
	return didYouMean(Nearest(name, names))
}

// columnHint prefers the views that have this very column to the like-named columns of those queried.
func columnHint(name string, views []View, s Statement) string {
	words := sqlToken.FindAllString(strings.ToLower(s.text), -1)
	var owners, queried, all []string
	for _, view := range views {
		for _, column := range view.Columns {
			all = append(all, column.Name)
			if strings.EqualFold(column.Name, name) {
				owners = append(owners, view.Name)
			} else if slices.Contains(words, strings.ToLower(view.Name)) {
				queried = append(queried, column.Name)
			}
		}
	}
	if owners != nil {
		return fmt.Sprintf("it is a column of %s; ", strings.Join(owners, ", "))
	}
	return cmp.Or(didYouMean(Nearest(name, queried)), didYouMean(Nearest(name, all)))
}

func didYouMean(names []string) string {
	if len(names) == 0 {
		return ""
	}
	return fmt.Sprintf("did you mean %s? ", strings.Join(names, " or "))
}

const (
	mostSuggestions = 3 // more would read as a list, not as a guess
	shortestPart    = 3 // one or two letters are part of too many names
	typosInAnyName  = 2 // as when two letters are swapped
	lettersPerTypo  = 3 // a long name is still known with a third of it wrong
)

// Nearest returns up to three names that a mistyped one may have meant, the likeliest first.
func Nearest(typed string, names []string) []string {
	typed = strings.ToLower(typed)
	distance := func(name string) int { return levenshtein.ComputeDistance(typed, strings.ToLower(name)) }
	near := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		name = strings.ToLower(name)
		related := len(typed) >= shortestPart && strings.Contains(name, typed) || strings.Contains(typed, name)
		return !related && distance(name) > max(typosInAnyName, len(typed)/lettersPerTypo)
	})
	slices.SortFunc(near, func(a, b string) int { return cmp.Or(distance(a)-distance(b), strings.Compare(a, b)) })
	near = slices.Compact(near)
	return near[:min(len(near), mostSuggestions)]
}
