package guard

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/dossier/rebuild/internal/shellscan"
)

// fence holds the protected paths, resolved.
type fence struct {
	posts []post
	files []os.FileInfo
}

type post struct{ path, name, why string }

const (
	whyLocked   = "It is locked: change the source until the tests pass. If the spec or a test is wrong, stop and tell the person."
	whyUntested = "No test covers its contracts (see spec/untested-contracts.json), so nothing could show it right. Leave it unbuilt."
	whyGuard    = "It keeps the guard of this package in force."
)

func newFence(root string, locks *Locks) *fence {
	f := &fence{}
	for _, name := range locks.Locked {
		f.posts = append(f.posts, post{resolve(filepath.Join(root, name)), name, whyLocked})
	}
	for _, name := range locks.Untested {
		f.posts = append(f.posts, post{resolve(filepath.Join(root, name)), name, whyUntested})
	}
	f.posts = append(f.posts, post{resolve(SealedDir(root)), "the sealed tests", whyLocked})
	if program, err := os.Executable(); err == nil {
		f.posts = append(f.posts, post{resolve(program), "the guard's program", whyGuard})
	}
	if home, err := os.UserHomeDir(); err == nil {
		f.posts = append(f.posts, post{resolve(filepath.Join(home, ".claude", "settings.json")), "the user's Claude Code settings", whyGuard})
	}
	for name := range locks.Hashes {
		if info, err := os.Stat(filepath.Join(root, name)); err == nil {
			f.files = append(f.files, info)
		}
	}
	return f
}

func (f *fence) check(write shellscan.Write) error {
	if write.Path == "" {
		return fmt.Errorf("%s would write to a path that is known only when the command runs. Name the path in the command", write.By)
	}
	// A shell takes ".." after following a link, and Node before: neither reading may be locked.
	for _, path := range []string{resolve(write.Path), resolve(filepath.Clean(write.Path))} {
		for _, post := range f.posts {
			inside, above := overlap(path, post.path)
			if inside || above && !write.Shallow && exists(post.path) {
				if strings.Contains(path, shellscan.Unknown) {
					return fmt.Errorf("%s would write to a path that is known only when the command runs, and may be %s. Name the path in the command", write.By, post.name)
				}
				return fmt.Errorf("%s would write to %s. %s", write.By, post.name, post.why)
			}
		}
	}
	if info, err := os.Stat(write.Path); err == nil && slices.ContainsFunc(f.files, func(locked os.FileInfo) bool { return os.SameFile(info, locked) }) {
		return fmt.Errorf("%s would write to another name of a locked file. %s", write.By, whyLocked)
	}
	return nil
}

// within ignores letter case, as the file systems of macOS and Windows do.
func within(path, dir string) bool {
	fold := func(path string) string {
		return strings.ToLower(strings.ToUpper(strings.TrimSuffix(filepath.ToSlash(path), "/"))) + "/"
	}
	return strings.HasPrefix(fold(path), fold(dir))
}

// overlap reports whether path may lie in locked, or hold it. An unknown part of a name may be any text.
func overlap(path, locked string) (inside, above bool) {
	if !strings.Contains(path, shellscan.Unknown) {
		return within(path, locked), within(locked, path)
	}
	names := func(path string) []string { return strings.Split(strings.ToLower(filepath.ToSlash(path)), "/") }
	written, kept := names(path), names(locked)
	for i := range min(len(written), len(kept)) {
		parts := strings.Split(written[i], shellscan.Unknown)
		if len(parts) == 1 && parts[0] != kept[i] || !strings.HasPrefix(kept[i], parts[0]) || !strings.HasSuffix(kept[i], parts[len(parts)-1]) {
			return false, false
		}
	}
	return len(written) >= len(kept), len(written) <= len(kept)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// resolve follows every link in an absolute path, also one whose target does not exist yet.
func resolve(path string) string {
	split := func(path string) (string, []string) {
		volume := filepath.VolumeName(path)
		return volume + string(filepath.Separator), strings.Split(filepath.ToSlash(path[len(volume):]), "/")
	}
	resolved, pending := split(path)
	for hops := 0; len(pending) > 0; {
		next := filepath.Join(resolved, pending[0])
		pending = pending[1:]
		target, err := os.Readlink(next)
		if err != nil || hops > 64 {
			resolved = next
			continue
		}
		hops++
		top, parts := split(target)
		if pending = append(parts, pending...); filepath.IsAbs(target) {
			resolved = top
		}
	}
	return resolved
}
