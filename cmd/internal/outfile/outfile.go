// Package outfile writes the files that flags name. It replaces only an empty file, or an earlier
// one of the same kind that these programs wrote.
//
// A command checks its command line, calls Begin, does its work, and calls Write.
package outfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/clonegate/clonegate/archive"
)

// File is where a flag sends a result of type R. With no Path it was not asked for, and is left out.
type File[R any] struct {
	Flag, Path string
	Kind       Kind
	Render     func(io.Writer, R) error
	// Private keeps a new file from other users.
	Private bool
}

// Files are all that one command writes.
type Files[R any] []File[R]

// Check refuses, and touches nothing, if a file may not be written. inputs are the command's other files and directories.
func (files Files[R]) Check(inputs ...string) error {
	taken := append([]string{}, inputs...)
	return files.each(func(f File[R]) error {
		if isStream(f.Path) {
			return nil
		}
		for _, other := range taken {
			if other != "" && isWithin(f.Path, other) {
				return fmt.Errorf("it would be written over or into %s, which this command also uses; give it a path of its own", other)
			}
		}
		taken = append(taken, f.Path)
		return f.checkContent()
	})
}

// Begin is Check, and then puts unfinished in place of any earlier result, so that a run which is
// killed leaves no earlier PASS, and a file that cannot be written shows before a long run.
func (files Files[R]) Begin(unfinished R, inputs ...string) error {
	if err := files.Check(inputs...); err != nil {
		return err
	}
	return files.each(func(f File[R]) error {
		switch {
		case isStream(f.Path):
			return nil
		case f.Kind.appended:
			return f.put(nil)
		}
		return f.write(unfinished)
	})
}

// Write puts result in each file.
func (files Files[R]) Write(result R) error {
	return files.each(func(f File[R]) error { return f.write(result) })
}

func (files Files[R]) each(do func(File[R]) error) error {
	var problems []error
	for _, f := range files {
		if f.Path == "" {
			continue
		}
		if err := do(f); err != nil {
			problems = append(problems, fmt.Errorf("%s %s: %w", f.Flag, f.Path, err))
		}
	}
	return errors.Join(problems...)
}

func (f File[R]) checkContent() error {
	if dir := archive.Enclosing(resolve(f.Path)); dir != "" {
		return fmt.Errorf("a file inside the archive %s would break its seal; write it elsewhere", dir)
	}
	info, err := os.Stat(f.Path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return cannotWrite(err)
	case !info.Mode().IsRegular():
		return cannotWrite(errors.New("it is a directory or a device"))
	case info.Size() == 0:
		return nil
	}
	accepted, err := f.Kind.accepts(f.Path)
	if err != nil {
		return cannotWrite(err)
	}
	if !accepted {
		return fmt.Errorf("the file is not %s, so it is left as it is; name another, or remove it first", f.Kind.name)
	}
	return nil
}

func (f File[R]) write(result R) error {
	var content bytes.Buffer
	if err := f.Render(&content, result); err != nil {
		return err
	}
	if own := standardStream(f.Path); own != nil {
		_, err := own.Write(content.Bytes())
		return err
	}
	// Something else may have been put there since Begin.
	if !isStream(f.Path) {
		if err := f.checkContent(); err != nil {
			return err
		}
	}
	return f.put(content.Bytes())
}

// put writes in place, which keeps a file's links, owner and permissions.
func (f File[R]) put(content []byte) error {
	mode, permissions := os.O_TRUNC, fs.FileMode(0o644)
	if f.Kind.appended {
		mode = os.O_APPEND
	}
	if f.Private {
		permissions = 0o600
	}
	if !isStream(f.Path) {
		if err := os.MkdirAll(filepath.Dir(resolve(f.Path)), 0o755); err != nil {
			return cannotWrite(err)
		}
	}
	file, err := os.OpenFile(f.Path, os.O_WRONLY|os.O_CREATE|mode, permissions)
	if err != nil {
		return cannotWrite(err)
	}
	_, err = file.Write(content)
	if err := errors.Join(err, file.Close()); err != nil {
		return cannotWrite(err)
	}
	return nil
}

func cannotWrite(cause error) error {
	return fmt.Errorf("cannot write it (%w); name a file in a directory that you can write to", cause)
}
