package code

import (
	"fmt"
	"strings"
	"testing"
)

func TestScopes(t *testing.T) {
	for _, test := range []struct{ story, file, text, want string }{
		{"a function after a declaration", "a.c", "int f(void);\n\nint\ng(int a) {\n  if (a) {\n  }\n}\n", "[{g 2 7}]"},
		{"methods in a namespace and a class", "a.hpp",
			"namespace amd {\nclass API Device : public Base<int> {\n  void init() {\n  }\n};\n" +
				"Device::~Device() {}\n}\n",
			"[{amd::Device 1 5} {amd::Device::init 2 4} {amd::Device::~Device 5 6}]"},
		{"braces in comments, literals and macros", "a.c",
			"#define OPEN \\\n  {\nvoid f() { // }\n  puts(\"}\"); c = '}'; /* } */\n}\n", "[{f 2 5}]"},
		{"two branches open one brace", "a.c",
			"void f() {\n#if A\n  if (a) {\n#else\n  if (b) {\n#endif\n  }\n}\nvoid g() {}\n",
			"[{#if A 1 6} {f 0 8} {g 8 9}]"},
		{"initialisers in braces", "a.cpp", "Q::Q() : a{1}, b{2} {\n  run();\n}\n", "[{Q::Q 0 3}]"},
		{"a lambda among the initialisers", "a.cpp", "Q::Q() : a([] { f(); }), b(2) {\n  run();\n}\n", "[{Q::Q 0 3}]"},
		{"a kernel with a template and an attribute", "a.hip",
			"template <class T>\n__global__ __launch_bounds__(64) void sum(T* a) {\n}\n", "[{sum 0 3}]"},
		{"a macro with no semicolon stands above", "a.c", "DECLARE_VAR(A)\n\nvoid f() {}\nTEST_CASE(b)\n{}\n",
			"[{f 0 3} {TEST_CASE 3 5}]"},
		{"a table is no function", "a.c", "int sizes[] = {max(1, 2)};\nauto x = make(1) {};\n", "[]"},
		{"Python goes by indentation", "a.py", "class A:\n  def f(\n  ):\n    pass\n\n  x = 1\n",
			"[{A 0 6} {A::f 1 4}]"},
		{"a struct goes by its typedef", "a.h", "typedef struct {\n  int a;\n} clock_t;\n", "[{clock_t 0 3}]"},
		{"an inline namespace has no name", "a.h", "namespace a {\ninline namespace V1 {\nvoid f() {}\n}}\n",
			"[{a::f 2 3}]"},
		{"CMake goes by its keywords", "CMakeLists.txt", "set(a)\nfunction(f x)\n  set(b)\nendfunction()\n",
			"[{f 1 4}]"},
		{"a file that breaks off", "a.c", "void f() {\n  \"", "[{f 0 2}]"},
	} {
		var got []string
		for _, s := range Scopes(test.file, []byte(test.text), func(int, int) bool { return true }) {
			got = append(got, fmt.Sprintf("{%s %d %d}", s.Name, s.Start, s.End))
		}
		if fmt.Sprint(got) != test.want {
			t.Errorf("%s: got %s, want %s", test.story, got, test.want)
		}
	}
}

func TestAFunctionGoesByItsNameInABacktrace(t *testing.T) {
	f := Scope{Name: "amd::roc::Device::init"}
	for name, want := range map[string]bool{
		"init": true, "roc::Device::init": true, "amd::roc::Device<a<b>>::init": true,
		"rocr::amd::roc::v2::Device::init": true,
		"nit":                              false, "pal::Device::init": false, "Device": false,
	} {
		if f.IsNamed(WithoutTemplates(name)) != want {
			t.Errorf("%s: want %v", name, want)
		}
	}
}

func TestWhetherALineDeclaresAName(t *testing.T) {
	for line, want := range map[string]bool{
		"int name = 1;": true, "const Queue* name;": true, "vector<int> &name": true, "#define name 1": true,
		"  name,": true, "  name = 4,": true, "def name():": true, "for name in all:": true,
		"return name();": false, "table->name(1);": false, "  name(1);": false, "  name = 4;": false,
		"if (a > name)": false, "f(a, name);": false, "x = a * name;": false,
	} {
		if Declares([]byte(line), strings.Index(line, "name"), []byte("name")) != want {
			t.Errorf("%s: want %v", line, want)
		}
	}
}
