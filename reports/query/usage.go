package query

import (
	"errors"
	"fmt"
)

// ErrUsage matches an error in what a report was asked for, such as an impossible date or an unknown component.
var ErrUsage = errors.New("wrong usage")

type usageError struct{ error }

func (usageError) Is(other error) bool { return other == ErrUsage }

// Usagef returns an error that matches ErrUsage.
func Usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }
