package rails

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/clonegate/clonegate/internal/shellscan"
)

// Block is the exit code by which a hook stops a tool call. Claude Code lets every other code through.
const Block = 2

const maxInputBytes = 32 << 20

// toolCall is what Claude Code writes to a hook's standard input.
type toolCall struct {
	Tool  string `json:"tool_name"`
	Dir   string `json:"cwd"`
	Input struct {
		File     string `json:"file_path"`
		Notebook string `json:"notebook_path"`
		Command  string `json:"command"`
		Edits    []struct {
			File string `json:"file_path"`
		} `json:"edits"`
	} `json:"tool_input"`
}

// Guard is the PreToolUse hook. It returns nil only for a call that it has read and found
// harmless; any error is the reason to block it.
func Guard(root string, input io.Reader, environ []string) error {
	root, err := filepath.Abs(root)
	if err != nil {
		return err
	}
	locks, err := ReadLocks(root)
	if err != nil {
		return err
	}
	text, err := io.ReadAll(io.LimitReader(input, maxInputBytes+1))
	if err != nil || len(text) > maxInputBytes {
		return fmt.Errorf("the hook's input could not be read, or is over %d MiB", maxInputBytes>>20)
	}
	var call toolCall
	if err := json.Unmarshal(text, &call); err != nil || call.Tool == "" {
		return errors.New("the hook's input is not a tool call in JSON")
	}
	if !filepath.IsAbs(call.Dir) {
		call.Dir = filepath.Join(root, call.Dir)
	}
	writes, err := call.writes(environ)
	if err != nil {
		return err
	}
	fence := newFence(root, locks)
	for _, write := range writes {
		if err := fence.check(write); err != nil {
			return err
		}
	}
	return nil
}

func (c toolCall) writes(environ []string) ([]shellscan.Write, error) {
	switch c.Tool {
	case "Read", "Glob", "Grep", "LS":
		return nil, nil
	case "Bash":
		if c.Input.Command == "" {
			return nil, errors.New("the hook's input names no command")
		}
		writes, err := scanInTime(c.Input.Command, c.Dir, environ)
		if err != nil {
			return nil, fmt.Errorf("the command cannot be checked, because %w", err)
		}
		return writes, nil
	}
	paths := []string{c.Input.File, c.Input.Notebook}
	for _, edit := range c.Input.Edits {
		paths = append(paths, edit.File)
	}
	var writes []shellscan.Write
	for _, path := range slices.DeleteFunc(paths, func(path string) bool { return path == "" }) {
		if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(path, "~/") {
			path = home + path[1:]
		} else if !filepath.IsAbs(path) {
			path = c.Dir + "/" + path
		}
		writes = append(writes, shellscan.Write{Path: path, By: c.Tool})
	}
	if len(writes) == 0 {
		return nil, errors.New("the hook's input names no file")
	}
	return writes, nil
}

// scanLimit is well within the hook's timeout, past which Claude Code would let the call through.
const scanLimit = 10 * time.Second

func scanInTime(command, dir string, environ []string) ([]shellscan.Write, error) {
	type outcome struct {
		writes []shellscan.Write
		err    error
	}
	done := make(chan outcome, 1)
	go func() {
		writes, err := shellscan.Scan(command, dir, environ)
		done <- outcome{writes, err}
	}()
	select {
	case scanned := <-done:
		return scanned.writes, scanned.err
	case <-time.After(scanLimit):
		return nil, fmt.Errorf("following it takes over %s", scanLimit)
	}
}

// fence holds the protected paths, resolved.
type fence struct {
	posts []post
	files []os.FileInfo
}

type post struct{ path, name, why string }

const (
	whyLocked   = "It is locked: change the source until the tests pass. If the spec or a test is wrong, stop and tell the person."
	whyUntested = "No test covers its contracts (see spec/untested-contracts.json), so nothing could show it right. Leave it unbuilt."
	whyRails    = "It keeps the rails of this package in force."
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
		f.posts = append(f.posts, post{resolve(program), "the guard's program", whyRails})
	}
	if home, err := os.UserHomeDir(); err == nil {
		f.posts = append(f.posts, post{resolve(filepath.Join(home, ".claude", "settings.json")), "the user's Claude Code settings", whyRails})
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
			if within(path, post.path) || !write.Shallow && within(post.path, path) && exists(post.path) {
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
