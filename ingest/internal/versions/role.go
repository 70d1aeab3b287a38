package versions

import "rocaudit/ingest/internal/pathclass"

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
	case pathclass.MayDeclareAPI(file):
		return Header
	case pathclass.MaySetVersion(file):
		return Build
	}
	return Other
}
