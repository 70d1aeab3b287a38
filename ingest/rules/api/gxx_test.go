package api

import (
	"fmt"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

// Each caller compiles against the first header. g++ says whether it does against the second.
var cxxCases = []struct{ story, before, after, caller, want string }{
	{"macros, comments and names are set aside", "template <class T> API T f(T a /* in */, const int n);",
		"template <typename U> [[nodiscard]] HOST API U f(U b, int count) ;", "f(1, 2);", ""},
	{"const moves behind the type", "struct S {}; void f(const S& s);", "struct S {}; void f(S const&);", "f(S{});",
		""},
	{"a function goes", "inline void f() {} inline void g() {}", "inline void g() {}", "f();",
		"removed function a::f [source]"},
	{"a parameter with a default comes", "inline void f(int) {}", "inline void f(int, int n = 2) {}", "f(1);",
		"changed function a::f"},
	{"the same in a library", "void f(int);", "void f(int, int n = 2);", "f(1);", "changed function a::f [binaries]"},
	{"one without a default comes", "template <class T> void f(T);", "template <class T> void f(T, int);", "f(1);",
		"changed function a::f [source]"},
	{"a default goes", "inline void f(int = 1) {}", "inline void f(int) {}", "f();", "changed function a::f [source]"},
	{"a default changes", "inline void f(int = 1) {}", "inline void f(int = 2) {}", "f();",
		"changed function a::f [?]"},
	{"a number gets wider", "inline int f(int) { return 0; }", "inline long f(long) { return 0; }", "int n = f(1);",
		"changed function a::f"},
	{"a number becomes a pointer", "inline void f(int) {}", "inline void f(const char*) {}", "f(1);",
		"changed function a::f [source]"},
	{"a copy becomes a reference to const", "struct S {}; inline void f(S) {}",
		"struct S {}; inline void f(const S&) {}",
		"f(S{});", "changed function a::f"},
	{"a parameter loses its const", "inline void f(const int*) {}", "inline void f(int*) {}", "const int n = 1; f(&n);",
		"changed function a::f [source]"},
	{"a result gains one", "inline int* f() { return 0; }", "inline const int* f() { return 0; }", "int* p = f();",
		"changed function a::f [source]"},
	{"a class takes another's place", "struct A {}; struct B {}; inline void f(A) {}",
		"struct A {}; struct B {}; inline void f(B) {}", "f(A{});", "changed function a::f [?]"},
	{"an overload comes", "inline void f(int) {}", "inline void f(int) {} inline void f(int, int) {}", "f(1);",
		"changed function a::f: it has another overload"},
	{"it makes a call ambiguous", "inline void f(int) {}", "inline void f(int) {} inline void f(int, int = 0) {}",
		"f(1);",
		"changed function a::f [source]: a call now fits two overloads"},
	{"an overload goes", "inline void f(int) {} inline void f(const char*) {}", "inline void f(int) {}", `f("");`,
		"changed function a::f [source]"},
	{"two become one with a default", "inline void f(int) {} inline void f(int, int) {}",
		"inline void f(int, int = 0) {}",
		"f(1); f(1, 2);", "changed function a::f"},
	{"one with defaults becomes two", "inline void f(int = 0, bool = false) {}",
		"inline void f(int = 0) {} inline void f(int, bool) {}", "f(); f(1); f(1, true);", "changed function a::f"},
	{"a function is deleted", "inline void f(int) {}", "void f(int) = delete;", "f(1);",
		"removed function a::f [source]"},
	{"a method loses its const", "struct S { int n() const { return 0; } };", "struct S { int n() { return 0; } };",
		"const S s{}; s.n();", "changed function a::S::n [source]"},
	{"a method becomes private", "class S { public: void n() {} };", "class S { void n() {} };", "S().n();",
		"removed function a::S::n [source]"},
	{"a method moves to a base", "struct S { void n() {} };",
		"namespace detail { struct B { void n() {} }; } struct S : detail::B {};", "S().n();",
		"changed type a::S [?]: changed what it stands for or derives from"},
	{"a constructor takes more", "struct S { S(int a) : n{a} {} int n; };",
		"struct S { S(int a, int) : n{a} {} int n; };",
		"S s(1);", "changed function a::S::S [source]"},
	{"it becomes explicit", "struct S { S(int) {} };", "struct S { explicit S(int) {} };", "S s = 1;",
		"changed function a::S::S [source]"},
	{"an operator goes", "struct S { int operator()(int) { return 0; } };", "struct S {};", "S()(1);",
		"removed function a::S::operator() [source]"},
	{"a swap becomes a friend", "struct S {}; inline void swap(S&, S&) {}", "namespace detail { struct S { " +
		"friend void swap(S&, S&) {} }; } using detail::S;", "S s; swap(s, s);",
		"removed function a::swap [?]: a call may find another by its arguments"},
	{"a using keeps a function that moved", "inline void f(int) {}",
		"namespace detail { inline void f(int) {} } using detail::f;", "f(1);", ""},
	{"the using goes", "namespace detail { inline void f(int) {} } using detail::f;",
		"namespace detail { inline void f(int) {} }", "f(1);", "removed function a::f [source]"},
	{"a typedef becomes an alias", "typedef unsigned id;", "using id = unsigned;", "id n;", ""},
	{"a class becomes an alias", "struct S { void n() {} };",
		"namespace detail { struct B { void n() {} }; } using S = detail::B;", "S().n();",
		"removed function a::S::n [?]: its class now stands for another, which may have it\n" +
			"changed type a::S [?]: changed what it stands for or derives from"},
	{"a member goes", "struct S { int x = 0, y{1}; };", "struct S { int x = 0; };", "S().y;",
		"changed type a::S [both]: removed y"},
	{"a template gains a member and a default", "template <class T> struct S { T x; };",
		"template <class T, int N = 1> struct S { T x; T y; };", "S<int>().x;", "changed type a::S: added y"},
	{"it gains a parameter with no default", "template <class T> struct S {};",
		"template <class T, int N> struct S {};",
		"S<int> s;", "changed type a::S [source]: changed the number of its template parameters"},
	{"a class gains a pure virtual method", "struct S { virtual void f() {} };",
		"struct S { virtual void f() {} virtual void g() = 0; };", "struct D : S {} d;",
		"added function a::S::g\nchanged type a::S [both]: added g"},
	{"an override is written as one", "struct B { virtual void f() {} }; struct S : B { virtual void f() {} };",
		"struct B { virtual void f() {} }; struct S : B { void f() override {} };", "S().f();",
		"changed function a::S::f [?]\nchanged type a::S [?]: removed f"},
	{"a constant goes", "constexpr int N = 1;", "", "int n = N;", "removed variable a::N [source]"},
	{"internal and reserved names change", "namespace internal { void f(); } namespace __x { void g(); } void __h();",
		"", "", ""},
}

func TestVerdictsAreThoseOfGXX(t *testing.T) {
	if _, err := exec.LookPath("g++"); err != nil {
		t.Skip("no g++")
	}
	// One run compiles all, each under the name of a file of its own.
	var program strings.Builder
	program.WriteString("#define API\n#define HOST\n")
	for i, test := range cxxCases {
		for side, header := range []string{test.before, test.after} {
			fmt.Fprintf(&program, "#line 1 \"case%d.%d\"\nnamespace n%[1]d_%[2]d { %s void call() { %s } }\n",
				i, side, header, test.caller)
		}
	}
	command := exec.Command("g++", "-std=c++17", "-w", "-fsyntax-only", "-x", "c++", "-")
	command.Stdin = strings.NewReader(program.String())
	errors, _ := command.CombinedOutput() // it is meant to fail
	for i, test := range cxxCases {
		t.Run(test.story, func(t *testing.T) {
			header := func(text string) files { return files{"include/a.hpp": "namespace a {\n" + text + "\n}"} }
			got := differences(header(test.before), header(test.after))
			if got != test.want {
				t.Errorf("got:\n%s\nwant:\n%s", got, test.want)
			}
			fails := func(side int) bool {
				return regexp.MustCompile(fmt.Sprintf(`case%d\.%d:[\d:]+ error`, i, side)).Match(errors)
			}
			breaks := strings.Contains(got, "[source]") || strings.Contains(got, "[both]")
			if fails(0) || fails(1) != breaks && !strings.Contains(got, "[?]") {
				t.Errorf("g++ refuses the caller before: %t, and after: %t", fails(0), fails(1))
			}
		})
	}
}

func TestWhatIsPublicInCPlusPlus(t *testing.T) {
	const build = "install(DIRECTORY include DESTINATION .)"
	tree := func(public, internal string) files {
		return files{"CMakeLists.txt": build, "include/a.hpp": public, "include/detail/b.hpp": internal}
	}
	for _, test := range []struct {
		story         string
		before, after files
		want          string
	}{
		{"a folder called detail is not", tree("", "namespace a { void f(); }"), tree("", ""), ""},
		{"what moves there still works", tree("namespace a { void f(); }", ""), tree("", "namespace a { void f(); }"),
			""},
		{"a macro comes to open the namespace", tree("namespace a { void f(); }", ""),
			tree("A_NAMESPACE_BEGIN\nvoid f();\nA_NAMESPACE_END", ""), ""},
		{"its name says only that something begins", tree("namespace a { void f(); }", ""),
			tree("A_BEGIN\nvoid f();\nA_END", ""), ""},
		{"a macro is undefined again", tree("#define N 1\n#undef N", ""), tree("", ""), ""},
	} {
		if got := differences(test.before, test.after); got != test.want {
			t.Errorf("%s: got %q, want %q", test.story, got, test.want)
		}
	}
}
