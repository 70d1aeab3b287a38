package refold

import (
	"cmp"
	"slices"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/rules/change"
)

// scope is the commits that are folded again. No rule joins one of them to a commit outside.
//
// It is the rules' change.Index too, and stores what each change looked up. A later sync that brings a commit with
// such a key judges that change again.
type scope struct {
	h       *history.History
	stored  StoredKeys // nil if all commits are folded
	commits []history.ID
	has     []bool // by commit
	byKey   map[change.Key][]history.ID
	whole   map[change.Key]bool // the keys whose commits are all in it
	keys    []CommitKey
	of      []change.ID
	asker   change.ID // the change whose relations are being found
	err     error
}

// asked is the key of the changes whose relations depend on the commits that have a key. Such a change does not bear
// on those commits in turn.
func asked(key change.Key) change.Key { return ^key }

// newScope starts from the dirty commits, and those that the configuration names. It adds whatever shares a key with
// them, and then the changes that have asked about any of those.
func newScope(in change.Input, earlier *Earlier) *scope {
	s := &scope{
		h: in.History, stored: earlier.Keys, has: make([]bool, len(in.History.Nodes)),
		byKey: make(map[change.Key][]history.ID, len(earlier.Dirty)), whole: map[change.Key]bool{},
	}
	configured, keys := change.Configured(in)
	s.grow(slices.Concat(earlier.Dirty, configured, s.storedWith(keys...)))
	if s.stored != nil {
		keys = nil
		for key := range s.byKey {
			keys = append(keys, asked(key))
		}
		for _, id := range s.commits {
			keys = append(keys, asked(change.KeyOfSHA(s.h.Nodes[id].SHA)))
		}
		s.grow(s.storedWith(keys...))
	}
	slices.Sort(s.commits)
	return s
}

// grow adds some commits, and all that any chain of keys leads to from them.
func (s *scope) grow(commits []history.ID) {
	for len(commits) > 0 {
		var fresh []change.Key
		var named []history.ID
		for _, id := range s.add(commits) {
			keys := change.JoinKeys(s.h, id)
			for _, sha := range keys.SHAs {
				keys.Shared = append(keys.Shared, change.KeyOfSHA(sha))
			}
			s.file(id, keys.Shared...)
			if title, ok := change.TitleKey(s.h, id); ok {
				s.file(id, title)
			}
			if s.stored == nil {
				continue
			}
			for _, sha := range keys.SHAs {
				named = append(named, s.h.WithPrefix(sha)...)
			}
			for _, key := range append(keys.Shared, change.KeyOfSHA(s.h.Nodes[id].SHA)) {
				if !s.whole[key] {
					s.whole[key], fresh = true, append(fresh, key)
				}
			}
		}
		commits = slices.Concat(named, s.storedWith(fresh...))
	}
}

// add loads and returns the commits that were not in the scope.
func (s *scope) add(commits []history.ID) (added []history.ID) {
	for _, id := range commits {
		if !s.has[id] {
			s.has[id], added = true, append(added, id)
		}
	}
	s.commits = append(s.commits, added...)
	s.h.Load(slices.DeleteFunc(slices.Clone(added), func(id history.ID) bool { return s.h.Nodes[id].IsUpstreamsOwn() }))
	return added
}

func (s *scope) file(id history.ID, keys ...change.Key) {
	for _, key := range keys {
		s.byKey[key], s.keys = append(s.byKey[key], id), append(s.keys, CommitKey{key, id})
	}
}

func (s *scope) storedWith(keys ...change.Key) []history.ID {
	if s.stored == nil || len(keys) == 0 {
		return nil
	}
	commits, err := s.stored.CommitsWith(keys...)
	s.err = cmp.Or(s.err, err)
	return commits
}

func (s *scope) ask(key change.Key) { s.keys = append(s.keys, CommitKey{asked(key), s.asker}) }

// WithKey need not store a question about one of the asker's own JoinKeys, which bring it into the scope anyway.
func (s *scope) WithKey(key change.Key) []history.ID {
	if title, _ := change.TitleKey(s.h, s.asker); key == title || !slices.Contains(s.byKey[key], s.asker) {
		s.ask(key)
	}
	if s.whole[key] {
		return s.byKey[key]
	}
	return slices.Concat(s.byKey[key], s.storedWith(key))
}

func (s *scope) WithPrefix(sha string) []history.ID {
	s.ask(change.KeyOfSHA(sha))
	return s.h.WithPrefix(sha)
}

func (s *scope) ChangeOf(id history.ID) change.ID {
	s.ask(change.KeyOfSHA(s.h.Nodes[id].SHA))
	return s.of[id]
}
