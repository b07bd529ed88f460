//go:build unix

package journal

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
)

// victim is a process that kills its own group at a point.
type victim struct {
	Files                             []File // none for an undo
	Point                             int
	IsWatched, LacksExchange, Clashes bool
}

func TestMain(m *testing.M) {
	Init()
	var v victim
	if jsonio.Decode([]byte(os.Getenv("VICTIM")), &v) != nil {
		os.Exit(m.Run())
	}
	if !v.IsWatched {
		program = ""
	}
	if v.LacksExchange {
		exchange = func(_, _ string) error { return errors.ErrUnsupported }
	}
	reached = func(point string) {
		if v.Clashes && point == "ready" {
			_ = os.WriteFile(v.Files[2].Path, []byte("client"), 0o600)
		}
		if v.Point--; v.Point < 0 {
			_ = syscall.Kill(0, syscall.SIGKILL)
			time.Sleep(time.Minute)
		}
	}
	if len(v.Files) == 0 {
		_, _ = Undo(context.Background())
	} else {
		v.Files[1].Before = nil
		_ = Apply(context.Background(), v.Files)
	}
}

func (v victim) isKilled() bool {
	process := exec.Command(program)
	process.Env, process.SysProcAttr = append(os.Environ(), "VICTIM="+string(jsonio.Encode(v))), &syscall.SysProcAttr{Setpgid: true}
	return process.Run() != nil
}

func TestAKillAtAnyPointLeavesAllOrNothing(t *testing.T) {
	for name, v := range map[string]victim{
		"apply, watched": {IsWatched: true}, "apply": {}, "apply, without exchange": {LacksExchange: true},
		"apply, turning back": {Clashes: true}, "apply, turning back without exchange": {Clashes: true, LacksExchange: true},
		"undo, watched": {IsWatched: true}, "undo": {LacksExchange: true},
	} {
		t.Run(name, func(t *testing.T) {
			for killOnce(t, v, strings.HasPrefix(name, "undo")) {
				v.Point++
			}
			if v.Point < 15 {
				t.Errorf("it was killed at only %d points", v.Point)
			}
		})
	}
}

func killOnce(t *testing.T, v victim, undoes bool) (wasKilled bool) {
	folder, journal := newUser(t)
	files := threeEdits(t, folder)
	before := tree(folder)
	must(t, Apply(t.Context(), files))
	after := tree(folder)
	if !undoes {
		must(t, undo(t))
		v.Files = files
	}
	if !v.isKilled() {
		return false
	}
	if stored := fmt.Sprint(tree(journal)); strings.Contains(stored, token) {
		t.Fatal(stored)
	}
	notice := ""
	if v.IsWatched {
		for limit := time.Now().Add(time.Minute); store.IsTaken(filepath.Join(journal, pendingName)) && time.Now().Before(limit); {
			time.Sleep(2 * time.Millisecond)
		}
	} else {
		var err error
		notice, err = Recover(t.Context())
		must(t, err)
	}
	isApplied := maps.Equal(tree(folder), after)
	if !v.IsWatched && strings.HasSuffix(notice, "finished") != (isApplied != undoes) {
		t.Errorf("at point %d, the notice is %q", v.Point, notice)
	}
	if isApplied {
		must(t, undo(t))
	}
	if v.Clashes && v.Point >= len(files)+1 {
		before["c.toml"] = "client"
	}
	wantTree(t, folder, before)
	wantError(t, undo(t), "nothing to undo")
	if left := tree(journal); len(left) != 3 {
		t.Fatalf("at point %d, the journal's folder holds %q", v.Point, left)
	}
	return true
}
