package notes

import (
	"regexp"
	"slices"
	"strings"

	"rocaudit/reports/lists"
	"rocaudit/store/model"
)

// likeness is how surely an entry of the changelog tells of a change that did not write it.
type likeness int

const (
	unlike likeness = iota
	// alike is enough to keep a second line out of the brief notes.
	alike
	// same is enough to credit the entry to the change, and to hide the change's own line. So it asks for much.
	same
)

// account is a change as an entry might tell of it.
type account struct {
	category model.Category
	words    []string // of its title
	names    []string // of its pull request, and of the public functions that it adds or removes
}

var pullNumber = regexp.MustCompile(`\((#\d+)\)\s*$`)

func (c *Component) accountOf(change *Change) account {
	a := account{change.Category, keyWords(change.Text), c.functionsOf(change)}
	if len(change.Reverts) > 0 || !change.Category.IsForUsers() && change.Category != model.Build && a.names == nil {
		return account{}
	}
	if pull := pullNumber.FindStringSubmatch(change.Subject); pull != nil {
		a.names = append(a.names, pull[1])
	}
	return a
}

// likeness goes by the share of the title's words that the entry has. Two words name an area and not what was done to
// it, unless one is a name from the code.
func (e *ChangelogEntry) likeness(a account) likeness {
	has := func(word string) bool { return e.words[strings.ToLower(word)] }
	shared := lists.Where(a.words, has)
	share := float64(len(shared)) / float64(max(1, len(a.words)))
	sharesName := slices.ContainsFunc(shared, codeName.MatchString)
	isSameKind := (a.category == model.Fixed) == (e.Category == model.Fixed)
	switch {
	case e.isNotice():
		return unlike
	case slices.ContainsFunc(a.names, has), isSameKind && len(shared) >= 3 && share >= 0.75,
		sharesName && a.category == e.Category && (a.category == model.Added || len(shared) >= 2 && share >= 0.5):
		return same
	case len(shared) >= 3 && share >= 0.5, isSameKind && (sharesName || len(shared) >= 2 && share >= 0.4):
		return alike
	}
	return unlike
}

// functionsOf returns the public functions that a change adds or removes.
func (c *Component) functionsOf(change *Change) (names []string) {
	for _, list := range [][]Function{c.Surface.Added, c.Surface.Removed} {
		for _, f := range list {
			if f.Key == change.Key {
				names = append(names, f.Name)
			}
		}
	}
	return names
}

var (
	word     = regexp.MustCompile(`#?[\pL\d_]+`)
	codeName = regexp.MustCompile(`^\w{2,}_\w+_\w+|^\w{5,}_\w{4,}|^[a-z]+[A-Z][a-z]+[A-Z]`)

	// commonWords stand in any title or entry. The heading tells what their verbs do.
	commonWords = strings.Fields(`a amd an and api apis as at by for from in is new now of on the to when with
		add added adding adds change changed changes enable enabled fix fixed fixes fixing implement implemented
		implementation initial introduce introduced lib remove removed rocm support update updated updates`)
)

func keyWords(text string) []string {
	return slices.DeleteFunc(word.FindAllString(text, -1), func(word string) bool {
		return slices.Contains(commonWords, strings.ToLower(word))
	})
}
