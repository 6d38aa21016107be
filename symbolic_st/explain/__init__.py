"""Traces, and the renderers. A renderer reads a result and computes nothing."""
