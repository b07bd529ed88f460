package audit

import (
	"os"
	"strings"
	"testing"
)

func fiveRows(t *testing.T) string {
	path := newUser(t)
	log := open(t, path)
	for range 5 {
		must(t, log.Record(call("ab", "c", 1)))
	}
	must(t, log.Close())
	return path
}

const copyRow = "CREATE TEMP TABLE copied AS SELECT * FROM audit_log WHERE id = 2; UPDATE copied SET id = ID; " +
	"INSERT INTO audit_log SELECT * FROM copied"

func TestTamperingIsFoundAndNotLaundered(t *testing.T) {
	const cutTail = "DELETE FROM audit_log WHERE id > 3;"
	cases := map[string]int64{
		"DELETE FROM audit_log WHERE id = 1": 1,
		"DELETE FROM audit_log WHERE id = 3": 3,
		"DELETE FROM audit_log":              1,
		cutTail:                              4,
		cutTail + "DELETE FROM audit_head":   4,
		cutTail + "UPDATE audit_head SET last_id = 3, last_fingerprint = (SELECT fingerprint FROM audit_log WHERE id = 3)": 4,
		"DELETE FROM audit_log; DELETE FROM audit_head":                                                                    1,
		"DELETE FROM audit_log; UPDATE audit_head SET last_id = 0, last_fingerprint = ''":                                  1,
		"UPDATE audit_head SET last_id = 'x', seal = x'00'":                                                                6,
		"UPDATE audit_head SET key_id = 'x'":                                                                               6,
		"DROP TABLE audit_log":                                                                                             1,
		"DROP TABLE audit_log; DROP TABLE audit_head":                                                                      1,
		"DROP TABLE audit_head; PRAGMA user_version = 0; ALTER TABLE audit_log DROP tokens":                                1,
		"UPDATE audit_log SET id = -id WHERE id IN (2, 3); UPDATE audit_log SET id = 5 + id WHERE id < 0":                  2,

		strings.Replace(copyRow, "ID", "0", 1): 0,
		strings.Replace(copyRow, "ID", "6", 1): 6,
	}
	for _, edit := range []string{
		"timestamp = timestamp + 0.000001", "created_at = NULL", "event_type = 'startup'", "tool_name = CAST(tool_name AS BLOB)",
		"tool_name = 'ca', server_name = 'b'", "server_name = server_name || char(0)", "session_id = ''", "tokens = 0", "tokens = 'x'",
		"details = details || ' '", "fingerprint = upper(fingerprint)", "fingerprint = CAST(fingerprint AS BLOB)",
	} {
		cases["UPDATE audit_log SET "+edit+" WHERE id = 5"] = 5
	}
	for script, want := range cases {
		path := fiveRows(t)
		execute(t, path, script)
		for _, when := range []string{"before", "after"} {
			if verdict, err := Verify(t.Context(), path); err != nil || verdict.BadRow == nil || *verdict.BadRow != want {
				t.Errorf("%s\n%s a gateway ran: %q, %v; want row %d", script, when, verdict.Fault, err, want)
			}
			if log, err := Open(path); err == nil {
				must(t, log.Record(call("a", "b", 1), call("a", "b", 1), call("a", "b", 1)))
				must(t, log.Close())
			}
		}
	}
}

func TestARollbackUnderARunningGatewayIsFound(t *testing.T) {
	path := fiveRows(t)
	log := open(t, path)
	execute(t, path, "CREATE TABLE saved AS SELECT * FROM audit_head")
	must(t, log.Record(call("a", "b", 1)))
	execute(t, path, "DELETE FROM audit_log WHERE id = 6; REPLACE INTO audit_head SELECT * FROM saved")
	must(t, log.Record(call("a", "b", 1)))
	if verdict, err := Verify(t.Context(), path); !strings.HasPrefix(verdict.Fault, "row 6 is missing") {
		t.Errorf("%q, %v", verdict.Fault, err)
	}
}

func TestTamperingUnderARunningGatewayIsNotMended(t *testing.T) {
	for _, script := range []string{
		"DELETE FROM audit_head", "UPDATE audit_head SET seal = 'x'", "UPDATE audit_head SET seal = CAST(seal AS BLOB)",
		"UPDATE audit_head SET key_id = 'x'", "UPDATE audit_head SET last_id = 2", "UPDATE audit_head SET last_fingerprint = 'x'",
		"DELETE FROM audit_log WHERE id = 6", strings.Replace(copyRow, "ID", "7", 1),
	} {
		path := fiveRows(t)
		log := open(t, path)
		must(t, log.Record(call("a", "b", 1)))
		execute(t, path, script)
		must(t, log.Record(call("a", "b", 1)))
		if verdict, err := Verify(t.Context(), path); err != nil || verdict.Fault == "" {
			t.Errorf("after %s, the chain has no fault: %v", script, err)
		}
	}
}

func TestTheKeyMustBeTheChains(t *testing.T) {
	path := fiveRows(t)
	key, _ := KeyPath()
	refused := func(want string) {
		t.Helper()
		_, err := Verify(t.Context(), path)
		wantError(t, err, want)
		_, err = Open(path)
		wantError(t, err, want)
	}
	must(t, os.WriteFile(key, []byte(strings.Repeat("ab", keySize)), 0o600))
	refused("another key than " + key)
	must(t, os.WriteFile(key, nil, 0o600))
	refused("is damaged")
	must(t, os.Remove(key))
	refused("is missing")
	if _, err := os.Stat(key); err == nil {
		t.Error("a key was made")
	}
}
