"""Mock papers, essays and the plan for an exam date."""
