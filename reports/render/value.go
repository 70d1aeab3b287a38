package render

import (
	"database/sql/driver"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// valueText spells a value as SQL would.
func valueText(value driver.Value) string {
	switch value := value.(type) {
	case string:
		return value
	case int64:
		return strconv.FormatInt(value, 10)
	case float64:
		return realText(value)
	case []byte:
		return fmt.Sprintf("x'%x'", value)
	}
	return ""
}

func realText(value float64) string {
	if math.IsInf(value, 0) {
		return fmt.Sprintf("%.0fe999", math.Copysign(9, value))
	}
	text := strconv.FormatFloat(value, 'g', 15, 64)
	if !strings.ContainsAny(text, ".e") {
		text += ".0"
	}
	return text
}

func csvField(value driver.Value) string {
	text, isText := value.(string)
	if !isText {
		return valueText(value)
	}
	if text = csvText(text); text == "" || strings.ContainsAny(text, ",\"\n") {
		return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
	}
	return text
}

func jsonValue(value driver.Value) string {
	switch value := value.(type) {
	case nil:
		return "null"
	case int64:
		return valueText(value)
	case float64:
		if math.IsInf(value, 0) {
			return valueText(value)
		}
		return strconv.FormatFloat(value, 'g', -1, 64)
	}
	encoded, _ := encodeJSON(valueText(value), "") // a string always encodes
	return string(encoded)
}
