package pysource

import (
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/pysource/syntax"
)

// A step is one expression, one item of a container or bytesPerStep of text, so steps bound memory as well as time.
const (
	bytesPerStep = 32
	stepsPerTask = 1_000_000
	stepsInAll   = 8_000_000 // and one for each byte of source
	maxDepth     = 2000
	maxText      = 1 << 20
)

// reader holds the state of one pass over a project.
type reader struct {
	project *project
	// unconfigured takes every environment variable as unset and an unknown argument as its default, to find names.
	unconfigured bool

	modules    map[string]*module
	functions  []*function // the first that each def made
	usage      map[*syntax.Function]*usage
	mainCode   []func()
	servers    []*server
	toolCalls  []*record // every Tool(...) of the protocol's types
	harvested  bool      // every function that makes a Tool has been called
	gaps       []Gap
	nameless   map[Place]bool             // functions and Tool( calls whose tool has no known name
	taken      map[*syntax.Attribute]bool // registrations that were followed
	registrars map[*builtin]bool          // their values
	effects    int                        // counts what is done to servers

	at      Place
	clock   int // orders the births of objects and the starts of branches
	since   int // the code may not run, as seen by objects that were born before this
	journal *journal

	depth, steps, taskEnd, granted int
}

type exhausted struct{}

func (r *reader) tick() int {
	r.clock++
	return r.clock
}

func (r *reader) spend(steps int) {
	if r.steps += steps; r.steps > r.taskEnd {
		panic(exhausted{})
	}
}

func (r *reader) spendOn(v value) {
	text, _, _ := textOf(v)
	if name, ok := v.(external); ok {
		text = string(name)
	}
	r.spend(1 + len(text)/bytesPerStep)
}

func (r *reader) enter() {
	r.spend(1)
	if r.depth++; r.depth > maxDepth {
		panic(exhausted{})
	}
}

func (r *reader) leave() { r.depth-- }

// attempt runs a task with an allowance of its own, and reports whether that was enough.
func (r *reader) attempt(task func()) (finished bool) {
	at, since, journal, depth, left := r.at, r.since, r.journal, r.depth, r.taskEnd-r.steps
	defer func() {
		r.at, r.since, r.journal, r.depth, r.taskEnd = at, since, journal, depth, min(r.steps+left, r.granted)
		if cause := recover(); cause != nil && cause != (exhausted{}) {
			panic(cause)
		}
	}()
	r.taskEnd = min(r.steps+stepsPerTask, r.granted)
	task()
	return true
}

// follow is attempt with a Gap if the task is cut short. Once all steps are used, only the first such Gap is made.
func (r *reader) follow(at Place, task func()) {
	if r.steps > r.granted || r.attempt(task) {
		return
	}
	if r.steps > r.granted {
		r.gapAt(at, "", "Reading stops here, because the source as a whole takes too much work to follow.")
	} else {
		r.gapAt(at, "", "This code is not read to its end, because it nests too deeply or takes too much work to follow.")
	}
}

func (r *reader) gap(what string) { r.gapAt(r.at, "", what) }

func (r *reader) gapAt(at Place, tool, what string) {
	r.gaps = append(r.gaps, Gap{at, tool, what})
}

func (r *reader) newList(items ...value) *list {
	r.spend(len(items))
	return &list{items: items, born: r.tick()}
}

func (r *reader) newDict(pairs ...value) *dict {
	r.spend(4)
	d := newDict(pairs...)
	d.born = r.tick()
	return d
}

// merged returns a new dictionary that is updated with each source in turn.
func (r *reader) merged(sources ...value) *dict {
	d := r.newDict()
	for _, source := range sources {
		r.update(d, source)
	}
	return d
}

// uncertainFor reports whether an object may exist without the current code having run.
func (r *reader) uncertainFor(born int) bool { return born < r.since }
