// Package notes edits a list of changes into release notes. Its exported fields are what JSON shows
// and what users' templates see, so they can be added to but not renamed.
package notes

import (
	"cmp"
	"slices"
	"time"

	"rocaudit/reports/api"
	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/store/model"
)

// Notes are the notes of a period or of a range of releases.
type Notes struct {
	Title        string           `json:"title"`
	Period       *Period          `json:"period,omitempty"`
	Release      *Range           `json:"release,omitempty"`
	Components   []*Component     `json:"components"`
	Changes      []*Change        `json:"changes"`                // all of them, whether or not the notes show them
	Backports    []*Change        `json:"backports"`              // of a period
	Relanded     []*Change        `json:"relanded"`               // of a period: back after an earlier revert
	Lost         []*Change        `json:"lost"`                   // of a range: what its start had and its end lacks
	Tags         []query.NotedTag `json:"tags"`                   // of a period
	UndatedTags  []query.NotedTag `json:"undated_tags,omitempty"` // lightweight ones, on commits of a period
	Contributors []Contributor    `json:"contributors"`

	MovedPins       []query.PinMove       `json:"moved_pins,omitempty"` // between the ends of a range
	UnreadUpstreams query.UnreadUpstreams `json:"unread_upstreams,omitempty"`

	Narrowed bool `json:"-"` // by author or path, so that silence does not mean that nothing landed

	ofSomeChanges bool             // narrowed by more than a category
	categories    []model.Category // nil for all
}

// Period is whole days in a time zone. An open end is "".
type Period struct {
	Week     string `json:"week,omitempty"`
	Since    string `json:"since,omitempty"`
	Until    string `json:"until,omitempty"`
	Timezone string `json:"timezone"`

	// Set only where they explain why changes are missing.
	SyncedAt   time.Time `json:"synced_at,omitzero"`
	Unfinished bool      `json:"unfinished,omitempty"` // the data was synced before the period's end
	NewestWeek string    `json:"newest_week,omitempty"`
	NewestAt   time.Time `json:"newest_at,omitzero"`

	isShort bool // a month at most
}

// Range is two versions. To is "" for what is not yet released, and From for all history.
type Range struct {
	From    string `json:"from,omitempty"`
	To      string `json:"to,omitempty"`
	IsDraft bool   `json:"draft,omitempty"` // To is a release branch
}

// State says why a component has, or has not, something to list.
type State string

// The states of a component.
const (
	Changed     State = "changed"
	Unchanged   State = "unchanged"
	New         State = "new"          // the range ends in its first release
	NotTagged   State = "not-tagged"   // it has releases, but not the one that ends the range
	NeverTagged State = "never-tagged" // it has no release at all
)

// Component is a component's part of the notes.
type Component struct {
	Name    string  `json:"name"`
	State   State   `json:"state"`
	From    string  `json:"from,omitempty"` // its own tags, which can differ from those of the range
	To      string  `json:"to,omitempty"`
	Surface Surface `json:"surface"`
	// DataEnds is the day of its newest commit, if that is before the end of what the notes cover.
	DataEnds string `json:"data_ends,omitempty"`
	// FromUpstream is how many commits a fork merged from its upstream.
	FromUpstream int `json:"merged_from_upstream,omitempty"`

	Changelog  []*ChangelogEntry `json:"changelog,omitempty"`  // what it gained
	Defaults   []*Default        `json:"defaults,omitempty"`   // those that changed
	Pins       []*Pin            `json:"pins,omitempty"`       // unless MovedPins has them
	Highlights []*Highlight      `json:"highlights,omitempty"` // in the brief notes alone
	// These are set while a sync has still to read something.
	ChangelogUnknown bool `json:"changelog_unknown,omitempty"`
	DefaultsUnknown  bool `json:"defaults_unknown,omitempty"`

	Sections   []Section `json:"-"`
	Routine    []*Change `json:"-"` // bots' changes and version bumps
	Cancelled  []*Change `json:"-"` // reverted within the notes, or reverts that did not last
	Superseded []*Change `json:"-"`

	isPatchRelease bool // both ends of the range are of one series

	comparison *api.Comparison
}

// Section is the changes under one heading. An entry is one change, or several that read the same.
type Section struct {
	Category model.Category
	Heading  string
	Folded   bool
	Entries  []Entry
}

// Entry is a line of the notes: a change, and any others with its title.
type Entry struct {
	*Change
	Repeats []*Change
}

// Listing is where the notes put a change.
type Listing string

// The listings.
const (
	Listed     Listing = "listed"
	Routine    Listing = "routine"
	Cancelled  Listing = "cancelled"
	Superseded Listing = "superseded" // a later change of the notes replaced its edit
	Squashed   Listing = "squashed"   // the notes have its work under other changes
	Hidden     Listing = "hidden"
)

// Change is a change in one component, with the place that the notes give it.
type Change struct {
	query.NotedChange
	Listing      Listing `json:"listing"`
	Text         string  `json:"text"` // the title as the notes print it
	Flags        []Flag  `json:"flags,omitempty"`
	InChangelog  bool    `json:"in_changelog,omitempty"`  // a new entry of the changelog stands for it
	SupersededBy string  `json:"superseded_by,omitempty"` // the key of the change whose edit holds

	Supersedes []*Change  `json:"-"`
	RevertedBy []*Change  `json:"-"`
	Defaults   []*Default `json:"-"` // those that it altered, as they are at the end of the notes

	replacement *Change // the one that SupersededBy names
}

// Short returns the SHA as the notes print it.
func (c *Change) Short() string { return query.ShortSHA(c.SHA) }

// credited returns whom the notes name: the author or, where a bot carried in work for users, a human co-author.
func (c *Change) credited() query.NotedPerson {
	human := slices.IndexFunc(c.CoAuthors, func(p query.NotedPerson) bool { return !p.IsBot })
	if c.Author.IsBot && human >= 0 && c.Category.IsForUsers() {
		return c.CoAuthors[human]
	}
	return c.Author
}

// at is when the change reached its component.
func (c *Change) at() query.Moment { return cmp.Or(c.Change.LandedAt, c.CopyCommittedAt) }

// Contributor is a person with changes in the notes.
type Contributor struct {
	query.NotedPerson
	Changes   int  `json:"changes"`
	FirstTime bool `json:"first_time"`

	since query.Moment // of their earliest change here
}

func (n *Notes) lists() []*[]*Change {
	return []*[]*Change{&n.Changes, &n.Backports, &n.Relanded, &n.Lost}
}

func keysOf(changes []*Change) []string {
	return append([]string{}, lists.Map(changes, func(c *Change) string { return c.Key })...)
}
