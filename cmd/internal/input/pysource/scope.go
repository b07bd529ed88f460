package pysource

import "slices"

// scope holds the variables of a module, a call or a class, or the attributes of an object.
type scope struct {
	names  map[string]value
	parent *scope
	module *module
	outer  map[string]*scope // names declared global or nonlocal
	born   int
}

func (r *reader) newScope(parent *scope) *scope {
	r.spend(4)
	s := &scope{names: map[string]value{}, parent: parent, born: r.tick()}
	if parent != nil {
		s.module = parent.module
	}
	return s
}

func (s *scope) holder(name string) *scope {
	for ; s != nil; s = s.parent {
		if _, found := s.names[name]; found {
			return s
		}
	}
	return nil
}

func (r *reader) force(v value) value {
	if l, ok := v.(*lazy); ok {
		r.enter()
		defer r.leave()
		return r.force(l.get())
	}
	return v
}

type slot struct {
	scope *scope
	name  string
}

type content struct {
	value value
	bound bool
}

func (s slot) read() content {
	v, bound := s.scope.names[s.name]
	return content{v, bound}
}

// journal remembers what a branch overwrites in the scopes that are older than it.
type journal struct {
	start  int
	before map[slot]content
}

func (r *reader) bind(s *scope, name string, v value) {
	if outer := s.outer[name]; outer != nil {
		s = outer
	}
	if j, at := r.journal, (slot{s, name}); j != nil && s.born < j.start {
		if _, noted := j.before[at]; !noted {
			j.before[at] = at.read()
		}
	}
	s.names[name] = v
}

// aside runs a branch that may not be taken, then undoes its assignments and returns them.
func (r *reader) aside(branch func() flow) (flow, map[slot]content) {
	outer, since := r.journal, r.since
	r.since = r.tick()
	own := &journal{start: r.since, before: map[slot]content{}}
	r.journal = own
	ending := branch()
	r.journal, r.since = outer, since
	r.spend(len(own.before))
	written := map[slot]content{}
	for at, before := range own.before {
		written[at] = at.read()
		if at.scope.names[at.name] = before.value; !before.bound {
			delete(at.scope.names, at.name)
		}
	}
	return ending, written
}

func nothing() flow { return onward }

// either takes both branches of a test that cannot be decided, and keeps what they agree on.
func (r *reader) either(yes, no func() flow) flow {
	yesEnding, byYes := r.aside(yes)
	noEnding, byNo := r.aside(no)
	for _, pair := range [][2]map[slot]content{{byYes, byNo}, {byNo, byYes}} {
		for at := range pair[0] {
			if _, found := pair[1][at]; !found {
				pair[1][at] = at.read()
			}
		}
	}
	for at, a := range byYes {
		switch b := byNo[at]; {
		case !a.bound || b.bound && yesEnding == raised:
			r.bind(at.scope, at.name, b.value)
		case !b.bound || noEnding == raised:
			r.bind(at.scope, at.name, a.value)
		default:
			r.bind(at.scope, at.name, r.join(a.value, b.value))
		}
	}
	ending := min(yesEnding, noEnding)
	if other := max(yesEnding, noEnding); other != ending && other != raised {
		r.since = r.tick() // one branch has left, so what follows may not run
	}
	return ending
}

// join returns what is known of a value that is either a or b.
func (r *reader) join(a, b value) value {
	if r.spendOn(a); a == b {
		return a
	}
	switch a := a.(type) {
	case *list:
		if b, ok := b.(*list); ok {
			return r.joinLists(a, b)
		}
	case *function:
		if b, ok := b.(*function); ok && a.declaration().def != b.declaration().def {
			either := *a
			either.doubt = "Run-time data decides which of two functions is used, and the first is read."
			return &either
		}
	}
	// Servers and the objects that hold them are followed even so, or their tools would be lost.
	for _, v := range []value{a, b} {
		switch v := v.(type) {
		case *server, *function, *module, *builtin:
			return v
		case *instance:
			if v.member == "" && (a == none{} || b == none{} || v.server != nil) {
				return v
			}
		}
	}
	return r.anyOf(a, b)
}

func (r *reader) joinLists(a, b *list) *list {
	both := r.newList(slices.Clone(a.items)...)
	both.open = true
	seen := map[value]bool{}
	for _, item := range a.items {
		r.spendOn(item)
		seen[item] = true
	}
	for _, item := range b.items {
		if r.spendOn(item); !seen[item] {
			both.items = append(both.items, item)
		}
	}
	return both
}
