package sandbox

import (
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
)

// Denials are what an app was kept from doing.
type Denials struct {
	// Connections are addresses, and Writes are paths outside the copy.
	Connections, Writes []string
	// Complaints are lines of its output that read like a write which the system denied to native code or another program.
	Complaints []string
}

var deniedBySystem = regexp.MustCompile(`[/\\].*: (Permission denied|Operation not permitted)|Access is denied|API has been restricted|SQLITE_(READONLY|CANTOPEN)|readonly database|unable to open database file`)

const maxNamed = 5

// Denied returns the denials of every start so far.
func (w *Workspace) Denied() Denials {
	w.noteComplaints()
	connections, _ := os.ReadFile(w.Scratch("denied.txt"))
	denials := Denials{Connections: slices.Compact(slices.Sorted(strings.FieldsSeq(string(connections)))), Complaints: slices.Clone(w.complaints)}
	// A dev server asks for the latest version of itself on its own account.
	denials.Connections = slices.DeleteFunc(denials.Connections, func(address string) bool { return strings.HasPrefix(address, "registry.") })
	writes, _ := os.ReadFile(w.Scratch("denied-writes.jsonl"))
	for _, line := range slices.Compact(slices.Sorted(strings.Lines(string(writes)))) {
		var path string
		if json.Unmarshal([]byte(line), &path) == nil {
			denials.Writes = append(denials.Writes, path)
		}
	}
	return denials
}

// noteComplaints reads the app's output, which the next start replaces.
func (w *Workspace) noteComplaints() {
	output, _ := os.ReadFile(w.Scratch("app.log"))
	for line := range strings.Lines(string(output)) {
		line = strings.TrimSpace(line)
		if len(w.complaints) < maxNamed && len(line) < 500 && deniedBySystem.MatchString(line) && !slices.Contains(w.complaints, line) {
			w.complaints = append(w.complaints, line)
		}
	}
}

// Sentences says what was denied, and what to do about it.
func (d Denials) Sentences() []string {
	const elsewhere = `It may write only inside its scratch copy: give it a relative path, or one under its TMPDIR, through "env" or "command" in ` + ConfigFile + "."
	var sentences []string
	if len(d.Connections) > 0 {
		sentences = append(sentences, fmt.Sprintf("The app was denied a connection to %s, so what depends on that was not seen as it is in use. "+
			"Say how to start a throwaway database under \"database\" in %s.", firstOf(d.Connections), ConfigFile))
	}
	if len(d.Writes) > 0 {
		sentences = append(sentences, fmt.Sprintf("The app was denied a write to %s. %s", firstOf(d.Writes), elsewhere))
	}
	if len(d.Complaints) > 0 {
		sentences = append(sentences, fmt.Sprintf("The app's output reads as if it was denied a write: %s. %s", firstOf(d.Complaints), elsewhere))
	}
	return sentences
}

func firstOf(names []string) string {
	if more := len(names) - maxNamed; more > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:maxNamed], ", "), more)
	}
	return strings.Join(names, ", ")
}
