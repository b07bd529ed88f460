package regoplan

import "context"

// machine is one run of one check.
type machine struct {
	ctx     context.Context
	program *Program
	input   value
	states  []*state // by the index of their rule
	slots   []value  // the variables of the rule that runs
	stack   []value  // operands, and what bodies have yielded
	turns   int      // of all loops so far
}

// state is what a run knows of a rule. Rego has no recursion, so each rule needs its slots only once.
type state struct {
	slots   []value
	isKnown bool
	value   value
	results map[arguments]value // of a function's costly calls
}

// arguments tell collections apart by their identity, which is quick.
type arguments [6]value

const (
	// A call that takes so many turns is remembered. OPA remembers every call, and checks count on that to stay linear.
	costlyTurns = 100
	// A run looks at its context once in so many turns.
	turnsUnchecked = 1 << 14
)

func (m *machine) turn() {
	if m.turns++; m.turns%turnsUnchecked == 0 {
		check(m.ctx.Err())
	}
}

func (m *machine) stateOf(r *rule) *state {
	if m.states[r.index] == nil {
		r.building.Do(func() { build(m.program, r) })
		m.states[r.index] = &state{slots: make([]value, r.slots)}
	}
	return m.states[r.index]
}

func (m *machine) rule(r *rule) value {
	s := m.stateOf(r)
	if !s.isKnown {
		s.value, s.isKnown = m.enter(r, s), true
	}
	return s.value
}

func (m *machine) enter(r *rule, s *state) value {
	outer := m.slots
	m.slots = s.slots
	result := r.result(m)
	m.slots = outer
	return result
}

func (m *machine) function(r *rule, args []value) value {
	s := m.stateOf(r)
	var key arguments
	fits := copy(key[:], args) == len(args)
	if len(s.results) > 0 {
		if result, isKnown := s.results[key]; isKnown {
			return result
		}
	}
	copy(s.slots, args)
	before := m.turns
	result := m.enter(r, s)
	if fits && m.turns-before >= costlyTurns {
		if s.results == nil {
			s.results = map[arguments]value{}
		}
		s.results[key] = result
	}
	return result
}

// push puts the values of the expressions on the stack, and reports whether all are defined.
func (m *machine) push(expressions []expression) bool {
	for i, e := range expressions {
		v := e(m)
		if v == nil {
			m.stack = m.stack[:len(m.stack)-i]
			return false
		}
		m.stack = append(m.stack, v)
	}
	return true
}

// pop returns what lies above a mark. The next push overwrites it.
func (m *machine) pop(mark int) []value {
	values := m.stack[mark:]
	m.stack = m.stack[:mark]
	return values
}
