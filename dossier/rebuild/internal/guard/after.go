package guard

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/lockedfile"

	"github.com/clonegate/clonegate/dossier/rebuild/internal/vitest"
)

const (
	heartbeatVersion = 1
	testTimeout      = 5 * time.Minute
)

// Heartbeat shows that the PostToolUse hook has been running.
type Heartbeat struct {
	Version int `json:"version"`
	// Count is the number of times that the hook ran.
	Count   int       `json:"count"`
	LastRun time.Time `json:"lastRun"`
	// Source is the Fingerprint of the source that the visible tests last ran against.
	Source string `json:"source"`
	Passed int    `json:"passed"`
	Failed int    `json:"failed"`
}

// ReadHeartbeat returns the package's heartbeat, which has a Count of 0 if the hook never ran.
func ReadHeartbeat(root string) (Heartbeat, error) {
	text, _ := lockedfile.Read(filepath.Join(root, HeartbeatFile))
	return decodeHeartbeat(text)
}

func decodeHeartbeat(text []byte) (Heartbeat, error) {
	var beat Heartbeat
	err := json.Unmarshal(text, &beat)
	if beat.Version > heartbeatVersion {
		return Heartbeat{}, fmt.Errorf("%s has version %d and this clonegate reads up to %d; upgrade clonegate", HeartbeatFile, beat.Version, heartbeatVersion)
	}
	if err != nil || beat.Version < 1 {
		beat = Heartbeat{Version: heartbeatVersion}
	}
	return beat, nil
}

func updateHeartbeat(root string, change func(*Heartbeat)) (beat Heartbeat, err error) {
	err = lockedfile.Transform(filepath.Join(root, HeartbeatFile), func(text []byte) ([]byte, error) {
		if beat, err = decodeHeartbeat(text); err != nil {
			return nil, err
		}
		change(&beat)
		return json.MarshalIndent(beat, "", "  ")
	})
	return beat, err
}

// Checkup is what the PostToolUse hook found.
type Checkup struct {
	Breaches []Breach
	// Tests is nil when the source is as it was at the last run, or when a lock is broken.
	Tests *vitest.Report
}

// After is the PostToolUse hook: it counts, checks the hashes, and runs the visible tests.
func After(ctx context.Context, root string) (Checkup, error) {
	root, err := filepath.Abs(root)
	if err != nil {
		return Checkup{}, err
	}
	locks, err := ReadLocks(root)
	if err != nil {
		return Checkup{}, err
	}
	beat, err := updateHeartbeat(root, func(beat *Heartbeat) { beat.Count, beat.LastRun = beat.Count+1, time.Now().UTC() })
	if err != nil {
		return Checkup{}, err
	}
	breaches, err := locks.Check(root)
	source := Fingerprint(root)
	if err != nil || len(breaches) > 0 || source == beat.Source || !exists(filepath.Join(root, VisibleDir)) {
		return Checkup{Breaches: breaches}, err
	}
	ctx, cancel := context.WithTimeout(ctx, testTimeout)
	defer cancel()
	report, err := vitest.Run(ctx, vitest.Job{Root: root, Filters: []string{VisibleDir + "/"}, Environ: os.Environ()})
	if err != nil {
		return Checkup{}, fmt.Errorf("the visible tests could not be run: %w", err)
	}
	_, err = updateHeartbeat(root, func(beat *Heartbeat) {
		beat.Source, beat.Failed = source, len(report.Failures())
		beat.Passed = len(report.Tests) - beat.Failed
	})
	return Checkup{Tests: &report}, err
}

// Fingerprint changes when a file of the rebuild does, or when its dependencies are installed.
func Fingerprint(root string) string {
	sum := sha256.New()
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == root {
			return nil //nolint:nilerr // What cannot be read cannot be tested either.
		}
		name := entry.Name()
		switch {
		case name == "next-env.d.ts" || strings.HasSuffix(name, ".log") || strings.HasSuffix(name, ".tsbuildinfo"):
		case slices.Contains([]string{".git", ".claude", ".next", "node_modules"}, name) && entry.IsDir():
			if info, err := os.Stat(filepath.Join(path, ".package-lock.json")); err == nil {
				fmt.Fprintln(sum, info.Size())
			} else if name == "node_modules" {
				fmt.Fprintln(sum, name)
			}
			return fs.SkipDir
		case entry.IsDir() && (path == filepath.Join(root, "spec") || path == filepath.Join(root, "tests")):
			return fs.SkipDir
		case !entry.IsDir():
			fmt.Fprintln(sum, path[len(root):])
			if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() < 1<<20 {
				text, _ := os.ReadFile(path)
				sum.Write(text)
			} else if err == nil && !info.IsDir() {
				fmt.Fprintln(sum, info.Size(), info.ModTime().UnixNano())
			}
		}
		return nil
	})
	return hex.EncodeToString(sum.Sum(nil))
}
