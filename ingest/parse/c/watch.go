package c

import (
	"runtime"
	"strings"

	cc "modernc.org/cc/v4"
)

// The front end's parser reads on after a syntax error, and no option stops it. It may skip closing brackets and so
// recurse ever deeper, and its loop over a pointer's qualifiers does not stop at the end of the input. The only code
// of ours that it calls is the handler of pragmas. So a program has pragmas at which that looks at the parser's stack.
const (
	checkpoint = "#pragma checkpoint"
	// finish has more empty statements than the parser looks ahead.
	finish = ";;;;\n#pragma finish\n;\n"

	bytesPerCheckpoint = 4 << 10
	// maxFrames is many times what the stack holds between two statements.
	maxFrames = 200
	// endlessLoop is the parser's function that would never return.
	endlessLoop = ".typeQualifierList"
)

// stopLostParser panics, because the parser would only note an error and go on.
func stopLostParser(pragma []cc.Token) error {
	var callers [maxFrames]uintptr
	depth := runtime.Callers(0, callers[:])
	isFinish := len(pragma) > 0 && pragma[0].SrcStr() == "finish"
	if depth == maxFrames || isFinish && isWithin(endlessLoop, callers[:depth]) {
		panic(errNotC)
	}
	return nil
}

func isWithin(function string, callers []uintptr) bool {
	for frames := runtime.CallersFrames(callers); ; {
		frame, more := frames.Next()
		if found := strings.HasSuffix(frame.Function, function); found || !more {
			return found
		}
	}
}
