package main_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestAServerThatIsNewerThanTheHistoryIsNotTurnedOff(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	layNotesAndSkills(t, home)
	transcript := writeText(t, filepath.Join(home, ".claude/projects/p/a.jsonl"), `{"type":"assistant","message":{"content":[]}}`+"\n")
	for age, isAutomatic := range map[time.Duration]bool{0: true, time.Hour: false} {
		if err := os.Chtimes(transcript, time.Time{}, time.Now().Add(-age)); err != nil {
			t.Fatal(err)
		}
		action := runAt(t, home, t.TempDir(), "scan", "--json").Get(`actions.#(id=="off:claude-code:spare")`)
		if !action.Exists() || action.Get("automatic").Bool() != isAutomatic {
			t.Errorf("with a history that ended %v ago: %s", age, action.Raw)
		}
	}
	config, long := filepath.Join(home, ".claude", "settings.json"), time.Now().Add(-48*time.Hour).Truncate(time.Second)
	if err := os.Chtimes(writeText(t, config, "{}"), time.Time{}, long); err != nil {
		t.Fatal(err)
	}
	runAt(t, home, t.TempDir(), "fix", "--apply", "--yes", "--action", "off:claude-code:spare")
	runAt(t, home, t.TempDir(), "fix", "--undo")
	if info, err := os.Stat(config); err != nil || !info.ModTime().Equal(long) {
		t.Errorf("an undo has left the config looking new: %v, %v", info, err)
	}
}
