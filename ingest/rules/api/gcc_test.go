package api

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rocaudit/store/model/decl"
)

// generator writes a header of random types, and keeps what a program needs to measure them.
type generator struct {
	*rand.Rand
	header  strings.Builder
	types   []string // that a member can have
	members int
	probes  []string
}

var scalars = []string{
	"char", "short", "int", "long", "float", "double", "long double", "bool", "uint8_t", "uint16_t", "uint32_t",
	"uint64_t", "size_t", "void*", "const char*", "callback_t", "__int128",
}

func pick[T any](g *generator, from ...T) T { return from[g.IntN(len(from))] }

func (g *generator) enum(n int) {
	fmt.Fprintf(&g.header, "#define BASE_%d (%d << %d)\ntypedef enum {\n", n, 1+g.IntN(5), g.IntN(8))
	for i := range 1 + g.IntN(4) {
		name := fmt.Sprintf("E%d_%d", n, i)
		value := pick(g, "", "", " = -3", fmt.Sprintf(" = BASE_%d | 1", n), " = 0x7000", " = sizeof(long) * 3",
			" = 'x'")
		fmt.Fprintf(&g.header, "  %s%s, /* a comment; { */\n", name, value)
		g.probes = append(g.probes, fmt.Sprintf(`printf("%s = %%lld\n", (long long)%[1]s);`, name))
	}
	fmt.Fprintf(&g.header, "} enum%d_t;\n", n)
	g.types = append(g.types, fmt.Sprintf("enum%d_t", n))
}

// member writes one member. Those of a nested record are measured only under a name, as in a.b.
func (g *generator) member(owner, prefix string, depth int) {
	g.members++
	name := fmt.Sprint("m", g.members)
	switch choice := g.IntN(10); {
	case choice < 2:
		base := pick(g, "uint8_t", "uint16_t", "unsigned", "uint64_t")
		fmt.Fprintf(&g.header, "%s %s : %d;\n%s", base, name, 1+g.IntN(8), pick(g, "", "", "", "int : 0;\n"))
		g.probes = append(g.probes, fmt.Sprintf("BITS(%s, %s);", owner, prefix+name))
		return
	case choice < 4 && depth < 2:
		isNamed, inner := g.IntN(2) == 0, prefix
		if isNamed {
			inner += name + "."
		}
		g.body(pick(g, "struct", "union"), owner, inner, depth+1)
		if !isNamed {
			g.header.WriteString(";\n")
			return
		}
		fmt.Fprintf(&g.header, " %s;\n", name)
	default:
		fmt.Fprintf(&g.header, "%s %s%s%s;\n", pick(g, g.types...), name, pick(g, "", "", "", "[3]", "[LENGTH][2]"),
			pick(g, "", "", "", "", "", " __attribute__((aligned(16)))"))
	}
	g.probes = append(g.probes, fmt.Sprintf("MEMBER(%s, %s);", owner, prefix+name))
}

func (g *generator) body(keyword, owner, prefix string, depth int) {
	g.header.WriteString(keyword + " {\n")
	for range 1 + g.IntN(4) {
		g.member(owner, prefix, depth)
	}
	g.header.WriteString("}")
}

func (g *generator) record(n int) {
	name, pack := fmt.Sprintf("record%d_t", n), pick(g, 0, 0, 0, 1, 2, 4)
	if pack > 0 {
		fmt.Fprintf(&g.header, "#pragma pack(push, %d)\n", pack)
	}
	g.header.WriteString("typedef ")
	g.body(pick(g, "struct", "struct", "union"), name, "", 0)
	fmt.Fprintf(&g.header, "%s %s;\n", pick(g, "", "", "", "", " __attribute__((packed))"), name)
	if pack > 0 {
		g.header.WriteString("#pragma pack(pop)\n")
	}
	g.probes = append(g.probes, fmt.Sprintf(`printf("%s %%zu %%zu\n", sizeof(%[1]s), _Alignof(%[1]s));`, name))
	if n < 12 { // deeper nests would grow too large
		g.types = append(g.types, name)
	}
}

const probeProgram = `#include <stdio.h>
#include <string.h>
#include "gpu.h"
#define MEMBER(T, m) printf(#T "." #m " %zu %zu\n", 8 * offsetof(T, m), 8 * sizeof(((T*)0)->m))
#define BITS(T, m) do { static T v; v.m = -1; bits(#T "." #m, (unsigned char*)&v, sizeof v); } while (0)
static void bits(const char* name, unsigned char* bytes, size_t size) {
  size_t first = 0, count = 0;
  for (size_t i = 0; i < 8 * size; i++) if (bytes[i / 8] >> i % 8 & 1 && !count++) first = i;
  printf("%s %zu %zu\n", name, first, count);
}
int main(void) {
`

func measureWithGCC(t *testing.T, header string, probes []string) []string {
	t.Helper()
	folder := t.TempDir()
	program := probeProgram + strings.Join(probes, "\n") + "}"
	for name, text := range map[string]string{"gpu.h": header, "main.c": program} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	command := exec.Command("sh", "-c", "gcc -w main.c && ./a.out")
	command.Dir = folder
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("gcc: %v\n%s", err, output)
	}
	return slices.Sorted(strings.Lines(string(output)))
}

func TestLayoutsAndValuesAreGCCs(t *testing.T) {
	if machine, _ := exec.Command("gcc", "-dumpmachine").Output(); !strings.HasPrefix(string(machine), "x86_64") ||
		!strings.Contains(string(machine), "linux") {
		t.Skip("no gcc for x86-64 Linux")
	}
	g := &generator{Rand: rand.New(rand.NewPCG(13, 1)), types: slices.Clone(scalars)}
	g.header.WriteString("#include <stdbool.h>\n#include <stddef.h>\n#include <stdint.h>\n#define LENGTH (2 + 1)\n" +
		"typedef int (*callback_t)(void*);\n")
	for n := range 300 {
		if n%5 == 0 {
			g.enum(n)
		}
		g.record(n)
	}
	var got []string
	for _, d := range read(files{"include/gpu.h": g.header.String()}).Declarations {
		if layout, isRecord := decl.ParseLayout(d.Binary); isRecord {
			got = append(got, fmt.Sprintln(d.Name, layout.Size, layout.Align))
			for _, member := range layout.Members {
				got = append(got, fmt.Sprintln(d.Name+"."+member.Name, member.Offset, member.Bits))
			}
		} else if d.Kind == decl.Enumerator {
			got = append(got, fmt.Sprintln(d.Name, "=", d.Text))
		}
	}
	slices.Sort(got)
	want := measureWithGCC(t, g.header.String(), g.probes)
	for i := range min(len(got), len(want)) {
		if got[i] != want[i] {
			t.Fatalf("got %q, but gcc has %q", got[i], want[i])
		}
	}
	if len(got) != len(want) {
		t.Fatalf("%d sizes, offsets and values, but gcc has %d", len(got), len(want))
	}
}
