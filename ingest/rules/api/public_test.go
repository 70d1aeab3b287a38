package api

import (
	"crypto/sha1"
	"maps"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"rocaudit/store/model/decl"
)

func TestPublicIsWhatIsInstalled(t *testing.T) {
	headers := files{
		"library/include/gpu.h": "", "library/include/internal/types.h": "typedef int id;", "src/include/queue.h": "",
		"clients/include/bench.hpp": "", "src/api.h.in": "",
	}
	for _, test := range []struct {
		story string
		build files
		want  string
	}{
		{"files by name, through variables and a loop", files{"CMakeLists.txt": `
			set(ROOT ${CMAKE_CURRENT_SOURCE_DIR}/library)
			foreach(name gpu.h)
			  install(FILES ${ROOT}/include/${name} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/gpu)
			endforeach()`}, "gpu/gpu.h"},
		{"a folder that the build copies, but not the clients'", files{
			"CMakeLists.txt":         "project(gpu)\nadd_subdirectory(library)\nadd_subdirectory(clients)",
			"clients/CMakeLists.txt": "install(DIRECTORY include DESTINATION .)",
			"library/CMakeLists.txt": `
				execute_process(COMMAND ${CMAKE_COMMAND} -E copy_directory
				  ${PROJECT_SOURCE_DIR}/library/include ${PROJECT_BINARY_DIR}/include/gpu)
				rocm_install_targets(TARGETS gpu INCLUDE ${CMAKE_BINARY_DIR}/include)`,
		}, "gpu/gpu.h gpu/internal/types.h"},
		{"a template, under the name that it gets", files{"CMakeLists.txt": `
			configure_file(src/api.h.in ${CMAKE_BINARY_DIR}/include/gpu.h)
			rocm_install(FILES ${CMAKE_BINARY_DIR}/include/gpu.h DESTINATION include/gpu)`}, "gpu/gpu.h"},
		{"a folder with an exception", files{
			"CMakeLists.txt": `install(DIRECTORY library/include/ DESTINATION include PATTERN "internal" EXCLUDE)`,
		}, "gpu.h"},
		{"under an option that is off, but not for Windows", files{"CMakeLists.txt": `
			option(QUEUE "" OFF)
			if(QUEUE) # a packager may turn it on
			  install(FILES src/include/queue.h DESTINATION include)
			endif()
			if(WIN32)
			  install(FILES library/include/gpu.h DESTINATION include)
			endif()`}, "queue.h"},
		{"by a function of a module, and a glob", files{
			"CMakeLists.txt": "list(APPEND CMAKE_MODULE_PATH ${CMAKE_SOURCE_DIR}/cmake)\n" +
				"include(Utils)\nship(FROM src)",
			"cmake/Utils.cmake": `function(ship)
				  cmake_parse_arguments(ARG "" "FROM" "" ${ARGN})
				  file(GLOB_RECURSE found ${ARG_FROM}/*.h)
				  install(FILES ${found} DESTINATION include)
				endfunction()`,
		}, "queue.h"},
		{"with no build, the include folder nearest the top", files{"include/top.h": "", "include/impl/own.h": ""},
			"top.h"},
		{"a program has none", files{"CMakeLists.txt": "install(FILES README DESTINATION share)", "README": ""}, ""},
	} {
		t.Run(test.story, func(t *testing.T) {
			maps.Copy(test.build, headers)
			if got := strings.ReplaceAll(read(test.build).listed(decl.Header), "\n", " "); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestRulesAddAndRemovePaths(t *testing.T) {
	tree := files{"include/a.h": "int a(void);", "include/old/b.h": "int b(void);", "src/c.h": "int c(void);"}
	got := read(tree, Rule{Public: []string{"src/*.h"}}, Rule{Component: "GPU", Private: []string{"old"}},
		Rule{Component: "another", Private: []string{"a.h"}}).listed(decl.Function)
	if want := "a: int a(void)\nc: int c(void)"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestATemplateFollowsTheBuildsSwitches(t *testing.T) {
	got := read(files{
		"CMakeLists.txt": "set(WITH_HIP ON)\nconfigure_file(gpu.h.in gpu.h)\n" +
			"install(FILES ${CMAKE_BINARY_DIR}/gpu.h DESTINATION include)",
		"gpu.h.in": "#cmakedefine01 WITH_HIP\n#cmakedefine WITH_CL\n#define MAJOR @MAJOR@\n" +
			"#ifdef WITH_CL\nint f(long);\n#elif WITH_HIP\nint f(int);\n#endif",
	})
	if got := got.listed(decl.Function) + "; " + got.listed(decl.Macro); got != "f: int f(int); WITH_HIP: 1" {
		t.Errorf("got %q", got)
	}
}

func TestASonameIsWorkedOutAsCMakeWould(t *testing.T) {
	got := read(files{"VERSION": "7.3.0\n", "CMakeLists.txt": `
		function(parse_version TEXT)
		  string(REGEX MATCHALL "[0-9]+" PARTS ${TEXT})
		  list(LENGTH PARTS COUNT)
		  if(${COUNT} GREATER 0 AND NOT DEFINED ENV{MAJOR})
		    list(GET PARTS 0 FIRST)
		    set(MAJOR ${FIRST} PARENT_SCOPE)
		  else()
		    set(MAJOR 99 PARENT_SCOPE)
		  endif()
		endfunction()
		file(STRINGS VERSION WHOLE)
		parse_version("${WHOLE}")
		add_library(core a.c)
		set_target_properties(core PROPERTIES OUTPUT_NAME gpu64)
		set_property(TARGET core PROPERTY SOVERSION "${MAJOR}")
		add_library(helper STATIC b.c)
		rocm_set_soversion(helper 2.0)
		add_library(blas c.c)
		rocm_set_soversion(blas 4.2)`}).listed(decl.Soname)
	if want := "libblas: libblas.so.4\nlibgpu64: libgpu64.so.7"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNothingIsReadTwice(t *testing.T) {
	m := newMemory()
	first := m.add(files{"include/gpu.h": "int f(void);", "src/a.c": "1"})
	second := m.add(files{"include/gpu.h": "int f(void);", "src/a.c": "2"})
	NewReader(m, "gpu", nil).Read(first, "")
	got := NewReader(m, "gpu", nil).Read(second, "").listed(decl.Function)
	if m.reads != 1 || got != "f: int f(void)" {
		t.Errorf("%d reads gave %q", m.reads, got)
	}
}

func TestAMissingHeaderIsUnknownUntilItIsBack(t *testing.T) {
	m := newMemory()
	const text = "int f(long);"
	before, after := m.add(files{"include/gpu.h": "int f(int);"}), m.add(files{"include/gpu.h": text})
	delete(m.blobs, sha1.Sum([]byte(text)))
	reader := NewReader(m, "gpu", nil)
	var timeline Timeline
	timeline.Add(reader.Read(before, ""))
	timeline.Add(reader.Read(after, ""))
	if form := at(reader.Runs(&timeline)[0], 1); form == nil || form.Standing != decl.Unknown {
		t.Errorf("without its header, f is %v", form)
	}
	m.add(files{"include/gpu.h": text})
	if got := reader.Read(after, "").listed(decl.Function); got != "f: int f(long)" {
		t.Errorf("with its header back, got %q", got)
	}
}

// A reader compiles only the statements that differ from those of earlier releases, or that depend on such.
func TestWhatWasReadBeforeMakesNoDifference(t *testing.T) {
	lines := rapid.SliceOfN(rapid.SampledFrom([]string{
		"#define N 2", "#define N 3", "#define M (N + A)", "enum { A = N, B };", "enum { A = 7 };", "#pragma pack(1)",
		"typedef int id;", "typedef long id;", "typedef struct s t;", "struct s { char c; id i[B]; };",
		"struct s { t *next; };", "struct outer { t inner; s *bare; };", "int f(id, t*);", "int f(void);", "int ) x;",
	}), 0, 8)
	rapid.Check(t, func(t *rapid.T) {
		m := newMemory()
		reader := NewReader(m, "gpu", nil)
		defer reader.Close()
		for range 3 {
			tree := files{"include/gpu.h": strings.Join(lines.Draw(t, "lines"), "\n")}
			got, want := reader.Read(m.add(tree), ""), read(tree)
			if !reflect.DeepEqual(got, want) {
				t.Fatalf("after other releases:\n%v\nby itself:\n%v", got, want)
			}
		}
	})
}
