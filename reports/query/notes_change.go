package query

import (
	"time"

	"rocaudit/store/model"
)

// NotedChange is a Change with all that release notes say of it. The names are those of their JSON and templates.
type NotedChange struct {
	Change                  // in full
	Author    NotedPerson   `json:"author"`
	CoAuthors []NotedPerson `json:"co_authors,omitempty"`
	Tickets   []NotedTicket `json:"tickets"`
	URL       string        `json:"url,omitempty"`
	Pulls     []NotedPull   `json:"pull_requests,omitempty"`
	LandedAt  time.Time     `json:"landed_at,omitzero"`
	Reverts   []NotedRevert `json:"reverts,omitempty"`
	Branches  []string      `json:"branches,omitempty"`   // of a backport
	ShippedIn string        `json:"shipped_in,omitempty"` // in a range with no end: a later release with it
	Gist      []string      `json:"gist,omitempty"`       // what its body adds to a title that says little

	IsByScript     bool            `json:"-"` // by a bot that is no coding agent, and no person without a name
	Subject        string          `json:"-"`
	Touched        []NotedFile     `json:"-"`
	IsSquashed     bool            `json:"-"` // the notes have its work under other changes
	Redoes         LineList        `json:"-"` // keys of the changes that it lands again
	ReplacedBy     LineList        `json:"-"` // keys of those that replaced its edit, in these notes or not
	DefaultEdits   []NotedValue    `json:"-"` // From is "" for a new flag, and To for one that is gone
	DefaultsUnread bool            `json:"-"`
	ChangelogEdits []ChangelogEdit `json:"-"`
}

// NotedPerson is an author.
type NotedPerson struct {
	Key   string `json:"person_key"`
	Name  string `json:"name"`
	Login string `json:"login,omitempty"`
	IsBot bool   `json:"is_bot"`
}

// NotedTicket is a ticket of a change.
type NotedTicket struct {
	ID      string `json:"id"`
	URL     string `json:"url,omitempty"`
	Changes int    `json:"-"` // in all history
}

// NotedPull is a pull request that GitHub or its head confirmed.
type NotedPull struct {
	Repo   string `json:"repo"`
	Number int    `json:"number"`
	URL    string `json:"url,omitempty"`
}

// NotedRevert is what a revert takes out.
type NotedRevert struct {
	Key       string `json:"change_key"`
	SHA       string `json:"sha"`
	URL       string `json:"url,omitempty"`
	BackAgain bool   `json:"back_again,omitempty"` // in effect at a range's end, or landed again in a period
}

// NotedFile is a file of a change, by its path within the component.
type NotedFile struct {
	Path           string
	Class          model.PathClass
	Versions       []NotedValue // with no File
	OldPin, NewPin string       // the commits of a submodule that moved
}

// NotedValue is a version number or a default that changed.
type NotedValue struct {
	Name string `json:"name"`
	File string `json:"file"`
	From string `json:"from"`
	To   string `json:"to"`
}

// ChangelogEntry is an entry of a component's changelog. Its texts are plain, but for backticks around code.
type ChangelogEntry struct {
	Release  string         `json:"release"` // the heading of its part
	Heading  string         `json:"heading"`
	Category model.Category `json:"category"` // of that heading
	Text     string         `json:"text"`
	More     string         `json:"more,omitempty"` // what follows a headline
	Items    []string       `json:"items,omitempty"`
	Earlier  bool           `json:"earlier,omitempty"` // it rewords an old entry, or is about earlier work
	Topic    int64          `json:"-"`                 // shared by entries of which one rewords another

	sortKey model.Optional
}

// ChangelogEdit is what a change did with an entry.
type ChangelogEdit struct {
	Entry  ChangelogEntry
	Action model.EntryAction
}
