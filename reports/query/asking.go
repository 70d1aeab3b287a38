package query

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"rocaudit/store"
)

// Asking is what show and backport share: both answer for a list of names, and go on past one that is unknown.
type Asking struct {
	Refs       []TrackedRef
	Components []string // those that were named; nil for all
	Freshness  Freshness

	unanswered []error
}

// NewAsking takes the names that --component gave.
func NewAsking(tx *store.Tx, components []string) (a *Asking, err error) {
	a = &Asking{}
	if a.Refs, err = LoadTrackedRefs(tx); err != nil {
		return nil, err
	}
	if len(components) > 0 {
		found, err := FindComponents(tx, components)
		if err != nil {
			return nil, err
		}
		a.Components = ComponentNames(found)
	}
	a.Freshness, err = LoadFreshness(tx)
	return a, err
}

// IsUnanswerable reports whether an error is the fault of one name, and so no reason to give up on the others.
func IsUnanswerable(err error) bool {
	return errors.As(err, &NotFoundError{}) || errors.Is(err, ErrUsage)
}

// PassOver keeps the error of an unanswerable name. One that was not found may be newer than the data.
func (a *Asking) PassOver(err error, fresh Freshness, now time.Time) {
	if errors.As(err, &NotFoundError{}) {
		err = fmt.Errorf("%w. %s", err, fresh.Describe(now))
	}
	a.unanswered = append(a.unanswered, err)
}

// Unanswered returns the errors that were passed over, or nil.
func (a *Asking) Unanswered() error { return errors.Join(a.unanswered...) }

// Elsewhere is the error for a name whose changes are all outside the components.
func (a *Asking) Elsewhere(name string) error {
	return Usagef("%s is in other components than %s", name, strings.Join(a.Components, ", "))
}
