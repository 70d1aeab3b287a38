package versions

import "rocaudit/ingest/parse/paths"

// Role is the way in which a file can state a version, going by its path. The values are stored.
type Role int

// The roles of a file.
const (
	Other  Role = 0
	Header Role = 1 // in a #define
	Build  Role = 2 // in CMake, or as all that the file holds
)

// RoleOf gives the role of the file at a path. Leading folders, such as a monorepo's, make no difference.
func RoleOf(file string) Role {
	switch {
	case paths.MayDeclareAPI(file):
		return Header
	case paths.MaySetVersion(file):
		return Build
	}
	return Other
}
