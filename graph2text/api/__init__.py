"""What `import graph2text` offers. Like a command, each function takes arguments and calls the library."""
