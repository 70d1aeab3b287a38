package derive

import (
	"strings"

	"rocaudit/ingest/facts/history"
	"rocaudit/store"
)

// rows passes each row of a table to add.
type rows func(add func(values ...any))

// writer stores rows on a goroutine of its own, in the order in which they are queued.
type writer struct {
	tx    *store.Tx
	queue chan func() error
	done  chan error

	afresh   bool         // nothing that earlier runs stored is relied on
	refolded []history.ID // the commits whose rows are replaced
	foldsAll bool         // those are all commits
	kept     []string     // the components whose rows stay
}

func newWriter(tx *store.Tx, afresh bool) *writer {
	const mostWaiting = 256 // more than there are tables, so no step waits
	w := &writer{tx: tx, queue: make(chan func() error, mostWaiting), done: make(chan error), afresh: afresh}
	go func() {
		var err error
		for write := range w.queue {
			if err == nil {
				err = write()
			}
		}
		w.done <- err
	}()
	return w
}

// do queues a write.
func (w *writer) do(write func() error) { w.queue <- write }

// wait returns the first error, once all is stored.
func (w *writer) wait() error {
	close(w.queue)
	return <-w.done
}

// unchanged stores the digests of some components' inputs in a table, and returns the components whose digest is the
// one that the last run stored.
func (w *writer) unchanged(table string, digests map[string]digest) (kept []string, err error) {
	var name string
	var stored int64
	err = w.tx.Each([]any{&name, &stored}, func() {
		if now, exists := digests[name]; exists && now == digest(stored) && !w.afresh {
			kept = append(kept, name)
		}
	}, "SELECT component, digest FROM "+table)
	w.whole(table, "component, digest", func(add func(...any)) {
		for name, sum := range digests {
			add(name, int64(sum))
		}
	})
	return kept, err
}

// whole replaces all rows of a table.
func (w *writer) whole(table, columns string, fill rows) {
	w.do(func() error { return w.tx.Replace(table, columns, fill) })
}

// commits replaces the rows of the refolded commits, or of their changes. The first column must be their id.
func (w *writer) commits(table, columns string, fill rows) {
	writeSome(w, table, columns, w.refolded, fill)
}

// writeSome replaces the rows whose first column has one of some ids, or all rows if all commits were refolded.
func writeSome[ID ~int32](w *writer, table, columns string, ids []ID, fill rows) {
	if w.foldsAll {
		w.whole(table, columns, fill)
		return
	}
	first, _, _ := strings.Cut(columns, ",")
	w.replaceWhere(table, columns, first+" IN", store.JSONList(ids), fill)
}

// components replaces the rows of the components that are redone, and of those that are gone.
// The table must have a column named component.
func (w *writer) components(table, columns string, fill rows) {
	if len(w.kept) == 0 {
		w.whole(table, columns, fill)
		return
	}
	w.replaceWhere(table, columns, "component NOT IN", store.JSONList(w.kept), fill)
}

func (w *writer) replaceWhere(table, columns, test, list string, fill rows) {
	w.do(func() error {
		if err := w.tx.Exec("DELETE FROM "+table+" WHERE "+test+" (SELECT value FROM json_each(?))", list); err != nil {
			return err
		}
		return w.tx.Insert(table, columns, fill)
	})
}
