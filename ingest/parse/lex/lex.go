// Package lex splits C and C++ into tokens. It expands nothing and knows no grammar.
package lex

import "strings"

// Kind is the kind of a token. Punctuation is its own byte, such as '{'.
type Kind int

// The kinds of token that are not one byte of punctuation.
const (
	End Kind = 256 + iota
	Word
	Number
	Literal   // a string or a character
	Colons    // ::
	Directive // a whole line that starts with #
)

// Token is a piece of the code that a Lexer was given.
type Token struct {
	Kind Kind
	Text string
}

// Lexer reads code that went through Strip. A copy of it reads on by itself.
type Lexer struct {
	Code string
	At   int
}

var wordByte = func() (table [256]bool) {
	for c := range table {
		lower := c | 0x20
		table[c] = c == '_' || c >= 0x80 || '0' <= c && c <= '9' || 'a' <= lower && lower <= 'z'
	}
	return table
}()

// Next returns the next token, and End ever after the last.
func (l *Lexer) Next() Token {
	code, start := l.Code, l.At
	for start < len(code) && code[start] <= ' ' {
		start++
	}
	if start == len(code) {
		l.At = start
		return Token{Kind: End}
	}
	kind, end := Kind(code[start]), start+1
	switch c := code[start]; {
	case '0' <= c && c <= '9':
		kind, end = Number, numberEnd(code, end)
	case wordByte[c]:
		for kind = Word; end < len(code) && wordByte[code[end]]; {
			end++
		}
	case c == '"' || c == '\'':
		kind, end = Literal, LiteralEnd(code, start)
	case c == ':' && strings.HasPrefix(code[end:], ":"):
		kind, end = Colons, end+1
	case c == '#' && (start == 0 || code[start-1] == '\n'):
		line, _, _ := strings.Cut(code[start:], "\n")
		kind, end = Directive, start+len(line)
	}
	l.At = end
	return Token{kind, code[start:end]}
}

func numberEnd(code string, end int) int {
	for ; end < len(code); end++ {
		c := code[end]
		isExponentSign := (c == '-' || c == '+') && strings.IndexByte("eEpP", code[end-1]) >= 0
		isSeparator := c == '\'' && end+1 < len(code) && wordByte[code[end+1]]
		if !wordByte[c] && c != '.' && !isExponentSign && !isSeparator {
			break
		}
	}
	return end
}

// LiteralEnd returns where the string or character that starts at an offset ends, at the latest with its line.
func LiteralEnd(code string, start int) int {
	for i := start + 1; i < len(code); i++ {
		switch code[i] {
		case code[start]:
			return i + 1
		case '\n':
			return i
		case '\\':
			i++
		}
	}
	return len(code)
}

// Tokens returns all the tokens of a piece of one line, in which a # starts no directive.
func Tokens(code string) []Token {
	var tokens []Token
	l := Lexer{Code: " " + code}
	for token := l.Next(); token.Kind != End; token = l.Next() {
		tokens = append(tokens, token)
	}
	return tokens
}

// SplitDirective takes "# define A 1" apart into "define" and " A 1".
func SplitDirective(line string) (name, rest string) {
	return CutWord(line[1:])
}

// CutWord splits text after its first word.
func CutWord(text string) (word, rest string) {
	text = strings.TrimLeft(text, " \t")
	end := 0
	for end < len(text) && wordByte[text[end]] {
		end++
	}
	return text[:end], text[end:]
}

// Join writes tokens as a person would, whatever spaces they had between them.
func Join(tokens []Token) string {
	var text strings.Builder
	text.Grow(len(tokens) * 8)
	for i, token := range tokens {
		if i > 0 && spaceBetween(tokens[i-1], token) {
			text.WriteByte(' ')
		}
		text.WriteString(token.Text)
	}
	return text.String()
}

func spaceBetween(left, right Token) bool {
	switch left.Kind {
	case ',', ';', '{':
		return true
	case Word, Number, Literal, '}':
		return right.Kind == Word || right.Kind == Number || right.Kind == Literal || right.Kind == '{'
	case '*', '&', ')', '>', ':':
		return right.Kind == Word
	}
	return false
}

// Closing returns the index of the bracket that closes the one at an index, or that of the last token.
func Closing(tokens []Token, open int) int {
	depth := 0
	for i := open; i < len(tokens); i++ {
		switch tokens[i].Kind {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return len(tokens) - 1
}

// At returns the token at an index, or End outside the list.
func At(tokens []Token, i int) Token {
	if i < 0 || i >= len(tokens) {
		return Token{Kind: End}
	}
	return tokens[i]
}

// IsTypeKeyword reports whether a word is, or is part of, the name of a built-in type.
func IsTypeKeyword(word string) bool {
	switch word {
	case "void", "bool", "_Bool", "char", "short", "int", "long", "signed", "unsigned", "float", "double",
		"_Complex", "_Float16", "__fp16", "__bf16", "__int128", "__int128_t", "__uint128_t", "__signed__":
		return true
	}
	return false
}

// IsTagKeyword reports whether a word is one that a tag can follow.
func IsTagKeyword(word string) bool { return word == "struct" || word == "union" || word == "enum" }

// IsQualifier reports whether a word can stand in a declaration and name neither its type nor what it declares.
func IsQualifier(word string) bool {
	switch word {
	case "const", "volatile", "restrict", "__restrict", "__restrict__", "__const", "extern", "static", "typedef",
		"inline", "__inline", "__inline__", "register", "_Noreturn", "_Atomic", "_Thread_local", "__thread":
		return true
	}
	return false
}

// LooksLikeMacro goes by custom: ALL_CAPITALS, or __wrapped__ in underscores.
func LooksLikeMacro(word string) bool {
	if strings.HasPrefix(word, "__") && strings.HasSuffix(word, "__") {
		return true
	}
	for i := range len(word) {
		if 'a' <= word[i] && word[i] <= 'z' {
			return false
		}
	}
	return true
}

// IsWordByte reports whether a byte can be part of a name or a number.
func IsWordByte(c byte) bool { return wordByte[c] }
