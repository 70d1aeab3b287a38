package api

import (
	"fmt"
	"strings"
	"testing"

	"rocaudit/store/model/decl"
)

// differences compares two trees as a report would, and writes a line for each difference.
func differences(before, after files) string {
	var timeline Timeline
	timeline.Add(read(before))
	timeline.Add(read(after))
	var lines []string
	for _, runs := range NewReader(newMemory(), "gpu", nil).Runs(&timeline) {
		ends := [2]*decl.Form{decl.Absent, decl.Absent}
		for position := range ends {
			if form := at(runs, position); form != nil {
				ends[position] = form
			}
		}
		if v := Compare(ends[0], ends[1]); v.What != decl.Same {
			breaks := []string{"", " [source]", " [binaries]", " [both]", " [?]"}[v.Breaks]
			line := fmt.Sprintf("%s %s %s%s: %s", v.What, runs[0].Kind, runs[0].Name, breaks, v.Detail)
			lines = append(lines, strings.TrimSuffix(line, ": "))
		}
	}
	return strings.Join(lines, "\n")
}

func TestWhatAHeadersChangeBreaks(t *testing.T) {
	for _, test := range []struct{ story, before, after, want string }{
		{"comments and parameter names are no difference", "int f(int a);", "/* g(); */ int\nf(int b); // h();", ""},
		{"a function goes", "int f(void); int g(void);", "int f(void);", "removed function g [both]"},
		{"an inline function has no symbol", "static inline int f(void) { return 1; }", "",
			"removed function f [source]"},
		{"a parameter is added", "int f(int);", "int f(int, long);", "changed function f [both]"},
		{"a number gets wider", "int f(uint32_t);", "int f(uint64_t);", "changed function f [binaries]"},
		{"what is pointed to gets wider", "int f(uint32_t*);", "int f(uint64_t*);", "changed function f [both]"},
		{"const is added", "int f(char*);", "int f(const char*);", "changed function f"},
		{"the same to a result", "char* f(void);", "const char* f(void);", "changed function f [source]"},
		{"the same behind two stars", "int f(char**);", "int f(const char**);", "changed function f [source]"},
		{"the same in a callback", "int f(void (*)(char*));", "int f(void (*)(const char*));",
			"changed function f [source]"},
		{"the same in a callback's typedef", "typedef void (*cb)(char*);", "typedef void (*cb)(const char*);",
			"changed type cb [source]: a const came or went"},
		{"a function becomes inline", "int f(int);", "static inline int f(int a) { return a; }",
			"changed function f [binaries]: " + nowInline},
		{"a variable goes, and one gets wider", "extern int a, b;", "extern long b;",
			"removed variable a [both]\nchanged variable b [both]"},
		{"a macro with no value goes, and a guard", "#ifndef G\n#define G\n#define OLD\n#endif", "",
			"removed macro OLD [source]"},
		{"a function under an option takes more", "int g(void);\n#ifdef X\nint f(int);\n#endif",
			"int g(void);\n#ifdef X\nint f(int, int);\n#endif", "changed function f [both]"},
		{"a name in the middle only looks like an end", "enum { A_COUNT = 1, B = 9 };", "enum { A_COUNT = 2, B = 9 };",
			"changed enumerator A_COUNT [binaries]"},
		{"an end is written as another", "enum { A, A_LAST = A };", "enum { A, B, A_LAST = B };",
			"changed enumerator A_LAST: it follows another enumerator\nadded enumerator B"},
		{"a sized struct is passed by value", "typedef struct { size_t size; } t; int f(t);",
			"typedef struct { size_t size; long more; } t; int f(t);",
			"changed type t [binaries]: 8 → 16 bytes; added more"},
		{"a type's name becomes a macro", "typedef struct { int a, b; } t;",
			"#define t t2\ntypedef struct { int a; } t;",
			"changed type t [both]: 8 → 4 bytes; removed b\nadded type t2"},
		{"const is dropped", "int f(const char*);", "int f(char*);", "changed function f [source]"},
		{"a parameter is spelled by a typedef", "typedef int id; int f(int);", "typedef int id; int f(id);",
			"changed function f"},
		{"a macro now stands for the function", "int f(void);", "#define f f2\nint f(void);",
			"removed function f [binaries]: it is now a macro for f2\nadded function f2"},
		{"a function is put under an option", "int f(void); int g(void);",
			"int f(void);\n#ifdef X\nint g(void);\n#endif",
			"removed function g [source]: it is now under an #if that is false by default"},
		{"an enumerator is put in between", "enum { A, B, X_LAST };", "enum { A, N, B, X_LAST };",
			"changed enumerator B [binaries]\nadded enumerator N\nchanged enumerator X_LAST [?]: " +
				"it may only mark the end of its list"},
		{"a value is written another way", "enum { A = 1 << 4 };", "enum { A = 0x10 };", ""},
		{"a constant becomes an enumerator", "#define A 1", "enum { A = 1 };",
			"added enumerator A\nremoved macro A: it is now an enumerator"},
		{"a version goes up, and a limit", "#define GPU_VERSION 1\n#define N (2*4)",
			"#define GPU_VERSION 2\n#define N 16",
			"changed macro GPU_VERSION\nchanged macro N [binaries]"},
		{"a struct grows by a constant", "#define N 2\ntypedef struct { char s[N]; int n; } t;",
			"#define N 8\ntypedef struct { char s[N]; int n; } t;",
			"changed macro N [binaries]\nchanged type t [binaries]: 8 → 12 bytes; retyped s; moved n"},
		{"a struct grows by one within it", "struct in { int a; }; struct out { struct in i; int z; };",
			"struct in { int a, b; }; struct out { struct in i; int z; };",
			"changed type in [binaries]: 4 → 8 bytes; added b\n" +
				"changed type out [binaries]: 8 → 12 bytes; retyped i; moved z"},
		{"a member of a nested struct is renamed", "typedef struct { struct { int a; } in; } t;",
			"typedef struct { struct { int b; } in; } t;", "changed type t [source]: renamed in.a to in.b"},
		{"a member points to another struct", "struct s { struct a *p; };", "struct s { struct b *p; };",
			"changed type s [?]: it is laid out as before, but made of other types"},
		{"a member's type is spelled another way", "struct s { unsigned n; };", "struct s { uint32_t n; };", ""},
		{"a new member takes reserved room", "typedef struct { int a, reserved[3]; } t;",
			"typedef struct { int a, b, reserved[2]; } t;", "changed type t: added b"},
		{"a struct that states its size may grow", "typedef struct { size_t size; } t;",
			"typedef struct { size_t size; long more; } t;", "changed type t: 8 → 16 bytes; added more"},
		{"a struct goes by its typedef name", "struct s { int a; }; typedef struct s t;",
			"struct s { float a; }; typedef struct s t;", "changed type t [binaries]: retyped a"},
		{"a member's type is from another library", "#include <hsa/hsa.h>\ntypedef struct { hsa_agent_t a; } t;",
			"#include <hsa/hsa.h>\ntypedef struct { int n; hsa_agent_t a; } t;",
			"changed type t [binaries]: added n; moved a"},
		{"a typedef keeps a type's old name", "typedef enum { A } old; int f(old);",
			"typedef enum { A } now; typedef now old; int f(now);", "changed function f\nadded type now"},
		{"a parameter takes another enum", "typedef enum { A } a; typedef enum { B } b; int f(a);",
			"typedef enum { A } a; typedef enum { B } b; int f(b);", "changed function f [source]"},
		{"a handle gets a type", "typedef void *h;", "typedef struct s *h;", "changed type h [source]"},
		{"an enumerator gets an attribute", "enum { A, B };", `enum { A [[deprecated("no")]], B };`, ""},
		{"what stops compiling under an #if is not gone", "int g(void);\n#ifndef X\nenum { A };\n#endif",
			"int g(void);\n#ifndef X\nenum { A, ? };\n#endif", ""},
		{"a callback gets a parameter", "typedef void (*cb)(int);", "typedef void (*cb)(int, void*);",
			"changed type cb [both]"},
		{"an export macro is from a generated header", "GPU_EXPORT stream_t f(stream_t s);",
			"GPU_DEPRECATED(\"no\") GPU_EXPORT stream_t GPU_CALL f(stream_t s, int) GPU_NONNULL(1);",
			"changed function f [both]"},
		{"macros make the names", "#define BITS(n) n##_SHIFT = 1\n#define CAT(a, b) a##b\nenum { BITS(A), CAT(B, C) };",
			"#define BITS(n) n##_SHIFT = 2\n#define CAT(a, b) a##b\nenum { BITS(A), CAT(B, C) };",
			"changed enumerator A_SHIFT [binaries]\nchanged enumerator BC [binaries]"},
		{"a header that turns to C++ loses nothing", "#define D(n) int n(void);\nD(f)\nint g(int);",
			"#define D(n) int n(void);\nD(f)\nint g(int);\nnamespace detail {}", ""},
		{"a member has a type's name, and one has none", "typedef int id; struct s { long id; int; };",
			"typedef int id; struct s { id id; };", "changed type s [binaries]: 8 → 4 bytes; retyped id"},
		{"an enumerator's value is another library's", "enum { A = HSA_X, B, C = 1 };", "enum { A = HSA_Y, B, C = 2 };",
			"changed enumerator A [?]\nchanged enumerator B [?]\nchanged enumerator C [binaries]"},
		{"a macro keeps a type's old name", "typedef enum { A } old; int f(old);",
			"typedef enum { A } now;\n#define old now\nint f(old);",
			"changed function f\nadded type now"},
		{"a member's type is no longer installed", "typedef void (*log)(int); struct s { void (*f)(log); };",
			"struct s { void (*f)(log); };", "removed type log [source]"},
		{"one bad declaration spoils no other", "int f(int);", "int );\nint f(int, int);",
			"changed function f [both]"},
	} {
		t.Run(test.story, func(t *testing.T) {
			got := differences(files{"include/gpu.h": test.before}, files{"include/gpu.h": test.after})
			if got != test.want {
				t.Errorf("got:\n%s\nwant:\n%s", got, test.want)
			}
			saved := "\ufeff" + strings.ReplaceAll(test.after, "\n", "\r\n")
			if got := differences(files{"include/gpu.h": test.after}, files{"include/gpu.h": saved}); got != "" {
				t.Errorf("as Windows saves it, the header differs:\n%s", got)
			}
		})
	}
}

func TestWhatABuildsChangeBreaks(t *testing.T) {
	const mit = "Copyright 2024\n\nPermission is granted to deal\nin the Software without restriction"
	library := func(version string) string {
		return "add_library(gpu SHARED a.c)\nset_target_properties(gpu PROPERTIES SOVERSION " + version + ")"
	}
	for _, test := range []struct {
		story         string
		before, after files
		want          string
	}{
		{"a header moves", files{"include/a.h": "int f(void);"}, files{"include/b.h": "int f(void);"}, ""},
		{"the soname goes up", files{"CMakeLists.txt": library("1")}, files{"CMakeLists.txt": library("2")},
			"changed soname libgpu [binaries]"},
		{"a soname from outside the tree is unknown", files{"CMakeLists.txt": library("1")},
			files{"CMakeLists.txt": library("${ELSEWHERE}")}, ""},
		{"more is required", files{"CMakeLists.txt": "find_package(hsa 1.2)"},
			files{"CMakeLists.txt": "find_package(hsa 1.10 REQUIRED)\npkg_check_modules(DRM REQUIRED libdrm>=2.4)"},
			"changed requirement hsa\nadded requirement libdrm"},
		{"symbols go, come and get another version", files{"gpu.map": "v1 { global: a; b; # c;\nlocal: *; };"},
			files{"gpu.map": "v1 { global: d; local: e; }; v2 { b; } v1;"},
			"removed export a [binaries]\nchanged export b [binaries]\nadded export d"},
		{"a template names the version", files{"gpu.map": "gpu_1 { a; };"}, files{"gpu.map.in": "@NAME@_1 { a; };",
			"CMakeLists.txt": "set(NAME gpu)\nconfigure_file(gpu.map.in gpu.map)\n" +
				"add_link_options(--version-script=${CMAKE_BINARY_DIR}/gpu.map)"}, ""},
		{"a pattern takes a symbol in", files{"gpu.map": "{ gpu_a; };"}, files{"gpu.map": "{ gpu_*; };"},
			"added export gpu_*\nremoved export gpu_a: the library still exports it"},
		{"a function is still exported", files{"include/a.h": "int f(void);", "gpu.map": "{ f; };"},
			files{"include/a.h": "", "gpu.map": "{ f; };"},
			"removed function f [source]: the library still exports it"},
		{"a licence gets a new year and name", files{"LICENSE": mit},
			files{"License.txt": strings.Replace(mit, "2024", "2025", 1)}, ""},
		{"one word makes another licence", files{"LICENSE": strings.Replace(mit, "\nin", " with", 1)},
			files{"LICENSE": mit}, "changed licence licence"},
	} {
		t.Run(test.story, func(t *testing.T) {
			if got := differences(test.before, test.after); got != test.want {
				t.Errorf("got:\n%s\nwant:\n%s", got, test.want)
			}
		})
	}
}
