package cxx

import (
	"slices"
	"strconv"
	"strings"

	"rocaudit/ingest/parse/lex"
)

// Shape is an entry's text in the parts that are compared. The parameters of templates go by their places.
type Shape struct {
	Template []Parameter // nil if it is none
	// Type is what a function returns, an alias stands for or a variable is. For a record it is its keyword, the
	// arguments of a specialization, and its bases.
	Type       string
	Specifiers []string    // of a function: static, const and the like
	Parameters []Parameter // of a function
	Members    []Parameter // of a record; nil if it is only declared
}

// Parameter is one of a function or a template, or a data member.
type Parameter struct {
	Name, Type, Default string
}

// IsPack reports whether the parameter takes any number of arguments.
func (p Parameter) IsPack() bool { return strings.HasSuffix(p.Type, "...") }

var specifiers = strings.Fields("static virtual explicit constexpr consteval const volatile noexcept & = 0")

// ParseFunction reads the Text of a function's entry.
func ParseFunction(text, outer string) Shape {
	s, tokens := parseTemplate(text, outer)
	tokens = joinOperator(tokens)
	open := 0
	for ; open < len(tokens) && (tokens[open].Kind != '(' || lex.At(tokens, open-1).Text == "decltype"); open++ {
		switch tokens[open].Kind {
		case '<':
			open = closingAngle(tokens, open)
		case '(':
			open = lex.Closing(tokens, open)
		}
	}
	if open == 0 || open >= len(tokens)-1 {
		return Shape{Type: text}
	}
	end := lex.Closing(tokens, open)
	if list := tokens[open+1 : end]; len(list) > 1 || len(list) == 1 && list[0].Text != "void" {
		for _, item := range splitList(list) {
			s.Parameters = append(s.Parameters, parameterOf(item))
		}
	}
	result, rest := tokens[:open-1], tokens[end+1:]
	for len(result) > 0 && result[0].Text != "const" && slices.Contains(specifiers, result[0].Text) {
		s.Specifiers, result = append(s.Specifiers, result[0].Text), result[1:]
	}
	for len(rest) > 0 && slices.Contains(specifiers, rest[0].Text) {
		s.Specifiers, rest = append(s.Specifiers, rest[0].Text), rest[1:]
	}
	if len(result) == 1 && result[0].Text == "auto" && lex.At(rest, 0).Kind == '-' {
		result, rest = nil, rest[min(len("->"), len(rest)):]
	}
	s.Type = lex.Join(slices.Concat(result, rest))
	return s
}

// ParseType reads the Text of the entry of a type or a variable, whose own name it leaves out.
func ParseType(name, text, outer string) Shape {
	s, tokens := parseTemplate(text, outer)
	if open := index(tokens, "{"); open >= 0 && !has(tokens[:open], "=") {
		s.Members = []Parameter{}
		for rest := tokens[open+1:]; has(rest, ";"); rest = rest[index(rest, ";")+1:] {
			member := rest[:index(rest, ";")]
			if at := declaredName(member); at >= 0 {
				s.Members = append(s.Members,
					Parameter{Name: member[at].Text, Type: lex.Join(slices.Concat(member[:at], member[at+1:]))})
			}
		}
		tokens = tokens[:open]
	}
	s.Type = lex.Join(slices.DeleteFunc(tokens, func(t lex.Token) bool {
		return slices.Contains([]string{name, "typedef", "using", "=", "struct", "class", "public", "typename"}, t.Text)
	}))
	return s
}

// parseTemplate numbers the parameters of the templates, so that their names make no difference.
func parseTemplate(text, outer string) (s Shape, rest []lex.Token) {
	tokens := lex.Tokens(text)
	template, _ := cutTemplate(tokens)
	places := map[string]string{}
	for level, names := range strings.Split(outer+strings.Join(parameterNames(template), " "), ";") {
		for place, name := range strings.Split(names, " ") {
			places[name] = "$" + strconv.Itoa(level) + "." + strconv.Itoa(place)
		}
	}
	for i, token := range tokens {
		if place, isParameter := places[token.Text]; isParameter && lex.At(tokens, i-1).Kind != lex.Colons {
			tokens[i].Text = place
		}
	}
	template, rest = cutTemplate(tokens)
	if template != nil {
		s.Template = []Parameter{}
	}
	for _, item := range splitList(template) {
		if len(item) == 0 {
			continue
		}
		if item[0].Text == "class" {
			item[0].Text = "typename"
		}
		if name := len(cutInitializer(item)) - 1; name > 0 && item[name].Text[0] == '$' {
			item = slices.Concat(item[:name], item[name+1:])
		}
		s.Template = append(s.Template, parameterOf(item))
	}
	return s, rest
}

// parameterOf writes "T const&" as "const T&", and leaves out the const of a copy, which callers never see.
func parameterOf(item []lex.Token) (p Parameter) {
	typed := slices.Clone(cutInitializer(item))
	p.Default = lex.Join(item[min(len(typed)+1, len(item)):])
	if lex.At(typed, len(typed)-1).Text == "const" {
		typed = typed[:len(typed)-1]
	}
	isIndirect := func(t lex.Token) bool { return t.Text == "*" || t.Text == "&" || t.Text == "[" }
	switch star := slices.IndexFunc(typed, isIndirect); {
	case star < 0 && lex.At(typed, 0).Text == "const":
		typed = typed[1:]
	case star > 0 && typed[star-1].Text == "const":
		typed = slices.Concat(typed[star-1:star], typed[:star-1], typed[star:])
	}
	p.Type = lex.Join(typed)
	return p
}

// parameterNames has an empty name for a template's parameter that has none.
func parameterNames(template []lex.Token) (names []string) {
	for _, item := range splitList(template) {
		item = cutInitializer(item)
		name, last := "", lex.At(item, len(item)-1)
		if len(item) > 1 && last.Kind == lex.Word && item[len(item)-2].Kind != lex.Colons &&
			!lex.IsTypeKeyword(last.Text) {
			name = last.Text
		}
		names = append(names, name)
	}
	return names
}
