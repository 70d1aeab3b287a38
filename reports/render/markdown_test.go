package render

import (
	"html"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	goldmarkhtml "github.com/yuin/goldmark/renderer/html"
)

func asMarkdown(t testing.TB, d *Document) string {
	return written(t, func(w io.Writer) error { return WriteMarkdown(w, d) })
}

func TestMarkdown(t *testing.T) {
	same(t, asMarkdown(t, everyBlock()), strings.ReplaceAll(`
# Week 38

Nothing was lost in this week, and **1 fix** was backported.

## People

| Author | Changes | Latest |
| --- | --: | --- |
| José | 1,204 | Stop the queue from leaking its doorbells |
| 山田 | 7 |  |

### Detail

- **Status:** shipped
- **Copies:**
  - ['abc123'](https://example.com/a%20%281%29)
  - 'def456'

- A title that is too long to fit on one line here
  - its revert

## More

<details>
<summary>1 &lt;hidden&gt;</summary>

'''
git cherry-pick -x abc123
'''

</details>

The end.
`, "'", "`"))
}

func TestMarkdownLeavesOrdinaryTitlesAlone(t *testing.T) {
	for _, title := range []string{
		"[HIP][gfx90a] Fix hip_runtime_api.h (again)", "Call ~Device() if a < b && c > d", "Size is n * 4, not $SIZE!",
		`Use C:\Temp`,
		"#include it", "-Werror is on | off", "6.2.0 is out", "R&D",
	} {
		same(t, asMarkdown(t, &Document{Blocks: []Block{List{{Text: Plain(title)}}}}), "- "+title+"\n")
	}
}

func TestAWordAfterAnAtSignMentionsNobody(t *testing.T) {
	for title, want := range map[string]string{
		"Add the @preheat decorator": "Add the `@preheat` decorator",
		"@ada, @org/team (@b)":       "`@ada`, `@org/team` (`@b`)",
		"Ask ada@example.com @ noon": "Ask ada@example.com @ noon",
	} {
		same(t, asMarkdown(t, &Document{Blocks: []Block{List{{Text: Plain(title)}}}}), "- "+want+"\n")
	}
}

// A real Markdown parser must give back exactly the text that went in, wherever it stands.
func TestAnyTextSurvivesMarkdown(t *testing.T) {
	parser := goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough, extension.TaskList),
		goldmark.WithRendererOptions(goldmarkhtml.WithUnsafe()))
	pieces := strings.Split(
		"a,é,1,x, , ,*,**,_,__,`,```,~,~~,[,],(,),](,!,<,>,<b>,&,&lt;,&#1;,#,-,--,+,=,.,:,|,\\,\",[x],[a]: b,<a@b.c>",
		",")
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		s := ""
		for range 1 + random.IntN(6) {
			s += pieces[random.IntN(len(pieces))]
		}
		if s = strings.TrimSpace(s); s == "" {
			continue
		}
		for _, c := range []struct {
			block Block
			want  string
		}{
			{Paragraph(Plain(s)), "<p>§</p>"},
			{Section(s), "<h2>§</h2>"},
			{List{{Text: Plain(s)}}, "<li>§</li>"},
			{Paragraph(Join(" ", Strong(s), Mono(s), Plain(s))), "<p><strong>§</strong> <code>§</code> §</p>"},
			{Paragraph(Line(Plain(s), Dim(s), Link(Plain(s), "https://example.com"))),
				`<p>§§<a href="https://example.com">§</a></p>`},
			{Table{[]Column{Left("a")}, [][]Text{{Plain(s)}}}, "<td>§</td>"},
			{Code(s), "<pre><code>§\n</code></pre>"},
		} {
			source := asMarkdown(t, &Document{Blocks: []Block{c.block}})
			got := written(t, func(w io.Writer) error { return parser.Convert([]byte(source), w) })
			escaped := strings.ReplaceAll(html.EscapeString(s), "&#34;", "&quot;")
			if !strings.Contains(got, strings.ReplaceAll(c.want, "§", escaped)) {
				t.Fatalf("%q was written as\n%sand read as\n%s", s, source, got)
			}
		}
	}
}
