//go:build !linux && !darwin

package archive

func renameExclusive(from, to string) error { return renameIfAbsent(from, to) }
