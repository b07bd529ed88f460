package hook

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/collect"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

const (
	longestVerdict = time.Hour
	// A server that was not measured is tried again, and soon if its calls are denied meanwhile.
	untilNextTry = 5 * time.Minute
	justNow      = 10 * time.Second

	longestStart = 20 * time.Second
	// timeToJudge is kept from the hook's time for what comes after a server's start.
	timeToJudge = 4 * time.Second
)

// verdict is a server's clearance as it is stored. Its tools stay encoded, since a call needs only one.
type verdict struct {
	checkup.Clearance
	Tools map[string]sdk.RawJSON
	Made  time.Time
}

func (v *verdict) isMeasured() bool { return v.Facts.Status == sdk.StatusOK }

func (v *verdict) holds(longest time.Duration) bool {
	switch {
	case v.isMeasured() || v.Withheld[""].Check != "":
	case v.NeedsTools != "":
		longest = justNow
	default:
		longest = min(longest, untilNextTry)
	}
	age := time.Since(v.Made)
	return age >= 0 && age < longest
}

// writtenInUse are the endings of the files that a server changes by running, so that it would be started for every call.
var writtenInUse = []string{".log", ".db", ".sqlite", ".sqlite3", ".duckdb"}

// verdictPath changes with all that could change the verdict, as far as that shows without a start.
func (d *decision) verdictPath(server *discover.Server) (string, error) {
	launch := server.Launch
	program, _ := exec.LookPath(launch.Command)
	var files []any
	for _, word := range append([]string{program, launch.Command}, launch.Args...) {
		if _, value, isJoined := strings.Cut(word, "="); isJoined && strings.HasPrefix(word, "-") {
			word = value
		}
		if !filepath.IsAbs(word) {
			word = filepath.Join(launch.Dir, word)
		}
		if server.Status != "" { // a stranger's entry could name a network path
			break
		} else if info, err := os.Stat(word); err == nil && info.Mode().IsRegular() && !slices.Contains(writtenInUse, filepath.Ext(word)) {
			files = append(files, word, info.Size(), info.ModTime().UnixNano())
		}
	}
	config := server.Config
	config.Line = 0 // a client rewrites its file all the time
	return statePath(verdictsFolder, digestOf(
		d.Client, server.Name, config, server.Status, server.Reason, launch.Command, launch.Args, launch.Env, launch.Ambient, launch.Dir,
		launch.URL, launch.Headers, launch.Sandbox, files, d.digest, time.Now().Format(time.DateOnly),
	))
}

// readVerdict returns nil for a damaged verdict, because it can be made again.
func readVerdict(path string, longest time.Duration) *verdict {
	var v verdict
	if text, err := os.ReadFile(path + ".json"); err != nil || jsonio.Decode(text, &v) != nil || !v.holds(longest) {
		return nil
	}
	return &v
}

// verdictsOn returns a verdict for each server that is at most this old. If one is missing, the first hook that needs it makes it.
// Nothing is started after a call, or for a server that no check judges, so the verdict may then cover only the config.
func (d *decision) verdictsOn(ctx context.Context, servers []*discover.Server, longest time.Duration) ([]*verdict, error) {
	verdicts, lacking := make([]*verdict, len(servers)), map[string]int{}
	for i, server := range servers {
		isJudged := d.setup.ChecksOf(server) != nil
		path, err := d.verdictPath(server)
		if err != nil {
			return nil, err
		}
		if verdicts[i] = readVerdict(path, longest); verdicts[i] == nil && isJudged && d.Moment != AfterCall {
			lacking[path] = i
		} else if verdicts[i] == nil {
			verdicts[i] = &verdict{Made: time.Now()}
			verdicts[i].Facts = sdk.Server{
				Name: server.Name, Transport: server.Transport(), Clients: server.Clients, Status: sdk.StatusNotStarted,
			}
			if d.policy.HasPacks() {
				verdicts[i].Facts.Config = collect.Shown(server)
			}
		}
	}
	var paths []string
	var toJudge []*discover.Server
	for _, path := range slices.Sorted(maps.Keys(lacking)) { // in one order, so that two hooks cannot wait for each other
		unlock, err := store.LockFile(ctx, path+".lock")
		if err != nil {
			return nil, fmt.Errorf("cannot wait for the verdict on %s: %w; call again", servers[lacking[path]].Name, err)
		}
		if verdicts[lacking[path]] = readVerdict(path, longest); verdicts[lacking[path]] != nil {
			unlock()
			continue
		}
		defer unlock()
		paths, toJudge = append(paths, path), append(toJudge, servers[lacking[path]])
	}
	if toJudge == nil {
		return verdicts, nil
	}
	clearances, err := d.setup.Clearances(ctx, toJudge, d.timeToStart(ctx))
	for i, clearance := range clearances {
		v := &verdict{Clearance: clearance, Tools: map[string]sdk.RawJSON{}, Made: time.Now()}
		for _, tool := range clearance.Facts.Tools {
			v.Tools[tool.Name] = jsonio.Encode(tool)
		}
		v.Facts.Tools, verdicts[lacking[paths[i]]] = nil, v
		if v.Facts.Status != sdk.StatusFailed || d.Moment != ConversationStarts { // a call gives it more time
			err = cmp.Or(err, store.Write(paths[i]+".json", jsonio.Encode(v), 0o600))
		}
	}
	return verdicts, err
}

func (d *decision) timeToStart(ctx context.Context) time.Duration {
	limit := longestStart
	if d.Moment == ConversationStarts { // the user is waiting
		limit = collect.SlowStart
	}
	if deadline, isSet := ctx.Deadline(); isSet {
		left := time.Until(deadline)
		limit = min(limit, max(left-timeToJudge, left/2, time.Millisecond))
	}
	return limit
}
