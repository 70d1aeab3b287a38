package cmake

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// condition evaluates the arguments of an if().
type condition struct {
	*run
	args []Argument
}

// maxConditionLength bounds the recursion over a condition. Real ones have a few dozen words at most.
const maxConditionLength = 500

func (r *run) holds(args []Argument) bool {
	c := condition{run: r}
	for _, arg := range args {
		for _, text := range r.expandAll([]Argument{arg}) {
			c.args = append(c.args, Argument{text, arg.Quoted})
		}
	}
	return len(c.args) <= maxConditionLength && c.or()
}

func (c *condition) accept(keyword string) bool {
	if len(c.args) == 0 || c.args[0] != (Argument{Text: keyword}) {
		return false
	}
	c.args = c.args[1:]
	return true
}

func (c *condition) take() (arg Argument) {
	if len(c.args) > 0 {
		arg, c.args = c.args[0], c.args[1:]
	}
	return arg
}

func (c *condition) or() bool {
	result := c.and()
	for c.accept("OR") {
		result = c.and() || result
	}
	return result
}

func (c *condition) and() bool {
	result := c.unary()
	for c.accept("AND") {
		result = c.unary() && result
	}
	return result
}

func (c *condition) unary() bool {
	switch {
	case c.accept("NOT"):
		return !c.unary()
	case c.accept("("):
		defer c.accept(")")
		return c.or()
	case c.accept("DEFINED"):
		return c.scope.lookUp(c.take().Text).defined
	case c.accept("EXISTS"), c.accept("IS_DIRECTORY"):
		return c.exists(c.take().Text)
	case c.accept("TARGET"):
		return c.libraries[c.take().Text] != nil
	case c.accept("COMMAND"):
		return c.functions[strings.ToLower(c.take().Text)] != nil
	}
	left := c.take()
	if len(c.args) > 0 && isOperator(c.args[0].Text) {
		return c.binary(c.operand(left), c.take().Text, c.take())
	}
	return IsTrue(left.Text) && (isConstant(left.Text) || !left.Quoted && IsTrue(c.read(left.Text)))
}

func isOperator(word string) bool {
	return word == "MATCHES" || word == "IN_LIST" ||
		strings.HasSuffix(word, "EQUAL") || strings.HasSuffix(word, "LESS") || strings.HasSuffix(word, "GREATER")
}

// operand takes a bare word for a variable, if there is one of that name.
func (c *condition) operand(arg Argument) string {
	if c.scope.lookUp(arg.Text).defined && !arg.Quoted {
		return c.read(arg.Text)
	}
	return arg.Text
}

func (c *condition) binary(left, operator string, right Argument) bool {
	var order int
	switch {
	case operator == "MATCHES":
		return c.match(right.Text, left) != nil
	case operator == "IN_LIST":
		return slices.Contains(c.list(right.Text), left)
	case strings.HasPrefix(operator, "STR"):
		order = strings.Compare(left, c.operand(right))
	case strings.HasPrefix(operator, "VERSION_"):
		order = CompareVersions(left, c.operand(right))
	default:
		a, leftErr := strconv.ParseFloat(left, 64)
		b, rightErr := strconv.ParseFloat(c.operand(right), 64)
		if order = cmp.Compare(a, b); leftErr != nil || rightErr != nil {
			return false
		}
	}
	return order == 0 && strings.Contains(operator, "EQUAL") ||
		order < 0 && strings.Contains(operator, "LESS") || order > 0 && strings.Contains(operator, "GREATER")
}

// CompareVersions orders dotted numbers. A missing part is 0.
func CompareVersions(a, b string) int {
	as, bs := strings.Split(a, "."), strings.Split(b, ".")
	for i := range max(len(as), len(bs)) {
		x, _ := strconv.Atoi(at(as, i))
		y, _ := strconv.Atoi(at(bs, i))
		if x != y {
			return cmp.Compare(x, y)
		}
	}
	return 0
}

// IsTrue reports whether CMake takes a variable with this value to be on.
func IsTrue(text string) bool {
	switch strings.ToUpper(text) {
	case "", "0", "OFF", "NO", "FALSE", "N", "IGNORE", "NOTFOUND":
		return false
	}
	return !strings.HasSuffix(text, "-NOTFOUND")
}

func isConstant(text string) bool {
	_, err := strconv.Atoi(text)
	return err == nil || slices.Contains([]string{"ON", "YES", "TRUE", "Y"}, strings.ToUpper(text))
}
