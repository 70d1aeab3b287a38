// Package changelog reads the entries of a Markdown changelog, and follows them from one version of it to the next.
package changelog

import (
	"regexp"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Entry is an item of a changelog's list. Its texts are plain, but for backticks around code.
// Entries are stored, so to change how they are read takes a migration.
type Entry struct {
	Release string // the heading of its part: "Kiln 2.1 for ROCm 6.2"
	Heading string // the heading below that: "Added"
	Text    string
	More    string // the rest of its first paragraph, after a headline
	Items   string // those of the list inside it, one to a line
}

// Parser remembers the parts that it has read, since two versions of a changelog share nearly all.
// It is not safe for concurrent use.
type Parser struct{ parts map[string][]block }

// block is a heading or an entry.
type block struct {
	level int // of a heading; 0 for an entry
	Entry
}

// Parse returns a changelog's entries, from the top. They are not known if it is past the bounds.
func (p *Parser) Parse(file []byte) (entries []Entry, known bool) {
	file, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), file) // decoders replace what they cannot read
	content := strings.ReplaceAll(string(file), "\r\n", "\n")
	if isTooHard(content) {
		return nil, false
	}
	var release, heading string
	size := 0
	for _, part := range splitParts(content) {
		for _, b := range p.blocks(part) {
			switch {
			case b.level == 0:
				b.Release, b.Heading = release, heading
				entries = append(entries, b.Entry)
				size += len(release) + len(heading) + len(b.Text) + len(b.More) + len(b.Items) + entryOverhead
			case namesRelease(b):
				release, heading = b.Text, ""
			default:
				heading = strings.Trim(b.Text, " :")
			}
		}
	}
	if size > mostBytes {
		return nil, false
	}
	return entries, true
}

// splitParts cuts before each second-level heading, unless that is inside a code block.
func splitParts(content string) (parts []string) {
	start, end, inCode := 0, 0, false
	for line := range strings.Lines(content) {
		if strings.HasPrefix(strings.TrimSpace(line), "```") && strings.Count(line, "```") == 1 {
			inCode = !inCode
		}
		if !inCode && strings.HasPrefix(line, "## ") {
			parts, start = append(parts, content[start:end]), end
		}
		end += len(line)
	}
	return append(parts, content[start:])
}

var releaseName = regexp.MustCompile(`(?i)\d\.\d|unreleased`)

// namesRelease allows for "## Added" and "### 2.1", which some changelogs write.
func namesRelease(heading block) bool {
	return releaseName.MatchString(heading.Text) || heading.level <= 2 && kindOf(heading.Text) == ""
}

var markdown = goldmark.DefaultParser()

func (p *Parser) blocks(part string) []block {
	if blocks, known := p.parts[part]; known {
		return blocks
	}
	var blocks []block
	source := []byte(part)
	for node := markdown.Parse(text.NewReader(source)).FirstChild(); node != nil; node = node.NextSibling() {
		switch node := node.(type) {
		case *ast.Heading:
			blocks = append(blocks, block{node.Level, Entry{Text: oneLine(inline(node, source))}})
		case *ast.List:
			for item := node.FirstChild(); item != nil; item = item.NextSibling() {
				if entry := readItem(item, source); !isPlaceholder(entry) {
					blocks = append(blocks, block{Entry: entry})
				}
			}
		}
	}
	if p.parts == nil {
		p.parts = map[string][]block{}
	}
	p.parts[strings.Clone(part)] = blocks
	return blocks
}

func isPlaceholder(entry Entry) bool {
	switch strings.ToLower(strings.Trim(entry.Text, " .")) {
	case "", "n/a", "na", "none", "tbd", "todo":
		return true
	}
	return false
}

// readItem leaves out code blocks, tables and later paragraphs, which are examples.
func readItem(item ast.Node, source []byte) (entry Entry) {
	headline, more, _ := strings.Cut(firstParagraph(item, source), "\n")
	entry.Text, entry.More = oneLine(headline), oneLine(more)
	var items []string
	for child := item.FirstChild(); child != nil; child = child.NextSibling() {
		if child.Kind() != ast.KindList {
			continue
		}
		for inner := child.FirstChild(); inner != nil; inner = inner.NextSibling() {
			if line := oneLine(firstParagraph(inner, source)); line != "" {
				items = append(items, line)
			}
		}
	}
	entry.Items = strings.Join(items, "\n")
	return entry
}

func firstParagraph(item ast.Node, source []byte) string {
	first := item.FirstChild()
	if first == nil || first.Kind() != ast.KindParagraph && first.Kind() != ast.KindTextBlock {
		return ""
	}
	return inline(first, source)
}

// inline returns a node's text. A newline stands for a hard break, or for the end of a headline in bold.
// What looks like HTML is kept as text, since it is mostly vector<int> or <hip/hip_fp8.h>.
func inline(node ast.Node, source []byte) string {
	var b strings.Builder
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		switch child := child.(type) {
		case *ast.Text:
			b.WriteString(textOf(child, source))
		case *ast.CodeSpan:
			b.WriteString("`" + strings.ReplaceAll(inline(child, source), "`", "'") + "`")
		case *ast.AutoLink:
			b.Write(child.Label(source))
		case *ast.RawHTML:
			if raw := string(child.Segments.Value(source)); !strings.HasPrefix(raw, "<!--") {
				b.WriteString(oneLine(raw))
			}
		default:
			b.WriteString(inline(child, source))
		}
	}
	return b.String()
}

func textOf(node *ast.Text, source []byte) string {
	value := node.Segment.Value(source)
	if node.IsRaw() {
		return strings.ReplaceAll(string(value), "\n", " ")
	}
	plain := string(util.ResolveEntityNames(util.UnescapePunctuations(value)))
	switch {
	case node.HardLineBreak(), node.SoftLineBreak() && endsHeadline(node, plain):
		return plain + "\n"
	case node.SoftLineBreak():
		return plain + " "
	}
	return plain
}

func endsHeadline(node *ast.Text, plain string) bool {
	before := node.PreviousSibling()
	return before != nil && before.Kind() == ast.KindEmphasis && before.PreviousSibling() == nil &&
		strings.Trim(plain, " .:") == ""
}

func oneLine(text string) string {
	return strings.ToValidUTF8(strings.Join(strings.Fields(text), " "), "\ufffd")
}
