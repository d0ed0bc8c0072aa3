"""Graphs whose nodes and edges have attributes."""
