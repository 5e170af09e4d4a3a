package tempdir

// removeAfterExit does nothing here: the profile of a browser that is never closed stays in the temporary directory.
func removeAfterExit(string) (dismiss func()) { return func() {} }
