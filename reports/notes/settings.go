package notes

import (
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"rocaudit/reports/query"
	"rocaudit/reports/render"
)

// Settings are the [notes] table of the configuration. Only reports read them, so they need no sync.
type Settings struct {
	TicketURL    string   `toml:"ticket_url"`
	Placeholders []string `toml:"placeholder_tickets"`
	CatchAll     int      `toml:"catch_all"`
	Private      []string `toml:"private_paths"`
}

const ticketMark = "{ticket}"

// Check returns what is wrong with the settings.
func (s Settings) Check() error {
	if s.TicketURL != "" && (!render.IsWebAddress(s.TicketURL) || !strings.Contains(s.TicketURL, ticketMark)) {
		return fmt.Errorf("notes.ticket_url %q must be a web address with %s in it, such as "+
			"https://tracker.example.com/browse/%[2]s", s.TicketURL, ticketMark)
	}
	if s.CatchAll < 0 {
		return fmt.Errorf("notes.catch_all is %d; give a number of changes, or 0 to group every ticket", s.CatchAll)
	}
	for _, pattern := range s.Private {
		if _, err := path.Match(pattern, ""); err != nil || strings.Trim(pattern, "/") == "" {
			return fmt.Errorf(`notes.private_paths: %q is no pattern; `+
				`write a folder such as "core/inc" or a name such as "*_impl.h"`, pattern)
		}
	}
	return nil
}

// IsPlaceholder reports whether a ticket is one that authors give when they have none.
func (s Settings) IsPlaceholder(ticket string) bool {
	return slices.ContainsFunc(s.Placeholders, func(id string) bool { return strings.EqualFold(id, ticket) })
}

// TieRule returns the rule by which the audit and backport tie a fix to an earlier change.
func (s Settings) TieRule() query.TieRule {
	return query.TieRule{CatchAll: s.CatchAll, IsPlaceholder: s.IsPlaceholder}
}

// tickets drops the placeholders and links the rest.
func (s Settings) tickets(all []query.NotedTicket) []query.NotedTicket {
	kept := []query.NotedTicket{}
	for _, ticket := range all {
		if !s.IsPlaceholder(ticket.ID) {
			ticket.URL = strings.ReplaceAll(s.TicketURL, ticketMark, url.PathEscape(ticket.ID))
			kept = append(kept, ticket)
		}
	}
	return kept
}

// groupingTickets leaves out a catch-all ticket, which says nothing of what belongs together.
func (s Settings) groupingTickets(c *Change) (ids []string) {
	for _, ticket := range c.Tickets {
		if s.CatchAll == 0 || ticket.Changes <= s.CatchAll {
			ids = append(ids, ticket.ID)
		}
	}
	return ids
}

// IsPrivate reports whether a pattern matches consecutive parts of the path, at any depth.
func (s Settings) IsPrivate(file string) bool {
	parts := strings.Split(file, "/")
	for _, pattern := range s.Private {
		pattern = strings.Trim(pattern, "/")
		length := strings.Count(pattern, "/") + 1
		for i := 0; i+length <= len(parts); i++ {
			if matches, _ := path.Match(pattern, strings.Join(parts[i:i+length], "/")); matches {
				return true
			}
		}
	}
	return false
}
