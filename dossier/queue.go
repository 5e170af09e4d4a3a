package dossier

import (
	"encoding/json"
	"slices"
)

// queueBytes is about 8,000 tokens of JSON.
const queueBytes = 28_000

// Queue is a page of cases.
type Queue struct {
	Open   int    `json:"open" jsonschema:"how many cases wait for a person, on all pages"`
	Closed int    `json:"closed"`
	Cases  []Case `json:"cases"`
	// NextOffset is where the next page starts, if there is one.
	NextOffset int `json:"nextOffset,omitempty" jsonschema:"pass it as offset to get the cases that were left out"`
	// Review holds the closed cases that deserve another look.
	Review  []Review `json:"review,omitempty" jsonschema:"the first 20 closed cases that have a conflict, or whose evidence changed after the answer"`
	SavedTo string   `json:"savedTo" jsonschema:"the file that holds every case"`
}

// Review is a closed case that has a conflict, or whose evidence changed after it was answered.
type Review struct {
	ID              string   `json:"id"`
	Title           string   `json:"title"`
	Decision        Decision `json:"decision"`
	Conflict        string   `json:"conflict,omitempty"`
	EvidenceChanged bool     `json:"evidenceChanged,omitempty"`
}

// Queue returns the open cases, or all, from offset on. A limit of 0 means as many as suit an agent's context.
func (s *State) Queue(all bool, offset, limit int) *Queue {
	listed := s.Open()
	queue := &Queue{Open: len(listed), Closed: len(s.Cases) - len(listed), Cases: []Case{}, SavedTo: s.path(casesFile)}
	for _, c := range s.Cases {
		if c.Status != StatusOpen && (c.EvidenceChanged || c.Conflict != "") && len(queue.Review) < maxListed {
			queue.Review = append(queue.Review, Review{c.ID, c.Title, c.Decision, c.Conflict, c.EvidenceChanged})
		}
	}
	if all {
		listed = append(listed, slices.DeleteFunc(slices.Clone(s.Cases), func(c Case) bool { return c.Status == StatusOpen })...)
	}
	size := 0
	for i := max(0, offset); i < len(listed); i++ {
		encoded, _ := json.Marshal(listed[i])
		if size += len(encoded); len(queue.Cases) > 0 && (len(queue.Cases) == limit || limit == 0 && size > queueBytes) {
			queue.NextOffset = i
			break
		}
		queue.Cases = append(queue.Cases, listed[i])
	}
	return queue
}
