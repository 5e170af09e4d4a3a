package archive

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/clonegate/clonegate/internal/sys/textfile"
)

// stamp opens every JSON file of an archive.
type stamp struct {
	Version int    `json:"version"`
	RunID   string `json:"runId"`
}

func (s stamp) checkVersion(file string) error {
	switch {
	case s.Version > formatVersion:
		return fmt.Errorf("%s has format version %d, and this clonegate reads up to %d; upgrade clonegate", file, s.Version, formatVersion)
	case s.Version < 1:
		return fmt.Errorf("%s has no format version, so clonegate did not write it", file)
	}
	return nil
}

// checkAgainst refuses a file that the seal's run did not write.
func (s stamp) checkAgainst(sealed stamp, file string) error {
	if err := s.checkVersion(file); err != nil {
		return err
	}
	if s.RunID != sealed.RunID {
		return fmt.Errorf("%s is from run %q and %s from run %q: files of two captures were mixed; capture again", file, s.RunID, sealFile, sealed.RunID)
	}
	return nil
}

// document is one record file. Its content points into a Records, for reading and for writing.
type document struct {
	name    string
	content any
}

func documentsOf(r *Records) []document {
	return []document{
		{"environment.json", &r.Environment},
		{"capabilities.json", &r.Capabilities},
		{"request-normalization.json", &r.Normalization},
		{"targets.json", &struct {
			Targets *[]Target `json:"targets"`
		}{&r.Targets}},
		{"transcript.json", &r.Transcript},
		{"termination.json", &r.Termination},
		{"checkpoints.json", &r.Checkpoints},
	}
}

func encodeRecords(s stamp, records Records) (map[string][]byte, error) {
	head, err := marshal(s)
	if err != nil {
		return nil, err
	}
	head = bytes.TrimSuffix(head, []byte("\n}\n"))
	files := map[string][]byte{}
	for _, document := range documentsOf(&records) {
		content, err := marshal(document.content)
		if err != nil {
			return nil, fmt.Errorf("cannot write %s: %w", document.name, err)
		}
		// The stamp's members go first, inside the same object.
		files[document.name] = bytes.Join([][]byte{head, content[1:]}, []byte(","))
	}
	return files, nil
}

func decodeRecords(sealed stamp, files map[string][]byte) (records Records, err error) {
	for _, document := range documentsOf(&records) {
		var s stamp
		if err := unmarshal(document.name, files[document.name], &s); err != nil {
			return records, err
		}
		if err := s.checkAgainst(sealed, document.name); err != nil {
			return records, err
		}
		if err := unmarshal(document.name, files[document.name], document.content); err != nil {
			return records, err
		}
	}
	return records, nil
}

func marshal(value any) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(value)
	return out.Bytes(), err
}

func unmarshal(file string, content []byte, into any) error {
	if err := checkItems(file, content); err != nil {
		return err
	}
	err := json.Unmarshal(textfile.Decode(content), into)
	if err != nil && !errors.Is(err, errTooManyEntries) {
		return fmt.Errorf("%s is cut short or malformed: %w", file, err)
	}
	return err
}

// MarshalJSON writes true, false or "undetermined". The zero Finding is undetermined.
func (f Finding) MarshalJSON() ([]byte, error) {
	switch f {
	case Present, Absent:
		return []byte(f), nil
	case Undetermined, "":
		return json.Marshal(string(Undetermined))
	}
	return nil, fmt.Errorf("%q is not a finding", string(f))
}

// UnmarshalJSON reads what MarshalJSON writes.
func (f *Finding) UnmarshalJSON(content []byte) error {
	switch text := string(content); text {
	case string(Present), string(Absent):
		*f = Finding(text)
	case `"` + string(Undetermined) + `"`:
		*f = Undetermined
	default:
		return fmt.Errorf(`a capability is true, false or "undetermined", not %.40q`, text)
	}
	return nil
}
