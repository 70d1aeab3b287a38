package cxx

import (
	"slices"

	"rocaudit/ingest/parse/lex"
)

// Reader reads one header after another. The versions of a header are nearly the same, so it passes over each
// stretch of code that it has read before in the same state. The zero value is ready for use.
type Reader struct {
	reader
	known stretches
	start mark // of the stretch that is being read
}

// state is all that a reader knows between two statements.
type state struct {
	progress
	scopes []scope
}

// mark is where a stretch starts.
type mark struct {
	state
	at, entries int
}

// Read takes code that went through lex.Strip, and is told whether the name of its file says that it is C++.
func (o *Reader) Read(code string, isCPlusPlus bool) Header {
	o.Lexer, o.progress, o.start = lex.Lexer{Code: code}, progress{cPlusPlus: isCPlusPlus}, mark{}
	o.entries, o.members, o.scopes = o.entries[:0], o.members[:0], append(o.scopes[:0], scope{})
	for o.readOne() {
		if o.canPause() {
			o.pause()
		}
	}
	return Header{Entries: slices.Clone(o.entries), CPlusPlus: o.cPlusPlus, Guarded: o.guarded}
}

// pause ends the current stretch if it is long enough or known ones follow, and passes over those.
func (o *Reader) pause() {
	next := o.nextKnown()
	if isStarted := o.start.at > 0; isStarted {
		if next == nil && o.At-o.start.at < minStretch {
			return
		}
		o.known.add(o.Code[o.start.at:o.At], o.start.state, o.state(), o.entries[o.start.entries:])
	}
	for ; next != nil; next = o.nextKnown() {
		o.At, o.entries = o.At+next.length, append(o.entries, next.entries...)
		o.progress, o.scopes = next.to.progress, append(o.scopes[:0], next.to.scopes...)
	}
	o.start = mark{o.state(), o.At, len(o.entries)}
}

func (o *Reader) nextKnown() *stretch {
	next := o.known.find(o.Code[o.At:])
	if next == nil || next.from.progress != o.progress || !slices.Equal(next.from.scopes, o.scopes) {
		return nil
	}
	return next
}

func (r *reader) state() state { return state{r.progress, slices.Clone(r.scopes)} }

// canPause is false within a record, whose closing brace looks back at all of its members, and at the end of the
// code, which cuts short whatever was being read.
func (r *reader) canPause() bool {
	return r.At < len(r.Code) && !slices.ContainsFunc(r.scopes, func(s scope) bool { return s.isRecord })
}
