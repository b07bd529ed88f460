package hook

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/audit"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/console"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/inert"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/settings"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/guard"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/collect"
	"github.com/mcp-checkup/mcp-checkup/engine/mask"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// decision holds the state of answering one request.
type decision struct {
	Request
	out    *console.Console
	policy *checkup.Policy
	asked  settings.Hooks
	setup  *checkup.Setup
	// project is "" if the request names no folder.
	project string
	// masker knows the secrets of all the client's servers.
	masker *mask.Masker
	// digest and packs name the policy once it is loaded.
	digest string
	packs  map[string]string
	// loaded and log wait for what has begun in the background. log is nil until the audit is needed.
	loaded func() (struct{}, error)
	log    func() (*audit.Log, error)
}

// Decide answers a request, and changes to the request's project to do so. Any error is a denial.
// The start of a conversation never returns an error.
func Decide(ctx context.Context, options *checkup.Options, out *console.Console, request Request) (answer Answer, err error) {
	if request.Moment == OtherMoment || request.Moment == AfterCall && !hasText(request) {
		return Answer{}, nil
	}
	d := &decision{Request: request, out: out, masker: &mask.Masker{}}
	if len(d.Arguments) == 0 || string(d.Arguments) == "null" {
		d.Arguments = sdk.RawJSON("{}")
	}
	defer d.close()
	if err = d.open(ctx, options); err == nil {
		answer, err = map[Moment]func(context.Context) (Answer, error){
			ConversationStarts: d.atStart, BeforeCall: d.beforeCall, AfterCall: d.afterCall,
		}[d.Moment](ctx)
	}
	if err == nil {
		return answer, nil
	}
	err = errors.New(d.masker.Text(err.Error()))
	if d.Moment == ConversationStarts {
		const unchecked = "mcp-checkup could not check your setup, and may deny calls until this is mended: "
		return Answer{ForUser: unchecked + inert.Line(err.Error())}, nil
	}
	d.recordFault(err.Error())
	return Answer{}, err
}

// RecordFault enters a denial that [Decide] has not made, if the audit can be written at all.
func RecordFault(ctx context.Context, options *checkup.Options, out *console.Console, request Request, reason string) {
	d := &decision{Request: request, out: out, masker: &mask.Masker{}}
	defer d.close()
	// A decision that has run out of time may still be using the options.
	own := &checkup.Options{SettingsFiles: slices.Clone(options.SettingsFiles), NeverAsks: true, SkipsPins: true}
	policy, _ := checkup.Open(ctx, own, out)
	if policy != nil {
		d.asked, _ = policy.Settings.Hook()
	}
	d.recordFault(reason)
}

func (d *decision) recordFault(reason string) {
	event := d.refusal(&guard.Denial{Event: audit.PolicyDeny, Check: "hook", Reason: reason})
	if d.setup == nil { // the servers' secrets are not known
		event.Arguments = nil
	}
	_ = d.record(nil, event) // the audit may be the cause
}

// hasText is false for a result that only repeats what the model has written.
func hasText(request Request) bool {
	does := workOf(request.Client, request.Name)
	return len(request.Result) > 0 && (request.IsMCP || does != writesFiles && does != patchesFiles)
}

// inBackground starts work, and returns the function that waits for it.
func inBackground[T any](work func() (T, error)) func() (T, error) {
	wait := sync.OnceValues(func() (value T, err error) {
		defer func() {
			if fault := recover(); fault != nil { // nobody else could, and the client would take the crash for no objection
				err = fmt.Errorf("internal error, please report it: %v", fault)
			}
		}()
		return work()
	})
	go func() { _, _ = wait() }()
	return wait
}

// open reads the policy, and the client's configs while the packs start and the audit opens.
func (d *decision) open(ctx context.Context, options *checkup.Options) (err error) {
	if err = d.enterProject(options); err != nil {
		return err
	}
	d.policy, err = checkup.OpenForHook(ctx, options, d.out)
	if d.policy == nil {
		return err
	}
	var noFolder error
	if d.asked, noFolder = d.policy.Settings.Hook(); cmp.Or(err, noFolder) != nil {
		return cmp.Or(err, noFolder)
	}
	d.loaded = inBackground(func() (struct{}, error) { return struct{}{}, d.policy.Load(ctx) })
	if d.Moment == BeforeCall {
		d.openAudit()
	}
	if d.setup, err = d.policy.FindIn(ctx, d.Client, d.Moment == ConversationStarts); err != nil {
		return err
	}
	var maskers []*mask.Masker
	for _, server := range d.setup.Servers {
		maskers = append(maskers, collect.Declared(server, false).Masker)
	}
	d.masker = mask.Join(maskers...)
	return nil
}

// enterProject changes to the request's project, and keeps the paths in flags valid.
// Claude Code's working directory follows its shell, but its project does not.
func (d *decision) enterProject(options *checkup.Options) (err error) {
	project := d.Dir
	if d.Client == "claude-code" {
		project = cmp.Or(os.Getenv("CLAUDE_PROJECT_DIR"), project)
	}
	named := []*string{&options.VerificationKey, &options.Baseline, &project, &d.Dir}
	for _, paths := range [][]string{options.Packs, options.SettingsFiles} {
		for i := range paths {
			named = append(named, &paths[i])
		}
	}
	for _, path := range named {
		if *path != "" && err == nil {
			*path, err = filepath.Abs(*path)
		}
	}
	if d.project = project; err == nil && project != "" {
		if err = os.Chdir(project); errors.Is(err, os.ErrNotExist) { // a folder that is gone has no policy
			err = nil
		}
	}
	if err == nil && d.Dir == "" {
		d.Dir, err = os.Getwd()
	}
	return err
}

func (d *decision) openAudit() {
	if d.log == nil {
		d.log = inBackground(func() (*audit.Log, error) { return audit.Open(d.asked.AuditDB) })
	}
}

// awaitPolicy fails if any check could not be loaded.
func (d *decision) awaitPolicy() error {
	if _, err := d.loaded(); err != nil {
		return err
	}
	d.digest, d.packs = d.policy.Digest()
	return d.policy.Engine.Err()
}

func (d *decision) close() {
	closed := inBackground(func() (struct{}, error) {
		if d.policy != nil {
			d.policy.Close()
		}
		return struct{}{}, nil
	})
	if d.log != nil {
		if log, err := d.log(); err == nil {
			_ = log.Close() // its rows are stored
		}
	}
	_, _ = closed()
}

// record completes and stores the events of a request. The subject is nil if it is not known.
func (d *decision) record(s *subject, events ...audit.Event) error {
	if d.asked.AuditDB == "" {
		return errors.New("there is no folder for the audit; set HOME")
	}
	call := cmp.Or(d.Call, rand.Text())
	for i := range events {
		event := &events[i]
		event.User, event.Client, event.Session, event.Call = audit.LocalUser(), d.Client, d.Conversation, call
		event.Policy, event.Packs, event.Tool = d.digest, d.packs, d.masker.Text(d.Name)
		if s != nil {
			event.Server, event.Tool = s.Server.Name, d.masker.Text(s.Name)
		}
		if event.Details == nil {
			event.Details = map[string]any{}
		}
		if event.Details["hook"] = true; !d.isServers() {
			event.Details["own_tool"] = true
		}
	}
	d.openAudit()
	log, err := d.log()
	if err != nil {
		return err
	}
	return log.Record(events...)
}
