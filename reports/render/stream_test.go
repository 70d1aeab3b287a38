package render

import (
	"database/sql/driver"
	"encoding/json"
	"errors"
	"io"
	"math"
	"strings"
	"testing"
)

func streamOf(columns string, rows ...[]driver.Value) Stream {
	return Stream{Columns: strings.Fields(columns), Rows: func(yield func([]driver.Value, error) bool) {
		for _, row := range rows {
			if !yield(row, nil) {
				return
			}
		}
	}}
}

func writers(s Stream) map[string]func(io.Writer) error {
	return map[string]func(io.Writer) error{
		"text": func(w io.Writer) error { return s.WriteText(w, Terminal{Width: 36}) },
		"md":   s.WriteMarkdown, "csv": s.WriteCSV, "json": s.WriteJSON,
	}
}

func TestNullDiffersFromEmptyInEveryFormat(t *testing.T) {
	s := streamOf("n note n",
		[]driver.Value{int64(-12), "=A title, which is a long one\n\nBody", nil},
		[]driver.Value{2.0, "", []byte{0xff}},
		[]driver.Value{math.Inf(1), nil, "a|b"})
	for format, want := range map[string]string{
		"text": `
    n  note                    n
─────  ──────────────────────  ─────
  -12  =A title, which is a    NULL
       long one

       Body
  2.0                          x'ff'
9e999  NULL                    a|b
`,
		"md": "| n | note | n |\n| --: | --- | --- |\n| -12 | =A title, which is a long one  Body | `NULL` |\n" +
			"| 2.0 |  | x'ff' |\n| 9e999 | `NULL` | a\\|b |\n",
		"csv": `
n,note,n
-12,"'=A title, which is a long one

Body",
2.0,"",x'ff'
9e999,,a|b
`,
		"json": `
{
  "schema": 1,
  "columns": ["n", "note", "n_2"],
  "rows": [
    {"n": -12, "note": "=A title, which is a long one\n\nBody", "n_2": null},
    {"n": 2, "note": "", "n_2": "x'ff'"},
    {"n": 9e999, "note": null, "n_2": "a|b"}
  ]
}
`} {
		same(t, written(t, writers(s)[format]), want)
	}
}

func TestNoRowsStillNameTheColumns(t *testing.T) {
	for format, write := range writers(streamOf("sha")) {
		if got := written(t, write); !strings.Contains(got, "sha") || format == "json" && !json.Valid([]byte(got)) {
			t.Errorf("%s: %s", format, got)
		}
	}
}

func TestEveryRowIsWrittenOnce(t *testing.T) {
	for _, n := range []int{999, 1000, 1001} {
		rows := make([][]driver.Value, n)
		for i := range rows {
			rows[i] = []driver.Value{"§"}
		}
		for format, write := range writers(streamOf("a", rows...)) {
			if got := strings.Count(written(t, write), "§"); got != n {
				t.Errorf("%s: %d of %d rows", format, got, n)
			}
		}
	}
}

func TestAnEndlessResultStopsWhenItsReaderGoes(t *testing.T) {
	endless := Stream{Columns: []string{"a"}, Rows: func(yield func([]driver.Value, error) bool) {
		for more := true; more; {
			more = yield([]driver.Value{"again"}, nil)
		}
	}}
	for format, write := range writers(endless) {
		reader, writer := io.Pipe()
		_ = reader.Close()
		if err := write(writer); !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("%s: %v", format, err)
		}
	}
}

func TestAFailureKeepsTheRowsBeforeIt(t *testing.T) {
	broken := Stream{Columns: []string{"a"}, Rows: func(yield func([]driver.Value, error) bool) {
		_ = yield([]driver.Value{"first"}, nil) && yield(nil, io.ErrUnexpectedEOF)
	}}
	for format, write := range writers(broken) {
		var out strings.Builder
		if err := write(&out); !errors.Is(err, io.ErrUnexpectedEOF) || !strings.Contains(out.String(), "first") ||
			json.Valid([]byte(out.String())) {
			t.Errorf("%s: %v after %s", format, err, &out)
		}
	}
}

func TestHugeRowsAreWrittenAsTheyArriveAndPadNoOthers(t *testing.T) {
	huge := strings.Repeat("x", sampleBytes+1)
	for _, format := range []string{"text", "md"} {
		var out strings.Builder
		s := Stream{Columns: []string{"a", "b"}, Rows: func(yield func([]driver.Value, error) bool) {
			if !yield([]driver.Value{huge, "1"}, nil) || out.Len() == 0 {
				t.Errorf("%s: a huge row was held back", format)
			}
			yield([]driver.Value{"small", "2"}, nil)
		}}
		if err := writers(s)[format](&out); err != nil {
			t.Fatal(err)
		}
		if !strings.Contains(out.String(), huge) || out.Len() > 2*len(huge) {
			t.Errorf("%s: %d bytes for a value of %d", format, out.Len(), len(huge))
		}
	}
}
