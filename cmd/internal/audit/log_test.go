package audit

import (
	"bufio"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// TestMain doubles as a gateway that records calls until it is killed, and prints each that was recorded.
func TestMain(m *testing.M) {
	path := os.Getenv("AUDIT_TEST_WRITER")
	if path == "" {
		m.Run()
		return
	}
	log, err := Open(path)
	for i := 0; err == nil; i++ {
		name := fmt.Sprintf("%d-%d", os.Getpid(), i)
		if err = log.Record(call("files", name, 1)); err == nil {
			fmt.Println(name)
		}
	}
	panic(err)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got the error %v, want one with %q", err, text)
	}
}

// newUser gives the test a config folder of its own, and returns a path for a database.
func newUser(t testing.TB) string {
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "AppData"} {
		t.Setenv(name, t.TempDir())
	}
	return filepath.Join(t.TempDir(), "new folder", "a #1 %41&.db")
}

func open(t testing.TB, path string) *Log {
	t.Helper()
	log, err := Open(path)
	must(t, err)
	t.Cleanup(func() { must(t, log.Close()) })
	return log
}

func call(server, tool string, tokens int) Event {
	about := map[string]any{"duration_ms": 1.5, "success": true}
	return Event{Type: ToolCall, Session: "session", Server: server, Tool: tool, Tokens: tokens, Details: about}
}

func execute(t *testing.T, path, script string) {
	t.Helper()
	must(t, create(path))
	db, err := connect(path, "mode=rw")
	must(t, err)
	defer db.Close()
	_, err = db.Exec(script)
	must(t, err)
}

func list(t *testing.T, path string, filter Filter) (rows []Row) {
	t.Helper()
	must(t, List(t.Context(), path, filter, func(row Row) error { rows = append(rows, row); return nil }))
	return rows
}

func wantWhole(t *testing.T, path string) Verdict {
	t.Helper()
	verdict, err := Verify(t.Context(), path)
	if err != nil || verdict.Fault != "" {
		t.Fatal(verdict.Fault, err)
	}
	return verdict
}

func TestProcessesShareANewDatabaseAndAreKilled(t *testing.T) {
	path := newUser(t)
	answered := make([][]string, 4)
	var busy, ended sync.WaitGroup
	var writers []*exec.Cmd
	for i := range answered {
		writer := exec.CommandContext(t.Context(), os.Args[0])
		writer.Env, writer.Stderr = append(os.Environ(), "AUDIT_TEST_WRITER="+path), os.Stderr
		stdout, err := writer.StdoutPipe()
		must(t, err)
		must(t, writer.Start())
		writers = append(writers, writer)
		busy.Add(1)
		ended.Go(func() {
			isBusy := sync.OnceFunc(busy.Done)
			defer isBusy()
			for lines := bufio.NewScanner(stdout); lines.Scan(); {
				if answered[i] = append(answered[i], lines.Text()); len(answered[i]) == 100 {
					isBusy()
				}
			}
			_ = writer.Wait()
		})
	}
	busy.Wait()
	wantWhole(t, path)
	for _, writer := range writers {
		must(t, writer.Process.Kill())
	}
	ended.Wait()
	wantWhole(t, path)
	stored := map[string]bool{}
	for _, row := range list(t, path, Filter{}) {
		stored[row.Tool] = true
	}
	for _, names := range answered {
		if len(names) < 100 || slices.ContainsFunc(names, func(name string) bool { return !stored[name] }) {
			t.Errorf("a writer stopped early, or one of its %d calls was lost", len(names))
		}
	}
}

func TestConcurrentCallersAndSpent(t *testing.T) {
	path := newUser(t)
	logs := []*Log{open(t, path), open(t, path)}
	var callers sync.WaitGroup
	for i := range 64 {
		callers.Go(func() {
			for range 20 {
				_, err := logs[i%2].Spent("", "")
				if failed := logs[i%2].Record(call([]string{"a", "b", "b", ""}[i%4], "read", 3)); failed != nil || err != nil {
					t.Error(failed, err)
				}
			}
		})
	}
	callers.Wait()
	if rows := wantWhole(t, path).Rows; rows != 1280 {
		t.Errorf("%d rows", rows)
	}
	for server, want := range map[string]int{"": 3840, "a": 960, "b": 1920, "c": 0} {
		if got, err := logs[0].Spent("", server); got != want {
			t.Errorf("%q spent %d, want %d: %v", server, got, want, err)
		}
	}
}

func TestSpentGoesByTheLocalDay(t *testing.T) {
	log := open(t, newUser(t))
	now := time.Date(2030, 5, 1, 23, 0, 0, 0, time.FixedZone("", 9*3600))
	log.now = func() time.Time { return now }
	for _, step := range []struct{ hours, want int }{{0, 5}, {2, 5}, {12, 10}, {100, 5}} {
		now = now.Add(time.Duration(step.hours) * time.Hour)
		must(t, log.Record(call("a", "read", 5)))
		if got, err := log.Spent("", "a"); got != step.want {
			t.Errorf("at %v: spent %d, want %d: %v", now, got, step.want, err)
		}
	}
}

func TestOddEventsAreKept(t *testing.T) {
	path := newUser(t)
	about := map[string]any{"a": math.NaN(), "b": 1}
	odd := Event{Type: ToolCall, Session: "007", Server: "a\x00b\xff", Tool: strings.Repeat("€", 1e5), Tokens: -4, Details: about}
	must(t, open(t, path).Record(Event{}, odd))
	wantWhole(t, path)
	row := list(t, path, Filter{})[1]
	if row.Details != `{"a":"NaN","b":1}` || row.Server != "a\x00b\uFFFD" || len(row.Tool) > 2*longestName || row.Tokens != 0 {
		t.Errorf("%.100v", row)
	}
}

func TestFilesArePrivateAndTidy(t *testing.T) {
	path := newUser(t)
	log := open(t, path)
	must(t, log.Record(call("a", "read", 1)))
	key, _ := KeyPath()
	for _, file := range []string{key, path, path + "-wal", path + "-shm"} {
		info, err := os.Stat(file)
		if must(t, err); runtime.GOOS != "windows" && info.Mode() != 0o600 {
			t.Errorf("%s has the mode %v", file, info.Mode())
		}
	}
	must(t, log.Close())
	wantError(t, log.Record(Event{}), "closed")
	wantWhole(t, path)
	if files, _ := os.ReadDir(filepath.Dir(path)); len(files) != 1 {
		t.Errorf("left behind: %v", files)
	}
}

func TestAFailedCommitLeavesTheChainWhole(t *testing.T) {
	path := newUser(t)
	log := open(t, path)
	execute(t, path, "CREATE TRIGGER full BEFORE INSERT ON audit_log WHEN new.tool_name = 'b' BEGIN SELECT RAISE(ABORT, 'no room'); END")
	wantError(t, log.Record(call("s", "a", 1), call("s", "b", 1)), "no room")
	must(t, log.Record(call("s", "c", 1)))
	if rows := wantWhole(t, path).Rows; rows != 1 {
		t.Errorf("%d rows", rows)
	}
}

func TestSpinesRowsAreKeptApart(t *testing.T) {
	for _, addSession := range []string{"", "ALTER TABLE audit_log ADD session_id TEXT"} {
		path := newUser(t)
		const insert = "INSERT INTO audit_log (timestamp, event_type, tool_name, details, fingerprint) " +
			"VALUES (1, 'tool_call', 'old', '{}', 'abc');"
		execute(t, path, `CREATE TABLE audit_log (id INTEGER PRIMARY KEY AUTOINCREMENT, timestamp REAL, event_type TEXT, tool_name TEXT,
			server_name TEXT, details TEXT, fingerprint TEXT, created_at DATETIME);
			CREATE INDEX tools ON audit_log (tool_name);`+insert+insert+addSession)
		before := list(t, path, Filter{})
		_, err := Verify(t.Context(), path)
		wantError(t, err, "only Spine's rows")
		log := open(t, path)
		must(t, log.Record(call("a", "new", 1)))
		_, err = log.db.Exec(insert)
		wantError(t, err, "tokens")
		if verdict := wantWhole(t, path); verdict.Rows != 1 || verdict.SpineRows != 2 {
			t.Errorf("%+v", verdict)
		}
		all := list(t, path, Filter{})
		if len(all) != 3 || !reflect.DeepEqual(all[:2], before) || all[0].Chained || !all[2].Chained {
			t.Fatalf("%+v", all)
		}
		for last := 1; last <= 4; last++ {
			if got := list(t, path, Filter{Last: last}); !reflect.DeepEqual(got, all[max(0, 3-last):]) {
				t.Errorf("the last %d are %+v", last, got)
			}
		}
	}
}

func TestOtherDatabasesAreRefused(t *testing.T) {
	refusals := map[string]string{"PRAGMA user_version = 2": "upgrade mcp-checkup", "CREATE TABLE audit_log (who)": "another program's"}
	for script, want := range refusals {
		path := newUser(t)
		execute(t, path, script)
		_, err := Open(path)
		wantError(t, err, want)
		_, err = Verify(t.Context(), path)
		wantError(t, err, want)
	}
}

func BenchmarkRecord(b *testing.B) {
	log := open(b, newUser(b))
	var took []time.Duration
	for b.Loop() {
		start := time.Now()
		must(b, log.Record(call("files", "read_file", 120)))
		took = append(took, time.Since(start))
	}
	slices.Sort(took)
	b.ReportMetric(float64(took[len(took)/2]), "median-ns")
}

func BenchmarkRecordAndSpent(b *testing.B) {
	log := open(b, newUser(b))
	for b.Loop() {
		_, err := log.Spent("", "files")
		must(b, err)
		must(b, log.Record(call("files", "read_file", 120)))
	}
}

func BenchmarkRecord64Callers(b *testing.B) {
	log := open(b, newUser(b))
	b.SetParallelism(max(1, 64/runtime.GOMAXPROCS(0)))
	b.RunParallel(func(pb *testing.PB) {
		for pb.Next() {
			if err := log.Record(call("files", "read_file", 120)); err != nil {
				b.Error(err)
			}
		}
	})
}
