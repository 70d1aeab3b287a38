package python

import (
	"errors"
	"strings"
	"testing"
)

func TestWhatAModuleBinds(t *testing.T) {
	var r Reader
	defer r.Close()
	for story, c := range map[string]struct{ source, want string }{
		"a function has its parameters and defaults, without their types": {
			"def f(a: int, b = 'x', *rest):\n    return a\n", `f: def f(a, b="x", *rest)`},
		"a class has its constructor's parameters, and a method has no self": {
			"class C(B):\n  def __init__(self, a): pass\n  def m(self, b): pass\n", "C: class C(a); C.m: def m(b)"},
		"a dataclass takes its fields": {
			"@dataclass\nclass P:\n  x: int\n  y: int = 2\n", "P: class P(x, y=2); P.x: variable; P.y: variable"},
		"the members of an enum have values":      {"class E(IntEnum):\n  A = 1\n", "E: class E(...); E.A: = 1"},
		"what only a script defines is not bound": {"if __name__ == '__main__':\n  def main(): pass\n", ""},
		"a file saved on Windows reads the same":  {"\ufeffdef f(a,\r\n  b):\r\n  pass\r\n", "f: def f(a, b)"},
	} {
		found, err := r.Read([]byte(c.source))
		var got []string
		for _, d := range found {
			got = append(got, d.Name+": "+d.Text)
		}
		if err != nil || strings.Join(got, "; ") != c.want {
			t.Errorf("%s: got %q, %v", story, got, err)
		}
	}
}

// The parser is stopped at a point that depends on the length, and must be of use again after each.
func TestAMistakeAtAnyPlaceHarmsNoLaterModule(t *testing.T) {
	var r Reader
	defer r.Close()
	for lines := range 120 {
		broken := "class C:\n" + strings.Repeat("  a = 1\n", lines) + "  b = ? ! ? !\n"
		if _, err := r.Read([]byte(broken)); !errors.Is(err, errSyntax) {
			t.Fatalf("after %d lines: %v", lines, err)
		}
		if found, err := r.Read([]byte("x" + strings.Repeat("x", lines) + " = 1\n")); err != nil || len(found) != 1 {
			t.Fatalf("after %d lines, the next module gives %v, %v", lines, found, err)
		}
	}
}
