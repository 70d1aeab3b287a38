package query

import (
	"regexp"
	"strings"
)

// PastedPunctuation comes along at the ends of a name that is copied from a text.
const PastedPunctuation = " \t\r\n[]()<>.,:;`'\""

// NameKind is what a pasted name stands for.
type NameKind string

// Form is a pattern by which LookUp knows a kind of name, in any letter case.
type Form struct {
	Kind    NameKind
	Pattern string
}

// Forms returns LookUp's patterns in its order, so that a page's search takes the same names.
// They must keep to the syntax that Go and JavaScript share.
func Forms() []Form {
	form := func(kind NameKind, pattern *regexp.Regexp) Form {
		return Form{kind, strings.TrimPrefix(pattern.String(), "(?i)")}
	}
	return []Form{
		form("sha", commitAddress), form("change-id", changeIDName), form("sha", shaName), form("sha", quotedSHA),
		form("issue", issueName), form("ticket", ticketName),
	}
}
