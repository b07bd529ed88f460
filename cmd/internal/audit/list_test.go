package audit

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

func request(id, user string) Event {
	return Event{Type: ToolCall, Server: "a", Tool: "read", User: user, Call: id, Arguments: []byte(`{"n":9007199254740993}`)}
}

func ending(kind, id string, tokens int, success bool) Event {
	about := map[string]any{"success": success, "duration_ms": tokens}
	return Event{Type: kind, Server: "a", Tool: "read", Call: id, Tokens: tokens, Details: about}
}

// mixedLog has a call in the form of the first release, and then calls that overlap. The first two rows are old.
func mixedLog(t *testing.T) string {
	database := newUser(t)
	log := open(t, database)
	log.now = func() time.Time { return time.Now().Add(-5 * time.Hour) }
	must(t, log.Record(call("a", "read", 1), request("slow", "ann")))
	log.now = time.Now
	must(t, log.Record(
		request("killed", "bob"), request("bad", "ann"), ending(Outcome, "bad", 2, false),
		request("dropped", "bob"), ending(Cancelled, "dropped", 4, false),
		Event{Type: ResourceRead, Call: "twice"}, ending(Outcome, "twice", 8, false),
		Event{Type: ResourceRead, Call: "twice"}, ending(Outcome, "twice", 16, true),
		Event{Type: PolicyDeny, Server: "a", Tool: "hidden", Details: map[string]any{"withheld": true}},
		ending(Outcome, "slow", 32, true)))
	return database
}

func TestOutcomesAreFoldedInUnderEveryFilter(t *testing.T) {
	database := mixedLog(t)
	for want, filter := range map[string]Filter{
		"1:ok:1 2:ok:32 3:unknown:0 4:failed:2 6:cancelled:4 7:cancelled:0 8:failed:8 10:ok:16 12::0": {},

		"1:ok:1 2:ok:32 3:unknown:0 4:failed:2 6:cancelled:4": {Type: ToolCall},
		"3:unknown:0 4:failed:2 6:cancelled:4":                {Type: ToolCall, Since: time.Now().Add(-time.Hour)},
		"10:ok:16 12::0":                                      {Last: 2},
		"2:ok:32 4:failed:2":                                  {User: "ann"},
		"6:cancelled:4":                                       {User: "bob", Tool: "read", Server: "a", Last: 1},
		"12::0":                                               {SecurityOnly: true},
		"":                                                    {Type: Outcome},
	} {
		var got []string
		must(t, List(t.Context(), database, filter, func(row Row) error {
			got = append(got, fmt.Sprintf("%d:%s:%d", row.ID, row.State, row.Tokens))
			if row.Type == ToolCall && (strings.Contains(row.Details, `"success":true`) != (row.State == Succeeded) ||
				row.ID > 1 && !strings.Contains(row.Details, "9007199254740993")) {
				t.Error(row.Details)
			}
			return nil
		}))
		if strings.Join(got, " ") != want {
			t.Errorf("%+v gives %s, want %s", filter, got, want)
		}
	}
}

func TestStatsOfOldAndNewCalls(t *testing.T) {
	stats, err := Summarize(t.Context(), mixedLog(t), time.Time{})
	must(t, err)
	read := stats.Tools[0]
	if len(stats.Tools) != 1 || read.Traffic != (Traffic{Calls: 5, Errors: 1, Unfinished: 2}) || read.Tokens != 39 || *read.MedianMS != 2 {
		t.Errorf("%d tools, and %+v", len(stats.Tools), read)
	}
}

func TestTheVerifiedFingerprintIsListed(t *testing.T) {
	database := mixedLog(t)
	verdict, err := Verify(t.Context(), database)
	must(t, err)
	var last Row
	must(t, List(t.Context(), database, Filter{}, func(row Row) error { last = row; return nil }))
	if verdict.Fault != "" || verdict.Rows != 13 || verdict.LastRow != last.ID || verdict.Fingerprint != last.Fingerprint {
		t.Errorf("%+v, and the last row is %+v", verdict, last)
	}
}

// Without the index a listing would be quadratic, and with a sort it would copy every row.
func TestFoldingNeitherSearchesNorSorts(t *testing.T) {
	var plan []string
	must(t, view(t.Context(), mixedLog(t), func(s snapshot) error {
		where, args := Filter{User: "ann", Since: time.Now()}.where()
		rows, err := s.Query("EXPLAIN QUERY PLAN "+selectFolded("audit_log", where+" AND id >= 1"), slices.Concat(args, args)...)
		must(t, err)
		defer rows.Close()
		for rows.Next() {
			var step string
			must(t, rows.Scan(new(int), new(int), new(int), &step))
			plan = append(plan, step)
		}
		return rows.Err()
	}))
	if text := strings.Join(plan, "\n"); !strings.Contains(text, "INDEX (end_call=?)") || strings.Contains(text, "TEMP B-TREE") {
		t.Error(text)
	}
}

func TestATailReadsEachRowOnceAndNoticesARollback(t *testing.T) {
	database := mixedLog(t)
	read := func(tail *Tail, want string) {
		t.Helper()
		var got []string
		must(t, tail.Read(t.Context(), func() { got = append(got, "restart") }, func(row Row) { got = append(got, fmt.Sprint(row.ID)) }))
		if strings.Join(got, " ") != want {
			t.Errorf("read %s, want %s", got, want)
		}
	}
	recent, fresh := NewTail(database, time.Now().Add(-time.Hour)), NewTail(database, time.Time{})
	read(recent, "3 4 5 6 7 8 9 10 11 12 13")
	read(fresh, "")
	must(t, open(t, database).Record(call("a", "read", 1)))
	read(recent, "14")
	read(fresh, "14")
	read(recent, "")
	execute(t, database, "DELETE FROM audit_log WHERE id > 4")
	read(recent, "restart 3 4")
}
