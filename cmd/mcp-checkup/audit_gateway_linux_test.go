package main_test

import (
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

func TestAuditComesBeforeTheCall(t *testing.T) {
	t.Parallel()
	a := newAudited(t).start()
	callText(t, a.session, "note", object{"text": "before"})
	var usual unix.Rlimit
	if err := unix.Getrlimit(unix.RLIMIT_FSIZE, &usual); err != nil {
		t.Fatal(err)
	}
	limit := func(bytes uint64) {
		if err := unix.Prlimit(a.gateway.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: bytes, Max: usual.Max}, nil); err != nil {
			t.Fatal(err)
		}
	}
	limit(1)
	for range 5 {
		if err := a.call("note", object{"text": "no room"}); err == nil || !strings.Contains(err.Error(), "cannot write its audit") {
			t.Errorf("a call that cannot be recorded gives %v", err)
		}
	}
	limit(usual.Cur)
	callText(t, a.session, "note", object{"text": "after"})
	if journal := readText(t, a.journal); strings.Count(journal, "tools/call") != 2 {
		t.Errorf("the server did not get just the calls that were recorded:\n%s", journal)
	}
	a.expect("--event tool_call", "events.#.arguments.text", `["before","after"]`)
	a.expect("verify", "ok", "true")
}
