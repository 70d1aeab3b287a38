package code

import "testing"

func TestWithoutComments(t *testing.T) {
	for _, c := range []struct {
		file, before, after string
		isSame              bool
	}{
		{"a.c", "int a; // one\n", "/* two */\n  int a;\n", true},
		{"a.c", `puts("// one");`, `puts("// two");`, false},
		{"a.conf", "# one\nheat: 1\n", "## two\r\n\nheat: 1\n#", true},
		{"a.conf", "# heat: 1\n", "heat: 1\n", false},
		{"a.sh", "#!/bin/sh\n", "#!/bin/bash\n", false},
		{"CMakeLists.txt", "project(a\n VERSION 1.0.0)\n", "project(a\n VERSION 1.0.1)\n", true},
		{"CMakeLists.txt", "cmake_minimum_required(VERSION 3.5)\n", "cmake_minimum_required(VERSION 3.9)\n", false},
		{"a.h", "#define A_VERSION_PATCH 0\n", "#define A_VERSION_PATCH 1\n", true},
		{"a.py", "__version__ = '1.0'\n", "__version__ = '1.1'\n", true},
		{"a.py", "def a():\n  \"\"\"One.\"\"\"\n", "def a():\n  \"\"\"Two.\"\"\"\n", true},
		{"a.py", `a = """one"""`, `a = """two"""`, false},
		{"a.py", "if a:\n  b()\nc()\n", "if a:\n  b()\n  c()\n", false},
	} {
		strip := func(text string) string { return WithoutComments(LanguageOf(c.file), []byte(text)) }
		if got := strip(c.before) == strip(c.after); got != c.isSame {
			t.Errorf("%s: %q and %q are the same: %v", c.file, c.before, c.after, got)
		}
	}
}
