package notes

import (
	"os"
	"reflect"
	"strings"
	"testing"
)

func TestEveryJSONKeyIsInTheManual(t *testing.T) {
	manual, err := os.ReadFile("../../docs/commands/notes.md")
	if err != nil {
		t.Fatal(err)
	}
	seen := map[reflect.Type]bool{}
	var check func(reflect.Type)
	check = func(kind reflect.Type) {
		for kind.Kind() == reflect.Pointer || kind.Kind() == reflect.Slice {
			kind = kind.Elem()
		}
		if kind.Kind() != reflect.Struct || seen[kind] {
			return
		}
		seen[kind] = true
		for field := range kind.Fields() {
			key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if key == "-" || !field.IsExported() {
				continue
			}
			if key != "" && !strings.Contains(string(manual), "`"+key+"`") {
				t.Errorf("the manual does not mention %q of %s", key, kind.Name())
			}
			if key != "differences" && key != "moved_pins" { // other pages have those
				check(field.Type)
			}
		}
	}
	check(reflect.TypeFor[Notes]())
}
