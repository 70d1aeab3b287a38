package surface

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestRoleOf(t *testing.T) {
	for path, want := range map[string]Role{
		"include/gpu/gpu.h":              Header,
		"projects/gpu/runtime/inc/x.hpp": Header,
		"include/version.h.in":           Header,
		"src/gpu.h":                      Other,
		"included/gpu.h":                 Other,
		"include/gpu/impl/queue.h":       Other,
		"tests/gtest/include/gtest.h":    Other,
		"samples/CMakeLists.txt":         Other,
		"include/README.md":              Other,
		"include/CMakeLists.txt":         Build,
		"cmake/utils.cmake":              Build,
		"projects/gpu/VERSION":           Build,
	} {
		if got := RoleOf(path); got != want {
			t.Errorf("RoleOf(%q) = %d, want %d", path, got, want)
		}
	}
}

// changes writes the symbols as "-lost +gained".
func changes(role Role, before, after string) string {
	only := func(text, other string) (lines [][]byte) {
		others := strings.Split(other, "\n")
		for line := range strings.SplitSeq(text, "\n") {
			if !slices.Contains(others, line) {
				lines = append(lines, []byte(line))
			}
		}
		return lines
	}
	var words []string
	for _, s := range Changes(role, []byte(before), []byte(after), only(before, after), only(after, before)) {
		words = append(words, map[bool]string{true: "-", false: "+"}[s.Removed]+s.Name)
	}
	return strings.Join(words, " ")
}

func TestChanges(t *testing.T) {
	const keep = "int gpu_init(void);\n"
	tests := []struct {
		name                string
		role                Role
		before, after, want string
	}{
		{"a function is removed", Header, keep + "status_t gpu_reset(int id);\n", keep, "-gpu_reset"},
		{"the return type has a line of its own", Header, keep, keep + "status_t API\ngpu_reset(int id,\n int how) NONNULL(1);\n", "+gpu_reset"},
		{"a rename is both", Header, keep + "int old_name();\n", keep + "int new_name();\n", "+new_name -old_name"},
		{"a new parameter is neither", Header, "int f(int a);\n", "int f(int a, int b);\n", ""},
		{"one overload of two goes", Header, "int f(int);\nint f(long);\n", "int f(int);\n", ""},
		{"a comment still names what was removed", Header, keep + "int f();\n", keep + "/* use\n gone f() no more */\n// int f();\n", "-f"},
		{"a function is commented out", Header, keep + "int f();\n", keep + "// int f();\n", "-f"},
		{"a function is disabled", Header, keep + "int f();\n", keep + "#if 0\nint f();\n#else\nint g();\n#endif\n", "-f +g"},
		{"a comment is no declaration", Header, keep, keep + "/*\n call reset() first\n*/\n", ""},
		{"nor is a macro's body", Header, keep, keep + "#define M(x) \\\n  int f(x)\n", ""},
		{"nor a call", Header, "inline int f() {\n}\n", "inline int f() {\n  Lock guard(m);\n g();\n}\n", ""},
		{"nor a function pointer", Header, keep, keep + "typedef int (*cb)(int);\nstatus_t (*hook)(int);\nstatus_t (CALL *p)(int);\n", ""},
		{"attributes are passed over", Header, "", "DEPRECATED(\"no; f()\") __attribute__((x)) struct s* get(void *p);", "+get"},
		{"C linkage adds no scope", Header, "", "#ifdef __cplusplus\nextern \"C\" {\n#endif\nint f();\n}\nextern \"C\" int g() { h(); }", "+f +g"},
		{"only public members count", Header, "", "namespace a::b { class C : public B { int hidden(); public: explicit C(int); ~C(); int size() const { return n(); } private: int n(); }; }", "+a::b::C::size"},
		{"a member is made private", Header, "struct S {\nint f();\n};\n", "struct S {\nprivate:\nint f();\n};\n", "-S::f"},
		{"a class is renamed around its members", Header, "class A {\npublic:\nint f();\n};\n", "class B {\npublic:\nint f();\n};\n", "-A::f +B::f"},
		{"a detail namespace is not public", Header, "", "namespace detail { int f(); } template <class T = int> std::function<int(T)> g(T);", "+g"},
		{"both branches open one brace", Header, "", "int f() {\n#if A\nif (a) {\n#else\nif (b) {\n#endif\n}\n}\nint g();", "+f +g"},
		{"a deleted header loses everything", Header, keep, "", "-gpu_init"},
		{"a version macro changes", Header, "#define GPU_VERSION_MAJOR 1\n", "#define GPU_VERSION_MAJOR 2 // new\n", "-GPU_VERSION_MAJOR=1 +GPU_VERSION_MAJOR=2"},
		{"a buffer's length is no version", Header, "#define VERSION_LENGTH 1\n", "#define VERSION_LENGTH 2\n", ""},
		{"a CMake variable changes", Build, "set ( ${LIB}_VERSION_MINOR \"1\" )\n", "set(${LIB}_VERSION_MINOR 2)\n", "-LIB_VERSION_MINOR=1 +LIB_VERSION_MINOR=2"},
		{"a project's version changes", Build, "project(gpu VERSION 1.2.0)\n", "project(gpu VERSION 1.3.0)\n", "-VERSION=1.2.0 +VERSION=1.3.0"},
		{"a helper states the version", Build, "get_version(\"1.2.0\")\n", "get_version(\"1.3.0\")\n", "-VERSION=1.2.0 +VERSION=1.3.0"},
		{"CMake's own version is not the library's", Build, "cmake_minimum_required(VERSION 3.5)\n", "cmake_minimum_required(VERSION 3.20)\n", ""},
		{"a version file has a part to a line", Build, "#major\n6\n#minor\n1\n", "#major\n6\n#minor\n2\n", "-VERSION=6.1 +VERSION=6.2"},
		{"another file has no surface", Other, keep, "", ""},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := changes(test.role, test.before, test.after); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
			windows := strings.NewReplacer("\n", "\r\n")
			if got := changes(test.role, windows.Replace(test.before), windows.Replace(test.after)); got != test.want {
				t.Errorf("with CRLF got %q, want %q", got, test.want)
			}
		})
	}
}

func TestAnyTextGivesTheInverseWhenReversed(t *testing.T) {
	pieces := rapid.SliceOf(rapid.SampledFrom([]string{
		"int f(", "int g();", ")", "{", "}", ";", "\n", "/*", "*/", "//", "\"", "\\", "#if 0", "#else", "#", "class C", "private:", "<", "template",
	}))
	rapid.Check(t, func(t *rapid.T) {
		a, b := []byte(strings.Join(pieces.Draw(t, "a"), "")), []byte(strings.Join(pieces.Draw(t, "b"), ""))
		linesA, linesB := slices.Collect(bytes.Lines(a)), slices.Collect(bytes.Lines(b))
		forward, backward := Changes(Header, a, b, linesA, linesB), Changes(Header, b, a, linesB, linesA)
		for i := range backward {
			backward[i].Removed = !backward[i].Removed
		}
		if !slices.Equal(forward, backward) {
			t.Fatalf("%v is not the inverse of %v", forward, backward)
		}
	})
}
