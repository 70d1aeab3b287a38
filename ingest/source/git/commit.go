package git

import (
	"bytes"
	"context"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unique"

	"golang.org/x/text/encoding/htmlindex"

	"rocaudit/store/model"
)

// Signature is an author or a committer.
type Signature struct {
	Name, Email string
	At          int64 // seconds since the epoch; 0 if unreadable
}

// Commit is a commit object, with its text in UTF-8.
type Commit struct {
	ID, Tree          model.OID
	Parents           []model.OID
	Author, Committer Signature
	Message           string
}

// Walk returns the commits that tips reach, parents first. It stops at those that are known.
func (r *Reader) Walk(ctx context.Context, tips []model.OID, known func(model.OID) bool) ([]*Commit, error) {
	var ordered []*Commit
	read := map[model.OID]*Commit{} // nil once it is in order
	for stack := append([]model.OID(nil), tips...); len(stack) > 0; {
		id := stack[len(stack)-1]
		commit, seen := read[id]
		if seen || known(id) {
			stack = stack[:len(stack)-1]
			if commit != nil {
				ordered, read[id] = append(ordered, commit), nil
			}
			continue
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		commit, err := r.Commit(id)
		if err != nil {
			return nil, err
		}
		read[id], stack = commit, append(stack, commit.Parents...)
	}
	return ordered, nil
}

// Commit reads a commit. go-git's own decoder ignores the encoding header and turns bad dates into year 1.
func (r *Reader) Commit(id model.OID) (*Commit, error) {
	o, err := r.object(id)
	if err != nil {
		return nil, fmt.Errorf("reading commit %s: %w", id, err)
	}
	header, body, _ := strings.Cut(decode(o.data), "\n\n")
	// The texts are copied, or they would hold on to the whole header, with its signature.
	commit := &Commit{ID: id, Message: withoutLogins(body)}
	for line := range strings.SplitSeq(header, "\n") {
		switch key, value, _ := strings.Cut(line, " "); key {
		case "tree":
			commit.Tree, err = model.ParseOID(value)
		case "parent":
			var parent model.OID
			parent, err = model.ParseOID(value)
			commit.Parents = append(commit.Parents, parent)
		case "author":
			commit.Author = parseSignature(value)
		case "committer":
			commit.Committer = parseSignature(value)
		}
		if err != nil {
			break
		}
	}
	if err != nil || commit.Tree.IsZero() {
		return nil, fmt.Errorf("%w at commit %s: its header names no valid tree and parents", ErrCorrupt, id)
	}
	return commit, nil
}

// decode applies the encoding header. Like git, it leaves the text as it is where it cannot.
func decode(data []byte) string {
	header, _, _ := bytes.Cut(data, []byte("\n\n"))
	if _, rest, declared := bytes.Cut(header, []byte("\nencoding ")); declared {
		name, _, _ := bytes.Cut(rest, []byte("\n"))
		if encoding, err := htmlindex.Get(string(name)); err == nil {
			// A commit starts in ASCII. An encoding that garbles that, such as UTF-16, is not the one that it is in.
			if decoded, _ := encoding.NewDecoder().Bytes(data); bytes.HasPrefix(decoded, []byte("tree ")) {
				data = decoded
			}
		}
	}
	return strings.ToValidUTF8(strings.ReplaceAll(string(data), "\x00", "\uFFFD"), "\uFFFD")
}

func parseSignature(text string) Signature {
	const year10000 = 253402300800
	name, rest, _ := strings.Cut(text, "<")
	email, _, _ := strings.Cut(rest, ">")
	signature := Signature{Name: shared(strings.TrimSpace(name)), Email: shared(strings.TrimSpace(email))}
	if date := strings.Fields(rest[strings.LastIndexByte(rest, '>')+1:]); len(date) > 0 {
		if at, err := strconv.ParseInt(date[0], 10, 64); err == nil && at > 0 && at < year10000 {
			signature.At = at
		}
	}
	return signature
}

// shared returns a copy of a text that is mostly the same copy as before, since few people make many commits.
func shared(text string) string { return unique.Make(text).Value() }

var login = regexp.MustCompile(`(https?://)[^\s/@]+@`)

// withoutLogins drops the credentials that "git pull" copies from an address into a merge's message. It returns a copy.
func withoutLogins(message string) string {
	if strings.Contains(message, "://") {
		return login.ReplaceAllString(message, "$1")
	}
	return strings.Clone(message)
}
