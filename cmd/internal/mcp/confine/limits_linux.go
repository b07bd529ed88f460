package confine

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// A user has no cgroups to rely on, so the init measures, and ends a box that is over a limit.
const (
	measureEvery = 50 * time.Millisecond
	mostThreads  = 2048
	// costOfFile is what a file takes even when it is empty.
	costOfFile = 1024
)

func (p *plan) hasLimits() bool { return p.Memory > 0 || p.Time > 0 || p.Disk > 0 }

func (s *supervisor) setLimits() {
	_ = unix.Setrlimit(unix.RLIMIT_CORE, &unix.Rlimit{})
	if s.hasLimits() {
		// These two hold between measurements: the kernel stops a flood of processes, and picks the box first when memory runs out.
		s.limitThreads(2 * mostThreads)
		_ = os.WriteFile("/proc/self/oom_score_adj", []byte("1000"), 0o600)
	}
	s.began, s.freeAtStart = time.Now(), s.freeDisk()
}

// limitThreads needs a user namespace. Without one, the kernel would count the user's other programs too.
func (s *supervisor) limitThreads(count uint64) {
	if !s.isBare() {
		_ = unix.Setrlimit(unix.RLIMIT_NPROC, &unix.Rlimit{Cur: count, Max: 4 * mostThreads})
	}
}

func (s *supervisor) watchLimits() {
	if !s.hasLimits() {
		return
	}
	// The server's own limit stays lower, so that a flood leaves room for the init's threads.
	s.limitThreads(4 * mostThreads)
	if s.Time > 0 {
		time.AfterFunc(s.Time, func() { s.hit("time") })
	}
	go func() {
		for range time.Tick(measureEvery) {
			all, threads := processes(), 0
			for _, p := range all {
				threads += p.threads
			}
			if threads > mostThreads {
				s.hit("processes")
			}
			if s.isOverMemory(all) {
				s.hit("memory")
			}
		}
	}()
	if s.Disk > 0 {
		go func() {
			for !s.isOverDisk() {
				time.Sleep(2 * measureEvery)
			}
			s.hit("disk")
		}()
	}
}

func (s *supervisor) hit(limit string) {
	s.ending.Lock()
	s.signal(unix.SIGSTOP)
	s.tell(sdk.ActHitLimit, limit)
	s.tellDetached()
	// The server may have filled the pipe.
	_ = unix.SetNonblock(unix.Stderr, true)
	_, _ = fmt.Fprintf(os.Stderr, "\nthe sandbox ended it at its limit on %s\n", limit)
	s.exit(statusOfSignal + int(unix.SIGKILL))
}

// checkLimitsAtEnd catches a program that passed a limit and ended between two measurements.
func (s *supervisor) checkLimitsAtEnd() {
	if s.watched && s.isOverMemory(nil) {
		s.tell(sdk.ActHitLimit, "memory")
	}
	if s.watched && s.Disk > 0 && s.isOverDisk() {
		s.tell(sdk.ActHitLimit, "disk")
	}
}

func (s *supervisor) isOverMemory(all []process) bool {
	if s.Memory <= 0 {
		return false
	}
	var inFiles int64
	for _, folder := range s.scratch() {
		var space unix.Statfs_t
		if unix.Statfs(folder, &space) == nil {
			inFiles += bytesIn(space.Blocks-space.Bfree, space.Bsize) + int64(space.Files-space.Ffree)*costOfFile
		}
	}
	// The quick sum counts a page once for each process that shares it. The slow one does not.
	return inFiles+sumOf(all, "status", "RssAnon", "RssShmem", "VmSwap", "VmPTE") >= s.Memory &&
		inFiles+sumOf(all, "smaps_rollup", "Pss_Anon", "Pss_Shmem", "SwapPss")+sumOf(all, "status", "VmPTE") >= s.Memory
}

func bytesIn[Size int32 | uint32 | int64](blocks uint64, size Size) int64 {
	return int64(blocks) * int64(size)
}

func sumOf(all []process, file string, names ...string) (sum int64) {
	for _, p := range all {
		table, err := os.ReadFile(p.folder + "/" + file)
		if errors.Is(err, fs.ErrPermission) && file != "status" {
			sum += sumOf([]process{p}, "status", "RssAnon", "RssShmem", "VmSwap")
		}
		for line := range strings.Lines(string(table)) {
			if name, value, _ := strings.Cut(line, ":"); slices.Contains(names, name) {
				kilobytes, _ := strconv.ParseInt(strings.Trim(value, " \tkB\n"), 10, 64)
				sum += kilobytes << 10
			}
		}
	}
	return sum
}

// freeDisk may count a disk twice, which only makes [supervisor.isOverDisk] look sooner.
func (s *supervisor) freeDisk() (free int64) {
	for _, path := range s.writable() {
		var space unix.Statfs_t
		if unix.Statfs(path, &space) == nil {
			free += bytesIn(space.Bfree, space.Bsize) + int64(uint32(space.Ffree))*costOfFile
		}
	}
	return free
}

// isOverDisk walks the folders only once their disks have lost that much, since other programs write there too.
func (s *supervisor) isOverDisk() bool {
	if s.freeAtStart-s.freeDisk() < s.Disk {
		return false
	}
	var added int64
	counted := map[[2]uint64]bool{}
	count := func(info *unix.Stat_t) {
		// A file's time comes from a coarser clock.
		id, isNew := [2]uint64{info.Dev, info.Ino}, time.Unix(info.Ctim.Unix()).After(s.began.Add(-measureEvery))
		if isNew && !counted[id] {
			added, counted[id] = added+info.Blocks*512+costOfFile, true
		}
	}
	var info unix.Stat_t
	for _, decoy := range s.Decoys {
		if unix.Lstat(decoy, &info) == nil {
			count(&info)
		}
	}
	for _, folder := range s.writable() {
		_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, unread error) error {
			err := unix.Lstat(path, &info)
			if err == nil {
				count(&info)
			}
			// Our own listing of a decoy folder would be blamed on the program.
			// If the program has not changed the folder, it holds only decoys.
			if entry != nil && entry.IsDir() && slices.Contains(s.Decoys, path) && time.Unix(info.Ctim.Unix()).Before(s.began) {
				return fs.SkipDir
			}
			hidden := errors.Is(unread, fs.ErrPermission) && counted[[2]uint64{info.Dev, info.Ino}]
			if hidden || errors.Is(err, fs.ErrPermission) || errors.Is(err, unix.ENAMETOOLONG) {
				added = s.Disk // anything may lie below
			}
			return nil
		})
	}
	for _, p := range processes() {
		open, _ := filepath.Glob(p.folder + "/fd/*")
		for _, path := range open {
			if unix.Stat(path, &info) == nil && info.Nlink == 0 {
				count(&info)
			}
		}
	}
	return added >= s.Disk
}
