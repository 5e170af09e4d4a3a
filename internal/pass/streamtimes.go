package pass

import (
	"context"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/redact"
	"github.com/clonegate/clonegate/internal/traffic"
)

// StreamTimes returns the messages of the nth stream from url in an earlier pass.
// A live server sends on the real clock, so only one pass can decide on their page times.
type StreamTimes func(ctx context.Context, url string, nth int) []archive.Message

// NewStreamTimes makes times that wait until tell has been given the earlier pass's entries.
func NewStreamTimes(rules redact.Rules) (times StreamTimes, tell func([]archive.Entry)) {
	told := make(chan struct{})
	streams := map[string][][]archive.Message{}
	tell = func(entries []archive.Entry) {
		for _, entry := range entries {
			if len(entry.Messages) > 0 || entry.Outcome == archive.LeftOpen {
				key := traffic.StreamKey(rules, entry.URL)
				streams[key] = append(streams[key], append([]archive.Message{}, entry.Messages...))
			}
		}
		close(told)
	}
	return func(ctx context.Context, url string, nth int) []archive.Message {
		select {
		case <-told:
		case <-ctx.Done():
			return nil
		}
		if all := streams[traffic.StreamKey(rules, url)]; nth < len(all) {
			return all[nth]
		}
		return nil
	}, tell
}

// TimesOf gives the times of the streams in a pass that is over.
func TimesOf(rules redact.Rules, entries []archive.Entry) StreamTimes {
	times, tell := NewStreamTimes(rules)
	tell(entries)
	return times
}
