package person

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"rocaudit/ingest/facts/history"
)

// randomCommits has few names and addresses, so that every rule meets every other.
func randomCommits(r *rand.Rand, n int) (commits []*history.Commit) {
	pick := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	for range n {
		name := pick("Ada Byron", "Byron, Ada", "Ada B. Byron", "Ada C. Byron", "Al Byron", "abyron", "bchen",
			"Bo Chen", "bo", "root", "Jenkins", "Codex", "")
		mailbox := pick("abyron", "adbyron", "bchen", "bo", "root", "Ada.Byron", "bo.chen", "1+abyron")
		domain := pick("corp.example", "other.example", "mail.example", "byron.example", "users.noreply.github.com")
		author, perforceUser := name+" <"+mailbox+"@"+domain+">", "p4:"+pick("abyron", "bchen")
		c := commit(pick(author, author, author, perforceUser), fmt.Sprintf("202%d-01-01", r.IntN(3)))
		if len(commits) > 0 && r.IntN(4) == 0 {
			c.Committer.Name, c.Committer.Email = name, commits[0].Author.Email
		}
		commits = append(commits, c)
	}
	return commits
}

// conclusions describes the author of each reachable commit.
func conclusions(t *testing.T, commits []*history.Commit) map[string]string {
	t.Helper()
	settings := Settings{
		Apart: [][]string{{"bo@corp.example", "bchen@other.example"}}, Bots: []string{"root@corp.example"},
	}
	d := Resolve(historyOf(commits...), settings, nil)
	isUnreachable := func(id Identity) bool { return id.Commits == 0 }
	said, keys := map[string]string{}, map[string]*Person{}
	for i, c := range commits {
		credit := d.Credits(history.ID(i+1), nil)[0]
		p := credit.Person
		if other := keys[p.Key]; p.Key == "" || other != nil && other != p {
			t.Fatalf("the key %q is not one person's", p.Key)
		}
		if keys[p.Key] = p; c.Reachable {
			reachable := slices.DeleteFunc(slices.Clone(p.Identities), isUnreachable)
			said[c.SHA+c.Message.PerforceUser] = fmt.Sprint(
				p.Key, p.Name, p.Email, p.Login, p.Org, p.Kind, credit.Org, reachable)
		}
	}
	return said
}

func TestNeitherOrderNorUnreachableCommitsChangeConclusions(t *testing.T) {
	for seed := range uint64(150) {
		r := rand.New(rand.NewPCG(seed, 0))
		commits, gone := randomCommits(r, 8), randomCommits(r, 6)
		want := conclusions(t, commits)
		for _, c := range gone {
			c.Reachable = false
			commits = append(commits, c)
		}
		r.Shuffle(len(commits), func(i, j int) { commits[i], commits[j] = commits[j], commits[i] })
		if got := conclusions(t, commits); !maps.Equal(got, want) {
			t.Fatalf("seed %d:\n got %v\nwant %v", seed, got, want)
		}
	}
}

func TestAnUnreachableIdentityStillFindsItsPerson(t *testing.T) {
	h := byAuthors("Ada Byron <a@corp.example>", "Bo Chen <b@corp.example>", "Ada Byron <b@corp.example>",
		"Cy Dunn <c@corp.example>")
	h.Nodes[3].Reachable, h.Nodes[4].Reachable = false, false
	if got := pattern(Resolve(h, Settings{}, nil)); got != "abbc" {
		t.Errorf("people are %s, want abbc", got)
	}
}
