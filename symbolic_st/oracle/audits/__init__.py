"""Putting probes to a backend. The modules here serve every audit, and each subpackage is one kind of backend."""
