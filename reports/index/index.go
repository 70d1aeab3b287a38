// Package index is now a part of page.
package index

import "rocaudit/reports/page"

// ForDocument is page.IndexOf.
var ForDocument = page.IndexOf
