package store_test

import (
	"errors"
	"testing"

	"rocaudit/store"
)

func TestAPinnedReaderSeesOneState(t *testing.T) {
	writer, path := writable(t)
	execute(t, writer, oneCommit+`; INSERT INTO fact_repos (name, url, synced_at) VALUES ('lib', '', 1)`)
	reader, err := store.Open(t.Context(), path)
	must(t, err)
	defer func() { must(t, reader.Close()) }()
	must(t, reader.Pin(t.Context()))
	execute(t, writer, `UPDATE mine SET flag = 8`)

	if _, err := ask(t.Context(), reader, "delete from mine", nil); !errors.Is(err, store.ErrReadOnly) {
		t.Errorf("a write: got %v", err)
	}
	if got, err := ask(t.Context(), reader, "select flag from mine", nil); got != "7" {
		t.Errorf("a query saw %s, %v; want the 7 from before the write", got, err)
	}
	var flag int
	must(t, reader.Transact(t.Context(), func(tx *store.Tx) error {
		return tx.Get([]any{&flag}, `SELECT flag + 0 FROM mine`)
	}))
	if flag != 7 {
		t.Errorf("a transaction saw %d; want the 7 from before the write", flag)
	}
	if writer.Pin(t.Context()) == nil {
		t.Error("a writer was pinned, and so would never commit")
	}
}
