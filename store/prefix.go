package store

import "fmt"

// StartsWith returns the SQL condition that a column of SHAs or Change-Ids starts with the value of an
// expression. Unlike LIKE or GLOB it uses the column's index: "g" sorts after every hex digit.
func StartsWith(column, prefix string) string {
	return fmt.Sprintf("(%[1]s >= %[2]s AND %[1]s < %[2]s || 'g')", column, prefix)
}

// EitherStartsWith returns the SQL condition that two SHAs agree, where either may be the shorter.
func EitherStartsWith(a, b string) string {
	return "(" + StartsWith(a, b) + " OR " + StartsWith(b, a) + ")"
}
