package outfile

import (
	"io/fs"
	"os"
	"path/filepath"
)

// maxLinks ends a loop of symbolic links.
const maxLinks = 40

// resolve gives the absolute path that a write to path reaches, whether or not that exists yet.
func resolve(path string) string {
	if !filepath.IsAbs(path) {
		here, _ := os.Getwd()
		// Join would clean "link/..", which the system reads from the link's target.
		path = here + string(filepath.Separator) + path
	}
	return follow(path, maxLinks)
}

func follow(path string, links int) string {
	if real, err := filepath.EvalSymlinks(path); err == nil {
		return real
	}
	dir, name := filepath.Split(path)
	if len(dir) > len(filepath.VolumeName(dir))+1 {
		dir = follow(dir[:len(dir)-1], links)
	}
	path = filepath.Join(dir, name)
	target, err := os.Readlink(path)
	if err != nil || links == 0 {
		return path
	}
	if !filepath.IsAbs(target) {
		target = dir + string(filepath.Separator) + target
	}
	return follow(target, links-1)
}

// isWithin reports whether path is other, or lies inside it, by any name.
func isWithin(path, other string) bool {
	other = resolve(other)
	for at := resolve(path); at != filepath.Dir(at); at = filepath.Dir(at) {
		if at == other || sameFile(at, other) {
			return true
		}
	}
	return false
}

func sameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

// isStream is true for a terminal, a pipe, /dev/null or this process's output. None holds an earlier result.
func isStream(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode()&(fs.ModeCharDevice|fs.ModeNamedPipe) != 0 || standardStream(path) != nil
}

// standardStream returns stdout or stderr if path leads to it. Opening it again would empty a log
// that it is redirected to, and fails for a socket.
func standardStream(path string) *os.File {
	info, err := os.Stat(path)
	if err != nil {
		return nil
	}
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		if own, err := stream.Stat(); err == nil && os.SameFile(info, own) {
			return stream
		}
	}
	return nil
}
