package traffic

import (
	"bytes"
	"regexp"
	"strconv"
)

var retryField = regexp.MustCompile(`(?:^|[\r\n])retry: ?(\d{1,9})[\r\n]`)

// Retry returns the delay before reconnecting that an event stream last asked for, in milliseconds.
func (s *Stream) Retry() (ms int64, set bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, field := range retryField.FindAllSubmatch(s.delivered, -1) {
		ms, _ = strconv.ParseInt(string(field[1]), 10, 64)
		set = true
	}
	return ms, set
}

// noRetryDelay returns the text that, at the end of an event stream, takes its delay away and completes no event.
func (s *Stream) noRetryDelay() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if unfinished := s.delivered[bytes.LastIndexAny(s.delivered, "\r\n")+1:]; len(unfinished) > 0 {
		return "\nretry: 0\n"
	}
	return "retry: 0\n"
}
