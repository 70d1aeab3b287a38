package cxx

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"rocaudit/ingest/parse/lex"
)

func of(source string) Header {
	return new(Reader).Read(new(lex.Stripper).Strip([]byte(source)), false)
}

func TestWhatAHeaderDeclaresAsWritten(t *testing.T) {
	for _, test := range []struct{ story, source, want string }{
		{"a signature has no macros and no names of parameters",
			"OLD(\"no; f()\") extern status_t API\nf(const char *name, int n[], void (*done)(int), size_t) NONNULL(1);",
			"f = status_t f(const char*, int[], void(*)(int), size_t)"},
		{"a comment declares nothing", "/* call\n reset() first */\n// int f(); \\\nint g();\n", ""},
		{"nor does code under #if 0", "#if 0\nint f();\n#else\nint g();\n#endif\n", "g = int g(void)"},
		{"nor a call", "inline int f() {\n  Lock guard(m);\n g();\n}\n", "f = int f(void)"},
		{"a pointer to a function is a variable", "status_t (*hook)(int);\nstatus_t (CALL *p)(int);\n",
			"hook = status_t(* hook)(int), p = status_t(CALL* p)(int)"},
		{"C linkage adds no scope", "extern \"C\" {\nint f();\n}\nextern \"C\" int g() { h(); }",
			"f = int f(void), g = int g(void)"},
		{"both branches open one brace", "int f() {\n#if A\nif (a) {\n#else\nif (b) {\n#endif\n}\n}\nint g();",
			"f = int f(void), g = int g(void)"},
		{"enumerators count on", "typedef enum { A, B = 0x10, C, D = X | 1, E } e_t;",
			"A = 0, B = 16, C = 17, D = X|1, E = X|1 + 1, e_t = enum"},
		{"a struct goes by its typedef names", "typedef struct s { int  a;\n enum { IN } k; } s_t, *s_p;",
			"IN = 0, s_t = struct { int a; k; }, s_p = struct { int a; k; }"},
		{"a callback is a type", "typedef int (*cb)(int);", "cb = typedef int(* cb)(int)"},
		{"a guard is no macro", "#ifndef G\n#define G 1\n#define N (1 << 2)\n#endif", "N = (1<<2)"},
		{"only public members count",
			"namespace a::b { class C : public B { int hidden(); public: explicit C(int); ~C(); " +
				"int size() const { return n(); } private: int n(); }; }",
			"a::b::C:: = B, a::b::C::C = explicit C(int), a::b::C::size = int size() const, " +
				"a::b::C = class: public B { }"},
		{"a macro before or after a class's name is not the name", "class API Pool POOL_FINAL {};", "Pool = class { }"},
		{"a short macro opens no namespace in C", "GPU_BEGIN\nint f();\nGPU_END", "f = int f(void)"},
		{"a detail namespace is not public",
			"namespace detail { int f(); } template <class T = int> std::function<int(T)> g(T);",
			"g = template<class T = int> std::function<int(T)> g(T)"},
		{"a scoped enum and an alias",
			"namespace a { inline namespace v1 { enum class E : int { X }; using U = int; } }",
			"a::E::X = 0, a::E = enum class: int, a::U = using U = int"},
	} {
		t.Run(test.story, func(t *testing.T) {
			var lines []string
			for _, entry := range of(test.source).Entries {
				if !entry.Internal {
					lines = append(lines, entry.Name+" = "+entry.Text)
				}
			}
			if got := strings.Join(lines, ", "); got != test.want {
				t.Errorf("got  %s\nwant %s", got, test.want)
			}
		})
	}
}

func TestCPlusPlusUnderAConditionLeavesAHeaderC(t *testing.T) {
	const guarded = "#ifndef G\n#define G\n%\n#endif"
	for source, want := range map[string]bool{
		"int f(void);": false, "#ifdef __cplusplus\ntemplate <class T> T f();\n#endif": false,
		"template <class T> T f();": true, "class C {};": true, "std::string f();": true,
	} {
		if got := of(strings.Replace(guarded, "%", source, 1)).CPlusPlus; got != want {
			t.Errorf("%q: got %t, want %t", source, got, want)
		}
	}
}

func TestEarlierVersionsOfAHeaderMakeNoDifference(t *testing.T) {
	long := strings.Repeat("n", openingLength/2) // so that a few lines make a stretch
	pieces := []string{
		"int f" + long + "(int a);", "typedef long t" + long + ";", "enum { A" + long + ", B };", "#define N 1",
		"namespace a {", "class C {", "public:", "private:", "struct s {", "typedef struct {", "}", "} t;",
		"extern \"C\" {", "int g() {", "#ifndef G", "#define G", "#pragma once", "#if 0", "#ifdef X", "#else", "#endif",
	}
	random := rand.New(rand.NewPCG(1, 1))
	pick := func() string { // mostly a plain declaration
		return pieces[min(random.IntN(len(pieces)), random.IntN(len(pieces)), random.IntN(len(pieces)))]
	}
	for range 50 {
		lines := make([]string, 150)
		for i := range lines {
			lines[i] = pick()
		}
		var reader Reader
		for range 20 {
			lines[random.IntN(len(lines))] = pieces[random.IntN(len(pieces))]
			code := strings.Join(lines, "\n") + "\n"
			got, want := reader.Read(code, false), new(Reader).Read(code, false)
			if !slices.Equal(got.Entries, want.Entries) || got.CPlusPlus != want.CPlusPlus {
				t.Fatalf("after other versions:\n%v\nby itself:\n%v", got, want)
			}
		}
	}
}
