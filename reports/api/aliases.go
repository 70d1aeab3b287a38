package api

import "rocaudit/store/model/decl"

// The audit still has these names.
const (
	Function = decl.Function
	Soname   = decl.Soname
)
