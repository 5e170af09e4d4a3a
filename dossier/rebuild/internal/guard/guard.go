package guard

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

	"github.com/clonegate/clonegate/dossier/rebuild/internal/shellscan"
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

// Before is the PreToolUse hook. It returns nil only for a call that it has read and found
// harmless; any error is the reason to block it.
func Before(root string, input io.Reader, environ []string) error {
	return beforeWithin(guardLimit, root, input, environ)
}

// guardLimit is well within the hook's timeout, past which Claude Code would let the call through.
const guardLimit = 10 * time.Second

func beforeWithin(limit time.Duration, root string, input io.Reader, environ []string) error {
	judged := make(chan error, 1)
	go func() { judged <- judge(root, input, environ) }()
	select {
	case err := <-judged:
		return err
	case <-time.After(limit):
		return fmt.Errorf("the call could not be checked within %s; split it up", limit)
	}
}

func judge(root string, input io.Reader, environ []string) error {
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
		writes, err := shellscan.Scan(c.Input.Command, c.Dir, environ)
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
