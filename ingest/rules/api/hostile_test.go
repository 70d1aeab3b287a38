package api

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"rocaudit/store/model/decl"
)

// chain writes lines in which level i is made of level i-1.
func chain(format string, levels int) string {
	var text strings.Builder
	for i := 1; i <= levels; i++ {
		fmt.Fprintf(&text, format+"\n", i, i-1)
	}
	return text.String()
}

func nested(open, middle, end string, depth int) string {
	return strings.Repeat(open, depth) + middle + strings.Repeat(end, depth)
}

// maxAllocated is far below what any of the hostile files would take without its bound.
const maxAllocated = 1 << 30

func readWithinBounds(t *testing.T, tree files) Interface {
	t.Helper()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	found := read(tree)
	if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > maxAllocated {
		t.Errorf("it allocated %d MiB", (after.TotalAlloc-before.TotalAlloc)>>20)
	}
	return found
}

func TestAHostileHeaderIsUnknownAndSpoilsNoOther(t *testing.T) {
	for _, test := range []struct{ story, header, want string }{
		{"it includes itself twice", "#include \"bad.h\"\n#include \"bad.h\"\n", "it includes itself"},
		{"a macro doubles sixty times", chain("#define A%d A%d A%[2]d", 60) + "int x = A60;", "expand without bound"},
		{"the same, and nothing uses it", chain("#define A%d A%d A%[2]d", 60), "expand without bound"},
		{"parentheses nest", "int x = " + nested("(", "1", ")", 100_000) + ";", "too much time or memory"},
		{"members double at each level", "typedef " + nested("struct { ", "char c;", " } a, b;", 40), "too large"},
		{"it ends at a pointer with no name", "int g(int); int *;", "does not compile"},
		{"the same in a parameter", "int g(int, int *;", "does not compile"},
		{"the same after an attribute", "int * __attribute__;", "does not compile"},
		{"the same in an array's length", "int a[const;", "does not compile"},
		{"an enum's list ends at a comma", "int a = enum e ,;", "does not compile"},
		{"an #if is left open", "#if 1\n", "does not compile"},
		{"it is no C at all", strings.Repeat("this is ) not ] code;\n", 10), "does not compile"},
	} {
		t.Run(test.story, func(t *testing.T) {
			found := readWithinBounds(t, files{"include/bad.h": test.header, "include/good.h": "int f(int);"})
			got := found.listed(decl.Header)
			if !strings.HasPrefix(got, "bad.h: ") || !strings.Contains(got, test.want) {
				t.Errorf("the headers are %q, want bad.h with %q", got, test.want)
			}
			if got := found.listed(decl.Function); !strings.Contains(got, "f: int f(int)") {
				t.Errorf("the good header gives %q", got)
			}
		})
	}
}

func TestWhatWouldGrowWithoutBoundDoesNot(t *testing.T) {
	for story, header := range map[string]string{
		"a token doubles": "#define P(x) x##x\n#define D(x) P(x)\nint " + nested("D(", "a", ")", 50) + ";",
		"structs double":  "typedef char t0;\n" + chain("typedef struct { t%[2]d a, b; } t%[1]d;", 50),
		"callbacks double": "typedef int t0;\n" + chain("typedef void (*t%d)(t%d, t%[2]d);", 50) +
			"void g(t50);void g(t50);",
		"a typedef has many names": "typedef struct { " + chain("int m%d_%d;", 2000) +
			"} " + chain("t%d_%d,", 20_000) + "t;",
		"a namespace's name is long": "namespace " + strings.Repeat("n", 1<<20) +
			" {" + chain("int f%d_%d();", 5000) + "}",
		"a macro ends at a pointer": "#define P (struct) *\n#define Q (int[) *\n#define R sizeof(int (]) ^",
		"two headers loop":          "#pragma once\n#include \"good.h\"\n",
	} {
		t.Run(story, func(t *testing.T) {
			good := "#ifndef GOOD\n#define GOOD\n#include \"odd.h\"\nint f(int);\n#endif"
			got := readWithinBounds(t, files{"include/odd.h": header, "include/good.h": good}).listed(decl.Function)
			if !strings.Contains(got, "f: int f(int)") {
				t.Errorf("the good header gives %q", got)
			}
		})
	}
}

// Here only halving finds what fails, and the first half needs a struct from the second.
func TestAFailureFoundByHalvingSpoilsNoOtherStatement(t *testing.T) {
	const start = "typedef struct s t;\nint f(void);\nstruct outer { t inner; };\nstruct s { t *next; };\n"
	for _, header := range []string{start, start + "struct s { char c; id i[B]; };"} {
		if got := read(files{"include/gpu.h": header}).listed(decl.Function); got != "f: int f(void)" {
			t.Errorf("%q gives %q", header, got)
		}
	}
}

func TestNoFileOfTheHostIsRead(t *testing.T) {
	secret := filepath.Join(t.TempDir(), "secret.h")
	if err := os.WriteFile(secret, []byte("int secret(void);\nfind_package(secret)\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	up := strings.Repeat("../", 20) + secret
	found := read(files{
		"CMakeLists.txt": fmt.Sprintf("include(%s)\ninclude(%s)\ninstall(FILES %[1]s %s DESTINATION include)", secret,
			up),
		"include/gpu.h": fmt.Sprintf("#include %q\n#include <%s>\n#define P %[1]q\n#include P\n#include_next <%[2]s>\n"+
			"#if __has_include(%[1]q)\nint seen(void);\n#else\nint f(void);\n#endif", secret, up),
	})
	got := found.listed(decl.Function) + found.listed(decl.Requirement)
	if got != "f: int f(void)\nseen: int seen(void)" {
		t.Errorf("got %q", got)
	}
}

func TestHostileCMakeIsUnknown(t *testing.T) {
	long := "set(A x)\n" + strings.Repeat("set(A ${A}${A})\n", 20)
	many := strings.Repeat(" a.h", 5000)
	for story, build := range map[string]string{
		"a long list is searched often": long + strings.Repeat("if(a IN_LIST A)\nendif()\n", 5000),
		"a long text is tested often":   long + strings.Repeat("if(A)\nendif()\n", 5000),
		"each match reads to the end":   long + `string(REGEX MATCHALL "x*y|x|` + strings.Repeat("z", 80) + `" B ${A})`,
		"many files go to a long path":  long + "install(FILES" + many + " DESTINATION ${A})",
		"the same for a copy":           long + "file(COPY" + many + " DESTINATION ${A})",
		"many come from a long path":    long + "set(CMAKE_CURRENT_SOURCE_DIR ${A})\ninstall(FILES" + many + ")",
		"many targets get many headers": "add_library(a)\nset(A a)\n" + strings.Repeat("set(A ${A} ${A})\n", 13) +
			`set_target_properties(${A} PROPERTIES PUBLIC_HEADER "${A}")`,
		"a function calls itself twice": "function(f)\nf()\nf()\nendfunction()\nf()",
		"a file includes itself twice":  "include(./CMakeLists.txt)\ninclude(./CMakeLists.txt)",
		"empty arguments are passed often": "foreach(i" + many + ")\nmessage(" + strings.Repeat(`"" `, 50_000) +
			")\nendforeach()",
		"a variable doubles": "set(A x)\n" + strings.Repeat("set(A ${A}${A})\n", 60),
		"loops nest":         nested("foreach(i"+strings.Repeat(" a", 5000)+")\n", "", "endforeach()\n", 2),
	} {
		t.Run(story, func(t *testing.T) {
			if got := readWithinBounds(t, files{"CMakeLists.txt": build}).Problem; got != problemExhausted {
				t.Errorf("the problem is %q", got)
			}
		})
	}
}

func TestWhatRepeatsWithoutBoundIsUnknown(t *testing.T) {
	parameters := strings.ReplaceAll(chain("p%d_%d,", 2000), "\n", " ")
	for story, tree := range map[string]files{
		"many classes inherit a long constructor": kiln("class A:\n def __init__(s, "+parameters+"): pass\n"+
			chain("class B%d_%d(A): pass", 5000), ""),
		"a long function has many names": kiln("def f("+parameters+"): pass\n"+chain("g%d_%d = f", 5000), ""),
		"many classes inherit many methods": {"include/a.hpp": "struct B {" + chain("void f%d_%d();", 2000) + "};" +
			chain("struct D%d_%d : B {};", 2000)},
		"a large struct has many macros for names": {"include/a.h": "typedef struct {" + chain("int m%d_%d;", 2000) +
			"} t;\n" + chain("#define A%d_%d t", 2000)},
	} {
		if got := read(tree).Problem; got != problemTooLarge {
			t.Errorf("%s: the problem is %q", story, got)
		}
	}
}

func TestAUsingWithAnOddNameIsLookedUpOnce(t *testing.T) {
	got := read(files{"include/a.hpp": "namespace a { void f(); using b : ; using a::f; }"}).listed(decl.Function)
	if got != "a::f: void f()" {
		t.Errorf("got %q", got)
	}
}

func TestTooManyOverloadsAreNotUnderstood(t *testing.T) {
	header := func(format string) files { return files{"include/a.hpp": chain(format, 1000)} }
	if got := differences(header("void f(A%d_%d);"), header("void f(B%d_%d);")); got != "changed function f [?]" {
		t.Errorf("got %q", got)
	}
}

func TestAnyTextIsReadTheSameEveryTime(t *testing.T) {
	text := func(pieces ...string) *rapid.Generator[string] {
		return rapid.Map(rapid.SliceOf(rapid.SampledFrom(pieces)), func(all []string) string {
			return strings.Join(all, " ")
		})
	}
	header := text("int f(", "int g(void);", ")", "(", "{", "}", ";", ",", "\n", "/*", "*/", "//", `"`, `\`,
		"\n#if 0\n",
		"\n#else\n", "\n#endif\n", "\n#define M(a)", "\n#define N", "#", "##", "class C", "private:", "<", "template",
		"typedef", "struct", "enum", "T", "*", "[", "=", "extern", "__attribute__", fileMarkerOfCompile)
	build := text("set(", "if(", "else()", "endif()", "foreach(", "function(", "list(", "string(", "file(", "install(",
		"cmake_parse_arguments(", "set_property(", "PARSE_ARGV", "REGEX", "GET", "GLOB", "FILES", "CACHE", "NOT",
		")\n", "(", "${", "}", `"`, "[[", "#", `\`, "A", "1")
	script := text("{", "}", ";", ":", "::", "local", "a", `"`, "/*", "#", "\n")
	rapid.Check(t, func(t *rapid.T) {
		tree := files{
			"include/gpu.h": header.Draw(t, "header"), "CMakeLists.txt": build.Draw(t, "build"),
			"gpu.map": script.Draw(t, "script"),
		}
		if got := differences(tree, tree); got != "" {
			t.Fatalf("a tree differs from itself:\n%s", got)
		}
	})
}

// fileMarkerOfCompile is a word that package c gives a meaning, and that a header can have too.
const fileMarkerOfCompile = "__rocaudit_file 7"

func TestAnyCPlusPlusOrPythonCanBeCompared(t *testing.T) {
	cPlusPlus := strings.Fields(`int f S T A_NAMESPACE_BEGIN A_NAMESPACE_END API ( ) ( ) { } ; ; ,
		< > :: : = 0 * & ~ [ ] ... - template class struct enum
		namespace using typedef operator friend const static virtual public extern "C"`)
	python := []string{
		"def f(", "class K", "a", "(", ")", "):", ":", "\n", "\n ", "\n  ", "=", ",", "*", "/", "@", "pass",
		"from . import",
		"from ._ops import", "__all__", "+=", ".", "[", "]", "'", "\\", "try:", "if a:", "lambda", "def f(a):\n",
		"class K:\n ",
	}
	random := rand.New(rand.NewPCG(1, 1))
	vary := func(pieces []string, start []string) []string {
		text := slices.Clone(start)
		for range random.IntN(4) {
			at := random.IntN(len(text))
			text = slices.Replace(text, at, at+random.IntN(2), pieces[random.IntN(len(pieces))])
		}
		return text
	}
	for range 1000 {
		header := strings.Fields(strings.NewReplacer("(", " ( ", ")", " ) ", "<", " < ", ">", " > ").Replace(
			cxxCases[random.IntN(len(cxxCases))].after + " ;"))
		module := []string{"class K:\n ", "def f(", "a", "):", "pass", "\n", "a", "=", "a", "\n", "from ._ops import",
			"*"}
		var trees [2]files
		for i := range trees {
			trees[i] = kiln(strings.Join(vary(python, module), " "), "def g(): pass")
			trees[i]["include/a.hpp"] = strings.Join(vary(cPlusPlus, vary(cPlusPlus, header)), " ")
		}
		differences(trees[0], trees[1]) // which must not panic
		if got := differences(trees[0], trees[0]); got != "" {
			t.Fatalf("%q differs from itself:\n%s", trees[0], got)
		}
	}
}
