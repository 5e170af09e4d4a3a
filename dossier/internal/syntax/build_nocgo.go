//go:build !cgo

package syntax

func build(*File, []byte, bool) error { return ErrNoParser }
