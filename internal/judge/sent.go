package judge

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/evidence"
	"github.com/clonegate/clonegate/internal/explore"
	"github.com/clonegate/clonegate/internal/settings"
)

// compareHeldBodies judges what the page would have told its server on the way to a checkpoint.
func (l *ledger) compareHeldBodies(checkpoints []evidence.Checkpoint, local []localiser) {
	byTarget := map[string][][]archive.Sent{}
	for i, checkpoint := range checkpoints {
		for _, h := range checkpoint.Held {
			target := local[i].held(h)
			if byTarget[target] == nil {
				byTarget[target] = make([][]archive.Sent, len(checkpoints))
			}
			byTarget[target][i] = append(byTarget[target][i], local[i].sent(h.Sent))
		}
	}
	for _, target := range slices.Sorted(maps.Keys(byTarget)) {
		l.compareSent(target, byTarget[target], strings.HasPrefix(target, "held back "+explore.SocketMessage))
	}
}

// noteScriptedWrites rules out a PASS if a step that the user wrote could not do its work.
func (l *ledger) noteScriptedWrites(step archive.Action, checkpoints []evidence.Checkpoint, local []localiser) {
	for _, h := range checkpoints[0].Held {
		target := local[0].held(h)
		if !step.Scripted || h.Kind == explore.Beacon || h.Kind == explore.Navigation {
			continue
		}
		if entry := l.allows.covering(reading{kind: Network, target: target}.name(), Network, nil); entry != nil {
			entry.used = true
			continue
		}
		l.missed(Network, target, l.terms.Sprintf("a scripted step sent this, so what follows from it was not seen; let it through with %v, or with %v if the server's data may change",
			settings.AllowRequests, settings.Disposable), 1)
	}
}

// compareSent judges, field by field, what each pass sent to one target. How often it was sent is judged elsewhere.
// The order counts for a socket's messages. Requests may come from threads that race.
func (l *ledger) compareSent(target string, byPass [][]archive.Sent, ordered bool) {
	if slices.ContainsFunc(byPass, func(all []archive.Sent) bool { return len(all) == 0 }) {
		return
	}
	var paths []string
	values, hidden := map[string][]string{}, map[string]bool{}
	for pass, all := range byPass {
		if !ordered {
			all = slices.SortedFunc(slices.Values(all), func(a, b archive.Sent) int { return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
			all = slices.CompactFunc(all, func(a, b archive.Sent) bool { return slices.Equal(a.Fields, b.Fields) })
		}
		for nth, sent := range all {
			if sent.Unread != "" && l.allows.covering(reading{kind: Network, target: target}.name(), Network, nil) == nil {
				l.missed(Network, target, sent.Unread, 1)
				return
			}
			for _, field := range sent.Fields {
				if nth > 0 {
					field.Path = fmt.Sprintf("#%d %s", nth+1, field.Path)
				}
				if values[field.Path] == nil {
					paths, values[field.Path] = append(paths, field.Path), make([]string, len(byPass))
				}
				if field.Hidden {
					// The evidence's salt may be in an archive, where it would confirm a guess.
					digest, _ := l.hider.BodyDigest("", strings.NewReader(field.Value))
					field.Value, hidden[field.Path] = "a hidden value, "+short(digest), true
				}
				values[field.Path][pass] += field.Value
			}
		}
	}
	for _, path := range paths {
		l.judgeSentField(reading{kind: Network, target: target, property: path, values: values[path]}, hidden[path])
	}
}

func (l *ledger) judgeSentField(r reading, hidden bool) {
	if hidden {
		r.note = "the field is named like a secret, so its values are not shown"
		// One that varies between the passes of a side is a credential after all.
		if !slices.Contains(r.values, "") && (!allAgree(r.values[:l.livePasses], identical) || !allAgree(r.values[l.livePasses:], identical)) {
			return
		}
	}
	// An allow entry for a request covers its fields.
	if whole := (reading{kind: r.kind, target: r.target, values: r.values}); l.allows.covering(whole.name(), r.kind, nil) != nil {
		r = whole
	}
	l.judge(r)
}
