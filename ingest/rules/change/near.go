package change

import "rocaudit/ingest/facts/history"

// nearPatches finds the cherry-picks whose conflicts were settled by hand.
type nearPatches struct{}

func (nearPatches) keys(_ *history.History, c *history.Commit) (keys Keys) {
	if c.Patch != 0 && c.Message.Key != "" {
		keys.Shared = []Key{keyOf("dated title", c.AuthoredAt, c.Message.Key)}
	}
	return keys
}

func (rule nearPatches) join(f *folder) {
	var namesakes buckets[Key]
	for _, id := range f.commits {
		for _, key := range rule.keys(f.h, f.commit(id)).Shared {
			namesakes.add(key, id)
		}
	}
	agree := func(a, b *history.Commit) bool { return sameAuthorAndDate(a, b) && f.near(a, b) }
	for _, key := range namesakes.keys {
		if bucket := namesakes.of[key]; len(bucket) > 1 {
			f.joinAlike(f.bounded(bucket, "the title and date"), "near patch, author, date and title", agree)
		}
	}
}
