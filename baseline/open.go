package baseline

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/explore"
	"github.com/clonegate/clonegate/internal/sys/textfile"
	"github.com/clonegate/clonegate/internal/sys/wording"
)

const maxFileBytes = 256 << 20

// Open reads a baseline, and refuses one that is damaged.
func Open(dir string) (*Baseline, error) {
	if !isBaseline(dir) {
		return nil, wording.Errorf("%s is not a baseline; make one with %v", dir, wording.Command("clonegate record"))
	}
	b, damage := salvage(dir)
	if _, isNewer := errors.AsType[*newerError](damage); damage != nil && !isNewer {
		return nil, wording.Errorf("%w; restore it, or mend the baseline with %v", damage, wording.Command("clonegate record"))
	}
	if damage != nil {
		return nil, damage
	}
	return b, nil
}

// isBaseline is true of a damaged one too.
func isBaseline(dir string) bool {
	return slices.ContainsFunc([]string{manifestFile, responsesFile}, func(name string) bool {
		_, noFile := os.Stat(filepath.Join(dir, name))
		_, noJourneys := os.Stat(filepath.Join(dir, journeysDir))
		return noFile == nil && noJourneys == nil
	})
}

type newerError struct {
	file    string
	version int
}

func (e *newerError) Error() string {
	return fmt.Sprintf("%s has version %d of the format, and this clonegate knows only %d; upgrade it", e.file, e.version, formatVersion)
}

// salvage reads all that it can, and returns the first damage that it finds. Of a file with merge markers it keeps our side.
func salvage(dir string) (b *Baseline, damage error) {
	b = &Baseline{dir: dir, bodies: map[string][]byte{}}
	note := func(name string, err error) {
		if _, isNewer := errors.AsType[*newerError](err); isNewer {
			damage = err
		} else if err != nil && damage == nil {
			damage = fmt.Errorf("%s is damaged: %w", filepath.Join(dir, name), err)
		}
	}
	note(manifestFile, b.decode(manifestFile, &b.manifest))
	if !strings.HasPrefix(b.Start, "/") || b.Settings.Seed == 0 || b.Salt == "" {
		note(manifestFile, errors.New("it lacks the start, the seed or the salt"))
		b.manifest = manifest{}
	}
	names, _ := fs.Glob(os.DirFS(dir), journeysDir+"/*.json")
	byID := map[string]*journey{}
	for _, name := range names {
		var file journeyFile
		note(name, b.decode(name, &file))
		j, err := file.journey()
		note(name, err)
		if err == nil && byID[idOf(j.Journey)] == nil {
			b.journeys, byID[idOf(j.Journey)] = append(b.journeys, j), j
		}
	}
	var list responseList
	note(responsesFile, b.decode(responsesFile, &list))
	for _, j := range b.journeys {
		if !slices.Contains(list.Journeys, idOf(j.Journey)) {
			note(j.fileName(), errors.New("its steps are not those that "+responsesFile+" has the responses of"))
		}
	}
	for _, id := range list.Journeys {
		if byID[id] == nil {
			note(journeysDir, fmt.Errorf("the file of the journey %.20q is missing", id))
		}
	}
	if len(b.journeys) == 0 {
		note(journeysDir, errors.New("it has no journey"))
	}
	for _, listed := range list.Responses {
		for _, answer := range listed.Answers {
			note(bodiesDir+"/"+answer.Body, b.readBody(answer.Body))
		}
		for id, j := range byID {
			if listed.Journeys == nil || slices.Contains(listed.Journeys, id) {
				j.responses = append(j.responses, listed.Answers...)
			}
		}
	}
	sortJourneys(b.journeys)
	return b, damage
}

var conflict = regexp.MustCompile(`(?ms)^<{7}[^\n]*\n(.*?)^(?:\|{7}.*?^)?={7}\r?\n.*?^>{7}[^\n]*\n?`)

func (b *Baseline) decode(name string, into any) error {
	file := filepath.Join(b.dir, name)
	data, err := textfile.Read(file, maxFileBytes)
	if err != nil {
		return err
	}
	ours := conflict.ReplaceAll(data, []byte("$1"))
	var versioned struct{ Version int }
	if json.Unmarshal(ours, &versioned) == nil && versioned.Version > formatVersion {
		return &newerError{file, versioned.Version}
	}
	err = json.Unmarshal(ours, into)
	if len(ours) < len(data) || bytes.Contains(data, []byte("\n<<<<<<<")) {
		return errors.New("it has merge markers in it")
	}
	if syntax, isSyntax := errors.AsType[*json.SyntaxError](err); isSyntax {
		return fmt.Errorf("line %d is not JSON", 1+bytes.Count(data[:syntax.Offset], []byte("\n")))
	}
	return err
}

var bodyName = regexp.MustCompile(`^[0-9a-f]{32}(\.[a-z0-9]{1,8})?$`)

// readBody also takes a body whose line ends a checkout has converted.
func (b *Baseline) readBody(name string) error {
	if _, known := b.bodies[name]; known || name == "" {
		return nil
	}
	if !bodyName.MatchString(name) {
		return errors.New("that is not the name of a body")
	}
	data, err := os.ReadFile(filepath.Join(b.dir, bodiesDir, name))
	if err != nil {
		return errors.Unwrap(err)
	}
	unix := bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
	for _, content := range [][]byte{data, unix, bytes.ReplaceAll(unix, []byte("\n"), []byte("\r\n"))} {
		if hashOf(content) == strings.TrimSuffix(name, path.Ext(name)) {
			b.bodies[name] = content
			return nil
		}
	}
	return errors.New("its content is not what was recorded")
}

// checkJourney refuses what a search would not have written, since a baseline may come from anyone.
func checkJourney(j archive.Journey) error {
	if j.Start != "" && (!strings.HasPrefix(j.Start, "/") || strings.HasPrefix(j.Start, "//") || strings.Contains(j.Start, `\`)) {
		return errors.New("it starts outside the app")
	}
	for _, step := range slices.Concat(j.Conditions, j.Steps) {
		if step.Do == explore.Upload && step.Text != "" && !filepath.IsLocal(step.Text) {
			return errors.New("it uploads a file from outside the project")
		}
	}
	return nil
}

// sortJourneys puts the plain and short ones first, which are the quickest to show a difference.
func sortJourneys(journeys []*journey) {
	slices.SortFunc(journeys, func(a, b *journey) int {
		if n := len(a.Start) - len(b.Start); a.Start == "" != (b.Start == "") {
			return n
		}
		if n := cmp.Or(len(a.Variant)-len(b.Variant), len(a.Conditions)-len(b.Conditions), len(a.Steps)-len(b.Steps)); n != 0 {
			return n
		}
		return strings.Compare(a.Name, b.Name)
	})
}
