package suite

import (
	"encoding/json"
	"strings"
)

// These variables carry the command's flags to package gatetest.
const (
	// RecordsVar names the directory in which each Ginkgo suite leaves its Package as JSON.
	RecordsVar   = "CLONEGATE_SUITE_RECORDS"
	ShardVar     = "CLONEGATE_SHARD"
	ArtefactsVar = "CLONEGATE_ARTEFACTS"
	GoldenVar    = "CLONEGATE_GOLDEN"
)

// The values of GoldenVar.
const (
	RecordGoldens = "record"
	UpdateGoldens = "update"
)

// Notice is a line in a test's output, by which go test ties it to a package and a test.
type Notice struct {
	// Record is the name of a file in the directory of records.
	Record string `json:"record,omitempty"`
	// Check was made by a plain test, which Test names if it is known.
	Check *Check `json:"check,omitempty"`
	Test  string `json:"test,omitempty"`
}

const noticeMark = "clonegate-notice: "

// Line spells the notice for a test's output, where the line before it may not have been ended.
func (n Notice) Line() string {
	text, _ := json.Marshal(n)
	return "\n" + noticeMark + string(text) + "\n"
}

// ReadNotice finds the notice in a line of output, if it is one.
func ReadNotice(line string) (notice Notice, ok bool) {
	text, found := strings.CutPrefix(line, noticeMark)
	return notice, found && json.Unmarshal([]byte(text), &notice) == nil
}
