"""The kernels of a vote. Each of the two routes has one for small quotas, and one for few players.

| | By weight | By halves |
|---|---|---|
| g_S | `diagonal_by_weight` | `diagonal_by_halves` |
| the sums of δ_S F by size | `counts_by_weight` | `counts_by_halves` |

`verify` compares the two rows, so they share no code that computes.
"""
