package versions

import (
	"fmt"
	"slices"
	"strings"
	"testing"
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

func find(role Role, before, after string) string {
	only := func(text, other string) (lines [][]byte) {
		others := strings.Split(other, "\n")
		for line := range strings.SplitSeq(text, "\n") {
			if !slices.Contains(others, line) {
				lines = append(lines, []byte(line))
			}
		}
		return lines
	}
	bumps := Find(role, []byte(before), []byte(after), only(before, after), only(after, before))
	return strings.Trim(fmt.Sprint(bumps), "[{}]")
}

func TestFind(t *testing.T) {
	for _, test := range []struct {
		story               string
		role                Role
		before, after, want string
	}{
		{"a version macro changes", Header, "#define GPU_VERSION_MAJOR 1\n", "#define GPU_VERSION_MAJOR 2 // new\n",
			"GPU_VERSION_MAJOR 1 2"},
		{"a buffer's length is no version", Header, "#define VERSION_LENGTH 1\n", "#define VERSION_LENGTH 2\n", ""},
		{"a new version is no bump", Header, "int f();\n", "#define GPU_VERSION 1\n", ""},
		{"a CMake variable changes", Build, "set ( ${LIB}_VERSION_MINOR \"1\" )\n", "set(${LIB}_VERSION_MINOR 2)\n",
			"LIB_VERSION_MINOR 1 2"},
		{"a project's version changes", Build, "project(gpu VERSION 1.2.0)\n", "project(gpu VERSION 1.3.0)\n",
			"VERSION 1.2.0 1.3.0"},
		{"a helper states the version", Build, "get_version(\"1.2.0\")\n", "get_version(\"1.3.0\")\n",
			"VERSION 1.2.0 1.3.0"},
		{"CMake's own version is not the library's", Build, "cmake_minimum_required(VERSION 3.5)\n",
			"cmake_minimum_required(VERSION 3.20)\n", ""},
		{"a version file has a part to a line", Build, "#major\n6\n#minor\n1\n", "#major\n6\n#minor\n2\n",
			"VERSION 6.1 6.2"},
		{"another file states none", Other, "#define GPU_VERSION 1\n", "#define GPU_VERSION 2\n", ""},
	} {
		t.Run(test.story, func(t *testing.T) {
			if got := find(test.role, test.before, test.after); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
			windows := strings.NewReplacer("\n", "\r\n")
			if got := find(test.role, windows.Replace(test.before), windows.Replace(test.after)); got != test.want {
				t.Errorf("with CRLF got %q, want %q", got, test.want)
			}
		})
	}
}

func TestWhoseVersionItIs(t *testing.T) {
	for name, isOwn := range map[string]bool{
		"VERSION": true, "VERSION_STRING": true, "KILN_VERSION": true, "SOVERSION": true, "GPU_VERSION_MINOR": true,
		"GTEST_VERSION": false, "FMT_VERSION": false,
	} {
		if IsOwn(name, "kiln") != isOwn {
			t.Errorf("%s: want %v", name, isOwn)
		}
	}
}
