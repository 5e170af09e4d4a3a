package baseline

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/explore"
	"github.com/clonegate/clonegate/internal/judge"
)

// formatVersion is written into every file. Raise it when an older reader would misread a baseline.
const formatVersion = 1

const (
	manifestFile   = "baseline.json"
	responsesFile  = "responses.json"
	journeysDir    = "journeys"
	bodiesDir      = "bodies"
	attributesFile = ".gitattributes"
	attributes     = "* -text\nbodies/** linguist-generated\nresponses.json linguist-generated\n"
)

// manifest is baseline.json: what all journeys share.
type manifest struct {
	Version int `json:"version"`
	// Start is the path at which the app was opened.
	Start    string           `json:"start"`
	Settings archive.Settings `json:"settings"`
	archive.Normalization
	OnlyHosts  []string `json:"onlyHosts,omitempty"`
	BlockHosts []string `json:"blockHosts,omitempty"`
	Backend    []string `json:"backend,omitempty"`
	Budget     int      `json:"budget"`
	SignedIn   bool     `json:"signedIn,omitempty"`
	// StorageState is what the app's scripts could read of a saved sign-in, with stand-ins for its secrets.
	StorageState json.RawMessage `json:"storageState,omitempty"`
	// User is the name for its sign-in form, and Variants are the names of those that it was explored in.
	User     string   `json:"user,omitempty"`
	Variants []string `json:"variants,omitempty"`
	// Sealed are the addresses that were first asked for under a seal, which no journey may fetch.
	Sealed []string      `json:"sealed,omitempty"`
	Reach  archive.Reach `json:"reach"`
}

// journeyFile is one file of journeys/.
type journeyFile struct {
	Version    int              `json:"version"`
	Name       string           `json:"name"`
	Start      string           `json:"start,omitempty"`
	Variant    string           `json:"variant,omitempty"`
	Written    bool             `json:"written,omitempty"`
	Writes     bool             `json:"writes,omitempty"`
	Conditions []archive.Action `json:"conditions,omitempty"`
	// Checkpoints has the load first, which has no step.
	Checkpoints []checkpoint `json:"checkpoints"`
	judge.Doubts
	MadeUp   judge.Variables  `json:"madeUp,omitzero"`
	Accepted []judge.Expected `json:"accepted,omitempty"`
}

type checkpoint struct {
	// Says is for whoever reviews the file.
	Says   string          `json:"says"`
	Shows  []string        `json:"shows,omitempty"`
	Digest string          `json:"digest"`
	Step   *archive.Action `json:"step,omitempty"`
}

// responseList is responses.json. It stands apart from the journeys, so that a new build changes only those that behave otherwise.
type responseList struct {
	Version   int              `json:"version"`
	Journeys  []string         `json:"journeys"`
	Responses []listedResponse `json:"responses"`
}

// listedResponse has the answers to one request, in their order, and the journeys that were given those. It lists none if all were.
type listedResponse struct {
	Answers  []response `json:"answers"`
	Journeys []string   `json:"journeys,omitempty"`
}

// files returns the content of each of the baseline's files, by its name with forward slashes.
func (b *Baseline) files() map[string][]byte {
	b.Version = formatVersion
	files := map[string][]byte{attributesFile: []byte(attributes), manifestFile: encode(b.manifest, 2)}
	list, byAnswers := responseList{Version: formatVersion}, map[string]*listedResponse{}
	for _, j := range b.journeys {
		id := idOf(j.Journey)
		list.Journeys, files[j.fileName()] = append(list.Journeys, id), encode(j.file(), 2)
		for _, answers := range byRequest(j.responses) {
			key := answers[0].Request + string(encode(withoutCookies(answers), 0))
			if byAnswers[key] == nil {
				byAnswers[key] = &listedResponse{Answers: answers}
			}
			byAnswers[key].Journeys = append(byAnswers[key].Journeys, id)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(byAnswers)) {
		listed := *byAnswers[key]
		if len(listed.Journeys) == len(b.journeys) {
			listed.Journeys = nil
		}
		list.Responses = append(list.Responses, listed)
		for _, answer := range listed.Answers {
			if answer.Body != "" {
				files[bodiesDir+"/"+answer.Body] = b.bodies[answer.Body]
			}
		}
	}
	files[responsesFile] = encode(list, 2)
	return files
}

var notInFileName = regexp.MustCompile(`[^a-z0-9]+`)

func (j *journey) fileName() string {
	id := idOf(j.Journey)
	words := strings.Trim(notInFileName.ReplaceAllString(strings.ToLower(strings.TrimSuffix(j.Name, " ("+id+")")), "-"), "-")
	return journeysDir + "/" + strings.TrimPrefix(fmt.Sprintf("%.50s-%s.json", words, id), "-")
}

func (j *journey) file() journeyFile {
	file := journeyFile{Version: formatVersion, Name: j.Name, Start: j.Start, Variant: j.Variant, Written: j.Written, Writes: j.writes, Conditions: j.Conditions, Doubts: j.doubts, MadeUp: j.variables, Accepted: j.expected}
	for i, summary := range j.checkpoints {
		at := checkpoint{Says: "load", Shows: summary.Shows, Digest: summary.Digest}
		if i > 0 {
			at.Step = &j.Steps[i-1]
			at.Says = explore.Describe(*at.Step)
		}
		file.Checkpoints = append(file.Checkpoints, at)
	}
	return file
}

func (f journeyFile) journey() (*journey, error) {
	j := &journey{Journey: archive.Journey{Name: f.Name, Start: f.Start, Variant: f.Variant, Written: f.Written, Conditions: f.Conditions}, writes: f.Writes, doubts: f.Doubts, variables: f.MadeUp, expected: f.Accepted}
	for i, at := range f.Checkpoints {
		if (at.Step == nil) != (i == 0) || i > 0 && at.Step.N != i {
			return nil, fmt.Errorf("its checkpoint %d does not have step %[1]d", i)
		}
		if i > 0 {
			j.Steps = append(j.Steps, *at.Step)
		}
		j.checkpoints = append(j.checkpoints, judge.Summary{Digest: at.Digest, Shows: at.Shows})
	}
	if len(j.checkpoints) == 0 {
		return nil, errors.New("it has no checkpoint")
	}
	return j, checkJourney(j.Journey)
}

// encode gives each value that lies depth levels down a line of its own, so that a change to one is a change of one line.
func encode(value any, depth int) []byte {
	var compact, out bytes.Buffer
	encoder := json.NewEncoder(&compact)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	level, inString, escaped := 0, false, false
	for _, c := range compact.Bytes() {
		if !inString && (c == '}' || c == ']') {
			if level--; level < depth {
				out.WriteString("\n" + strings.Repeat("  ", level))
			}
		}
		out.WriteByte(c)
		if !inString && (c == '{' || c == '[') {
			level++
		}
		if !inString && strings.IndexByte("{[,", c) >= 0 && level <= depth {
			out.WriteString("\n" + strings.Repeat("  ", level))
		}
		inString, escaped = inString != (c == '"' && !escaped), c == '\\' && !escaped
	}
	return out.Bytes()
}

// hashOf names a body. Half a SHA-256 is ample against chance, and keeps paths short.
func hashOf(body []byte) string { return fmt.Sprintf("%x", sha256.Sum256(body))[:32] }
