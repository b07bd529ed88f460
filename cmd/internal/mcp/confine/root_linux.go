package confine

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
)

const (
	// buildSite is where the new root lies until it is entered. Any folder that every system has will do.
	buildSite       = "/dev"
	devices         = "null zero full random urandom"
	usualScratch    = 1 << 30
	mostScratchFile = 200_000
	plainMount      = unix.MS_NOSUID | unix.MS_NODEV
)

// refusedError is a step that fails for every box on this system.
type refusedError struct{ error }

func refused(step string, err error) error {
	if err == nil {
		return nil
	}
	return refusedError{fmt.Errorf("%s: %w", step, err)}
}

// scratch lists the folders that live in memory and end with the box.
func (p *plan) scratch() []string {
	if p.isBare() {
		return nil
	}
	folders := []string{"/tmp", "/dev/shm"}
	if p.Home == "" {
		folders = append(folders, passingHome)
	}
	return slices.DeleteFunc(folders, func(folder string) bool { return withinAny(folder, slices.Concat(p.Read, p.writable())) })
}

// binds returns the attributes of each path that needs a mount of its own.
func (p *plan) binds() map[string]uint64 {
	const (
		write = unix.MOUNT_ATTR_NOSUID | unix.MOUNT_ATTR_NODEV
		read  = write | unix.MOUNT_ATTR_RDONLY
	)
	wanted, binds := map[string]uint64{}, map[string]uint64{}
	for _, path := range p.Read {
		wanted[path] = read
	}
	for _, path := range p.writable() {
		wanted[path] = write
	}
	for path, attributes := range wanted {
		var between []string
		above := filepath.Dir(path)
		for ; above != "/" && wanted[above] == 0; above = filepath.Dir(above) {
			between = append(between, above)
		}
		if wanted[above] != attributes {
			binds[path] = attributes
		}
		// A mount point cannot be renamed. Else the program could move a read-only folder away with its parent, and put its own there.
		if wanted[above] == write && attributes == read {
			for _, folder := range between {
				binds[folder] = write
			}
		}
	}
	for name := range strings.FieldsSeq(devices) {
		binds["/dev/"+name] = read &^ unix.MOUNT_ATTR_NODEV
	}
	return binds
}

// enterRoot replaces the file system with one that holds only what the plan names.
func (p *plan) enterRoot() error {
	if err := unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, ""); err != nil {
		return refused("mount", err)
	}
	binds, trees := p.binds(), map[string]int{}
	for path, attributes := range binds {
		tree, err := copyTree(path, attributes)
		if errors.Is(err, unix.ENOSYS) {
			return refused("mount_setattr", err)
		} else if err != nil {
			return fmt.Errorf("cannot show %s in the sandbox (%w); correct the path or its permissions", path, err)
		}
		defer unix.Close(tree)
		trees[path] = tree
	}
	// From here on no link can lead to the user's files, so the rest is built inside.
	if err := enterEmptyRoot(); err != nil {
		return err
	}
	if err := p.furnish(); err != nil {
		return refused("building its folders", err)
	}
	for _, path := range slices.Sorted(maps.Keys(trees)) {
		if err := attach(trees[path], path); err != nil {
			return fmt.Errorf("cannot show %s in the sandbox: %w", path, err)
		}
	}
	// The working folder is empty unless the box names it. One that cannot be made is replaced by the home.
	if !withinAny(p.dir, slices.Concat(p.Read, p.writable())) {
		_ = os.MkdirAll(p.dir, 0o755)
	}
	return refused("sealing its folders", errors.Join(p.cover(), unix.Mount("", "/", "", unix.MS_REMOUNT|unix.MS_RDONLY|plainMount, "")))
}

// openExactly follows no link. The path had none when it was checked, and must not have gained one.
func openExactly(path string) (int, error) {
	return unix.Openat2(unix.AT_FDCWD, path,
		&unix.OpenHow{Flags: unix.O_PATH | unix.O_NOFOLLOW | unix.O_CLOEXEC, Resolve: unix.RESOLVE_NO_SYMLINKS})
}

func copyTree(path string, attributes uint64) (int, error) {
	source, err := openExactly(path)
	if err != nil {
		return -1, err
	}
	defer unix.Close(source)
	tree, err := unix.OpenTree(source, "", unix.OPEN_TREE_CLONE|unix.OPEN_TREE_CLOEXEC|unix.AT_RECURSIVE|unix.AT_EMPTY_PATH)
	if err != nil {
		return -1, err
	}
	return tree, unix.MountSetattr(tree, "", unix.AT_RECURSIVE|unix.AT_EMPTY_PATH, &unix.MountAttr{Attr_set: attributes})
}

func enterEmptyRoot() error {
	if err := mountNew("tmpfs", buildSite, 0, "mode=755"); err != nil {
		return refused("mount", err)
	}
	// Read-only, because root may write to /proc/sys without any capability. The init is hidden, since it cannot be traced.
	if err := mountNew("proc", buildSite+"/proc", unix.MS_RDONLY|unix.MS_NOEXEC, "hidepid=ptraceable"); err != nil {
		return refused("mounting /proc", err)
	}
	if err := unix.Chdir(buildSite); err != nil {
		return refused("chdir", err)
	}
	if err := unix.PivotRoot(".", "."); err != nil {
		return refused("pivot_root", err)
	}
	return refused("umount", errors.Join(unix.Unmount(".", unix.MNT_DETACH), unix.Chdir("/")))
}

func mountNew(kind, path string, flags uintptr, options string) error {
	return errors.Join(os.MkdirAll(path, 0o755), unix.Mount(kind, path, kind, flags|plainMount, options))
}

func (p *plan) furnish() error {
	problems := []error{unix.Sethostname([]byte(userName)), os.Mkdir("/etc", 0o755)}
	size := int64(usualScratch)
	if p.Memory > 0 {
		size = p.Memory
	}
	for _, folder := range p.scratch() {
		problems = append(problems, mountNew("tmpfs", folder, 0, fmt.Sprintf("mode=700,size=%d,nr_inodes=%d", size, mostScratchFile)))
	}
	for name, text := range map[string]string{
		"passwd":        fmt.Sprintf("%s:x:%d:%d::%s:/bin/sh\n", userName, os.Getuid(), os.Getgid(), p.home()),
		"group":         fmt.Sprintf("%s:x:%d:\n", userName, os.Getgid()),
		"hosts":         "127.0.0.1 localhost " + userName + "\n::1 localhost\n",
		"resolv.conf":   resolvConf,
		"nsswitch.conf": "passwd: files\ngroup: files\nhosts: files dns\n",
	} {
		problems = append(problems, os.WriteFile("/etc/"+name, []byte(text), 0o600))
	}
	own := strings.Fields("/dev/fd /proc/self/fd /dev/stdin /proc/self/fd/0 /dev/stdout /proc/self/fd/1 /dev/stderr /proc/self/fd/2")
	shown := slices.Concat(p.Read, p.writable())
	for link := range slices.Chunk(append(own, p.links...), 2) {
		if withinAny(link[0], shown) {
			continue
		}
		problems = append(problems, os.MkdirAll(filepath.Dir(link[0]), 0o755))
		if err := os.Symlink(link[1], link[0]); !errors.Is(err, fs.ErrExist) {
			problems = append(problems, err)
		}
	}
	return errors.Join(problems...)
}

func attach(tree int, path string) error {
	var source unix.Stat_t
	err := unix.Fstat(tree, &source)
	switch {
	case err != nil || store.Exists(path):
	case source.Mode&unix.S_IFMT == unix.S_IFDIR:
		err = os.MkdirAll(path, 0o755)
	default:
		err = errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), unix.Mknod(path, unix.S_IFREG|0o600, 0))
	}
	if err != nil {
		return err
	}
	return unix.MoveMount(tree, "", unix.AT_FDCWD, path, unix.MOVE_MOUNT_F_EMPTY_PATH)
}

// cover hides the sockets of the plan, and the files of /proc that tell of the user or that only root may read.
func (p *plan) cover() error {
	hidden := p.sockets
	for name := range strings.FieldsSeq(`keys key-users cmdline kcore kmsg kpagecgroup kpagecount kpageflags pagetypeinfo sched_debug
		slabinfo timer_list vmallocinfo`) {
		hidden = append(hidden, "/proc/"+name)
	}
	for _, path := range hidden {
		if err := unix.Mount("/dev/null", path, "", unix.MS_BIND, ""); err != nil && store.Exists(path) {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	return nil
}
