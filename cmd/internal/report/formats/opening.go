package formats

// UsualSteps is the number of steps that a report leads with.
const UsualSteps = 5

// Opening is what a scan says right after its cost: the verdict, and what to do.
type Opening struct {
	Verdict Span
	// HasGaps is true if not all could be checked.
	HasGaps bool
	Steps   []Step
	// Command carries out the automatic steps, with this Effect. It is "" if there are none.
	Command, Effect string
	// Typed is the command with the flags of the scan. It is for the terminal alone, as it may name the user's files.
	Typed string
}

// Step is an action, without how to do it by hand, which may reveal the user's own files and habits.
type Step struct {
	Summary, Clears string
	IsAutomatic     bool
}

// First returns the steps to lead with.
func (o *Opening) First() []Step { return o.Steps[:min(len(o.Steps), UsualSteps)] }

// Later returns the others.
func (o *Opening) Later() []Step { return o.Steps[len(o.First()):] }

func (c *comment) opening() {
	o := c.Opening
	if o == nil {
		return
	}
	if c.line("\n**Verdict:** %s", c.text(o.Verdict.Text)); o.Steps == nil {
		return
	}
	c.line("\n### What to do\n")
	steps, rest := Some(o.Steps, c.most(UsualSteps))
	for i, step := range steps {
		c.line("- **%d.** %s", i+1, Joined(" ", c.text(step.Summary), c.text(step.Clears), If(step.IsAutomatic, "<sub>automatic</sub>")))
	}
	if rest != "" {
		c.line("\n*%s*", rest)
	}
	if o.Command != "" {
		c.line("\n**%s** %s", o.Command, c.text(o.Effect))
	}
}
