package facts

import "fmt"

// integer is an int64 that scans itself. database/sql would go by reflection, which is a sixth of the time that a
// row of numbers takes.
type integer int64

// Scan implements sql.Scanner.
func (i *integer) Scan(value any) error {
	n, ok := value.(int64)
	if !ok {
		return fmt.Errorf("%v is no integer", value)
	}
	*i = integer(n)
	return nil
}
