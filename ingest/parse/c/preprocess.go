package c

import (
	_ "embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"regexp"
	"strconv"
	"strings"
	"sync"

	cc "modernc.org/cc/v4"

	"rocaudit/ingest/parse/lex"
)

//go:embed prelude.h
var preludeSource []byte

var prelude = sync.OnceValue(func() string { return new(lex.Stripper).Strip(preludeSource) })

// inPrelude is the index of the header for what is from none.
const inPrelude = -1

// maxAttempts bounds how often the preprocessor starts again without a header that made it fail.
const maxAttempts = 16

var errExpansion = errors.New("its macros expand without bound")

// preprocess leaves out each header at which the preprocessor fails, until it gets through the rest.
func (u *unit) preprocess(cache *cc.SourceCache) (string, error) {
	p, sources, size := u.newPreparer(), files{}, 0
	for index, header := range u.headers {
		sources[strconv.Itoa(index)], sources[probesName(index)] = p.prepare(index), probes(index, header)
		size += len(header.Code)
	}
	var start strings.Builder
	p.shorten(&start, inPrelude, prelude())
	sources["prelude"], sources["main"] = start.String(), p.mainFile()
	for range maxAttempts {
		for index := range u.headers {
			if u.isLeftOut(index) {
				sources[strconv.Itoa(index)], sources[probesName(index)] = "", ""
			}
		}
		code, err := runPreprocessor(sources, size, cache)
		if err == nil {
			return p.restore(code), nil
		}
		culprit, why := blame(code, err)
		if culprit < 0 || culprit >= len(u.headers) || u.isLeftOut(culprit) {
			return "", why
		}
		u.leaveOut(culprit, why)
	}
	return "", errTooCostly
}

// mainFile starts with the headers that include others and that no other includes, since users include those.
// One that has nothing to do with the others comes last, as it may expect them to be included first.
func (p *preparer) mainFile() string {
	var roots, included, loners, macros strings.Builder
	for index := range p.headers {
		list := &loners
		if p.included[index] {
			list = &included
		} else if p.includes[index] {
			list = &roots
		}
		fmt.Fprintf(list, "#include <%d>\n", index)
		fmt.Fprintf(&macros, "#include <%s>\n", probesName(index))
	}
	return roots.String() + included.String() + loners.String() + macros.String()
}

func probesName(header int) string { return strconv.Itoa(header) + ".macros" }

// probes has the preprocessor expand each macro of a header that may be a constant.
func probes(index int, header Header) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s %d\n", fileMarker, index)
	for _, name := range header.Macros {
		fmt.Fprintf(&text, "%s \"%[2]s\" %[2]s\n", macroMarker, name)
	}
	return text.String()
}

func runPreprocessor(sources files, size int, cache *cc.SourceCache) (code string, err error) {
	var output strings.Builder
	defer func() { code = output.String() }()
	defer recoverInto(&err)
	config := newConfig(sources, size)
	config.SourceCache = cache
	config.PragmaHandler = func(pragma []cc.Token) error {
		if len(pragma) > 0 && pragma[0].SrcStr() == "pack" {
			output.WriteString(" " + packMarker)
			for _, token := range pragma[1:] {
				output.WriteString(" " + token.SrcStr())
			}
		}
		return nil
	}
	return "", cc.Preprocess(config, []cc.Source{
		{Name: "<predefined>", Value: predefined}, {Name: "prelude"}, {Name: "main"},
	}, &output)
}

// predefined holds the macros that only the compiler may define. The clock must not show in what is stored.
const predefined = `#define __STDC__ 1
#define __STDC_VERSION__ 201710L
#define __DATE__ ` + undated + `
#define __TIME__ ` + undated + `
`

var (
	errorHeader = regexp.MustCompile(`^(\d+)(?:\.macros)?:\d+:\d+: (.*)`)
	lastMarker  = regexp.MustCompile(`^` + fileMarker + ` (\d+)`)
)

// blame finds the header that an error names, or else the one at which the output stops.
func blame(code string, err error) (header int, why error) {
	match := errorHeader.FindStringSubmatch(err.Error())
	switch why = errNotC; {
	case strings.Contains(err.Error(), "expansion limit"):
		match, why = nil, errExpansion
	case match != nil && match[2] == loopMessage:
		why = errors.New(loopMessage)
	}
	if match == nil {
		match = lastMarker.FindStringSubmatch(code[max(strings.LastIndex(code, fileMarker), 0):])
	}
	if match == nil {
		return inPrelude, why
	}
	header, _ = strconv.Atoi(match[1])
	return header, why
}

// files is a file system of texts by name.
type files map[string]string

func (f files) Open(name string) (fs.File, error) {
	text, found := f[name]
	if !found {
		return nil, fs.ErrNotExist
	}
	return file{io.NopCloser(strings.NewReader(text))}, nil
}

type file struct{ io.ReadCloser }

func (file) Stat() (fs.FileInfo, error) { return nil, errors.ErrUnsupported }
