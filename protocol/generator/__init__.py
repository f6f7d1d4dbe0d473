"""Generates what follows from protocol/schema/*.fbs: C++ structs and field lists, the JSON Schema, Lua definitions."""
