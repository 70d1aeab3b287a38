package render

import "strings"

// fewNames is how many names of a long list fit in a cell beside the other columns.
const fewNames = 4

// Few names the first few of a list, and counts the rest.
func Few(names []string) Text {
	if more := len(names) - fewNames; more > 1 {
		return Line(Plain(strings.Join(names[:fewNames], ", ")),
			Hiding(Dim(" and "+Number(more)+" more"), ", "+strings.Join(names[fewNames:], ", ")))
	}
	return Plain(strings.Join(names, ", "))
}

// Abridged lists the first n texts, and counts the rest.
func Abridged(texts []Text, n int) Text {
	if len(texts) > n {
		return Line(Join(", ", texts[:n]...),
			Hiding(Plainf(" and %d more", len(texts)-n), ", "+Join(", ", texts[n:]...).String()))
	}
	return Join(", ", texts...)
}
