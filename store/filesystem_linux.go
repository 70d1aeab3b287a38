package store

import (
	"errors"
	"io/fs"
	"slices"

	"golang.org/x/sys/unix"
)

// The file systems that several machines mount at once. Lustre, GPFS and BeeGFS are those of clusters.
const lustreMagic, gpfsMagic, beegfsMagic = 0x0bd00bd0, 0x47504653, 0x19830326

var networkFileSystems = []uint32{
	unix.NFS_SUPER_MAGIC, unix.SMB_SUPER_MAGIC, unix.SMB2_SUPER_MAGIC, unix.CIFS_SUPER_MAGIC, unix.AFS_SUPER_MAGIC,
	unix.AFS_FS_MAGIC, unix.CEPH_SUPER_MAGIC, lustreMagic, gpfsMagic, beegfsMagic,
}

// isOnNetwork reports whether other machines may open the file. SQLite would not notice, and their logs would clash.
func isOnNetwork(path string) bool {
	var system unix.Statfs_t
	return unix.Statfs(path, &system) == nil && slices.Contains(networkFileSystems, uint32(system.Type))
}

// isReadOnly reports whether a file is there and this user may not write to it. It does not open the file, since
// closing it again would release SQLite's locks on it.
func isReadOnly(path string) bool {
	err := unix.Access(path, unix.W_OK)
	return exists(path) && (errors.Is(err, fs.ErrPermission) || errors.Is(err, unix.EROFS))
}
