"""Runs generated policies on a real HTCondor pool and compares the events with holdcheck's. See docs/pooltest.md."""
