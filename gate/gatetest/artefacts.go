package gatetest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/gate/suite"
	"github.com/clonegate/clonegate/reports/gatereport"
)

// artefacts is the directory of one check. It has no name if there is no telling whether the test fails.
type artefacts struct {
	dir    string
	report atomic.Pointer[gate.Report]
}

func newArtefacts(h host) (*artefacts, error) {
	a := &artefacts{}
	if !h.known() {
		return a, nil
	}
	root, err := filepath.Abs(cmp.Or(os.Getenv(suite.ArtefactsVar), os.TempDir()))
	if sealed := archive.Enclosing(root); sealed != "" {
		err = fmt.Errorf("they would break the seal of the archive %s", sealed)
	}
	if err == nil {
		err = os.MkdirAll(root, 0o755)
	}
	if err == nil {
		a.dir, err = os.MkdirTemp(root, "clonegate-"+slug(h.name())+"-")
	}
	if err != nil {
		return nil, fmt.Errorf("there is no room for artefacts (%w); name a directory that can be written in %s", err, suite.ArtefactsVar)
	}
	h.atEnd(func(failed bool) {
		if report := a.report.Load(); !failed || report == nil {
			os.RemoveAll(a.dir)
		} else if err := a.write(report); err != nil {
			fmt.Fprintln(os.Stderr, "gatetest: some artefacts were not kept:", err)
		}
	})
	return a, nil
}

func (a *artefacts) archive() string {
	if a.dir == "" {
		return ""
	}
	return filepath.Join(a.dir, "archive")
}

func (a *artefacts) write(report *gate.Report) error {
	var problems []error
	save := func(name string, content []byte) {
		if len(content) > 0 {
			problems = append(problems, os.WriteFile(filepath.Join(a.dir, name), content, 0o644))
		}
	}
	for name, format := range map[string]func(io.Writer, *gate.Report) error{
		"report.html": gatereport.HTML,
		"report.txt":  gatereport.Text,
		"report.json": func(w io.Writer, r *gate.Report) error { return json.NewEncoder(w).Encode(r) },
	} {
		var text bytes.Buffer
		problems = append(problems, format(&text, report))
		save(name, text.Bytes())
	}
	if fields := slices.Concat(report.Residual, report.Unstable); len(report.Timeline) > 0 {
		// The screenshots are those of the first divergence, or else of the load.
		at := slices.IndexFunc(report.Timeline, func(m gate.Moment) bool { return len(fields) > 0 && m.Checkpoint == fields[0].Checkpoint })
		shots := report.Timeline[max(at, 0)].Screenshots
		save(report.Sides.Live.Name+".png", shots.Live)
		save(report.Sides.Replay.Name+".png", shots.Replay)
	}
	return errors.Join(problems...)
}

var notInSlug = regexp.MustCompile(`[^\p{L}\p{N}]+`)

// slug makes a name safe as part of a file name on any system.
func slug(name string) string {
	letters := []rune(strings.Trim(notInSlug.ReplaceAllString(strings.ToLower(name), "-"), "-"))
	return string(letters[:min(len(letters), 50)])
}
