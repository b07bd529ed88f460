# What was not measured is empty, and never zero.
"total-tokens=\(.precise_anthropic_tokens // .totals.anthropic // "")",
"findings=\(.findings | length)",
(("high", "medium", "low") as $level | "\($level)=\([.findings[] | select(.severity == $level)] | length)")
