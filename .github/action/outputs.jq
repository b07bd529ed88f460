# What was not measured is empty, and never zero.
"total-tokens=\(.precise_anthropic_tokens // .totals.anthropic // "")",
(.grade // empty | "grade=\(.letter // "")", "score=\(.score // "")"),
"findings=\(.findings | length)",
(("high", "medium", "low") as $level | "\($level)=\([.findings[] | select(.severity == $level)] | length)")
