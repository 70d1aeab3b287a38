package component

import (
	"slices"

	"rocaudit/ingest/facts/history"
)

var (
	// rocmMainlines go before HEAD, which can name a branch that trails them.
	rocmMainlines = []string{"amd-staging", "develop", "amd-staging_deprecated", "develop_deprecated"}
	// usualMainlines stand in for a HEAD that names no branch, as in a detached checkout.
	usualMainlines = []string{"main", "master"}
)

// Mainlines returns a repository's mainlines, the newest last.
func Mainlines(h *history.History, repo history.Repo) []history.Ref {
	for _, names := range [][]string{repo.Mainline, rocmMainlines, headOf(repo), usualMainlines} {
		if found := branches(repo, names...); len(found) > 0 {
			slices.SortStableFunc(found, func(a, b history.Ref) int { return h.Earlier(a.Commit, b.Commit) })
			if head, ok := successor(h, repo, found); ok {
				return []history.Ref{head}
			}
			return found
		}
	}
	return nil
}

// abandonedAfter, in seconds, is half a year: far longer than a mainline in use goes without a commit.
const abandonedAfter = 183 * 24 * 60 * 60

// successor returns HEAD's main or master, if work went on there long after the discovered mainlines were left.
func successor(h *history.History, repo history.Repo, found []history.Ref) (head history.Ref, ok bool) {
	heads := branches(repo, headOf(repo)...)
	if len(heads) == 0 || !slices.Contains(usualMainlines, heads[0].Short()) || len(repo.Mainline) > 0 {
		return head, false
	}
	leftAt := h.Nodes[found[len(found)-1].Commit].CommittedAt
	return heads[0], h.Nodes[heads[0].Commit].CommittedAt > leftAt+abandonedAfter
}

// mainlines warns of a configured one that is not there, and of having none.
func (l *Layout) mainlines(repo history.Repo) []history.Ref {
	for _, name := range repo.Mainline {
		if len(repo.Refs) > 0 && len(branches(repo, name)) == 0 {
			l.warn("%s has no branch %q, which the configuration names as its mainline", repo.Name, name)
		}
	}
	found := Mainlines(l.h, repo)
	if len(found) == 0 && (len(repo.Refs) > 0 || repo.Head == history.Detached) {
		l.warn(`%s has no mainline, so none of its changes can land; `+
			`fetch its main branch, or name that in its [[repo]] as mainline = ["BRANCH"]`, repo.Name)
	}
	return found
}

func headOf(repo history.Repo) []string {
	if repo.Head == "" || repo.Head == history.Detached {
		return nil
	}
	return []string{history.Ref{Name: repo.Head}.Short()}
}

func branches(repo history.Repo, names ...string) (found []history.Ref) {
	for _, ref := range repo.Refs {
		if !ref.IsTag() && slices.Contains(names, ref.Short()) {
			found = append(found, ref)
		}
	}
	return found
}
