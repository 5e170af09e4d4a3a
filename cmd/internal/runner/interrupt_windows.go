package runner

// interrupt has nothing to send: the console gives Ctrl-C to every process that it has.
func interrupt(int) bool { return true }
