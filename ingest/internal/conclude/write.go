package conclude

// rows passes each row of a table to add. It may be called more than once, and gives the same rows each time.
type rows func(add func(values ...any))

// write makes a table hold these rows. The first of the columns must lead the table's primary key.
func (c *drawing) write(table, columns string, fill rows) error {
	return c.tx.Replace(table, columns, fill)
}

// writeComponents replaces the rows of the components in redo. The table must have a column named component.
func (c *drawing) writeComponents(table, columns string, fill rows) error {
	return c.tx.Replace(table, columns, fill)
}
