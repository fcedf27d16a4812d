"""RuleExt and Refine, as published."""
