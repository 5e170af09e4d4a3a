package pass

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"io"
	"slices"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/drive"
	"github.com/clonegate/clonegate/internal/evidence"
	"github.com/clonegate/clonegate/internal/evidence/landing"
	"github.com/clonegate/clonegate/internal/redact"
	"github.com/clonegate/clonegate/internal/source"
	"github.com/clonegate/clonegate/internal/traffic"
)

// encodingVersion changes whenever a pass reads anything otherwise.
const encodingVersion = 2

type encoded struct {
	Version          int
	Observed         drive.Observed
	Address, Browser string
	Evidence         evidence.Stored
	Traffic          []traffic.Record
	Used             archive.Settings
	Landing          landing.Landing
}

// Encode stores the evidence of a replay that went to its end. A live pass holds secrets, and must not be stored.
func (r *Result) Encode() ([]byte, error) {
	if r.Stopped != nil {
		return nil, r.Stopped
	}
	records := slices.Clone(r.Traffic)
	for i := range records {
		records[i].Err = nil
	}
	var out bytes.Buffer
	err := gob.NewEncoder(&out).Encode(encoded{encodingVersion, r.Observed, r.Address, r.Browser, evidence.Store(r.Checkpoints), records, r.Used, r.Landing})
	return out.Bytes(), err
}

// Decode gives back the result of the replay that spec describes.
func Decode(data []byte, spec Spec) (*Result, error) {
	var e encoded
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(&e); err != nil {
		return nil, err
	}
	if e.Version != encodingVersion {
		return nil, fmt.Errorf("the evidence has version %d, not %d", e.Version, encodingVersion)
	}
	checkpoints, err := e.Evidence.Restore()
	return &Result{
		Observed: e.Observed, Name: spec.Name, Variant: spec.Variant, Replayed: true, Conditions: spec.Conditions, Actions: spec.Journey.Actions(), Address: e.Address, Browser: e.Browser,
		Checkpoints: checkpoints, Traffic: e.Traffic, Files: spec.Code.FilesIn(spec.Archive), Used: e.Used, Landing: e.Landing, Secrets: redact.NewSecrets(nil),
	}, err
}

// FilesIn returns the code and data that an archive holds.
func (c *Code) FilesIn(a *archive.Archive) []*source.File {
	bodyAt := func(address string) []byte {
		at := slices.IndexFunc(a.Entries, func(e archive.Entry) bool { return e.URL == address && e.Status/100 == 2 })
		if at < 0 {
			return nil
		}
		return bodyOf(a, a.Entries[at])
	}
	served := &servedCode{shared: c, origin: originOf(a.URL)}
	for _, entry := range a.Entries {
		if _, isCode := languages[entry.Resource]; isCode && entry.Outcome == archive.Answered {
			served.serve(entry, bodyOf(a, entry))
		}
	}
	served.read(func(address string, _ archive.Entry) []byte { return bodyAt(address) }, nil)
	return served.files
}

func bodyOf(a *archive.Archive, entry archive.Entry) []byte {
	file, err := a.OpenBody(entry.Body)
	if err != nil {
		return nil
	}
	defer file.Close()
	body, _ := io.ReadAll(file)
	return body
}
