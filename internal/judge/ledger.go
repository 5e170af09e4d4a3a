package judge

import (
	"cmp"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/internal/evidence"
	"github.com/clonegate/clonegate/internal/redact"
	"github.com/clonegate/clonegate/internal/sys/wording"
)

// maxPerKind bounds each list of a report, for each kind, so that no kind crowds out another.
const maxPerKind = 200

// ledger collects the verdicts on fields as the checkpoints are gone through.
type ledger struct {
	terms wording.Terms
	// livePasses is how many of the passes, which come first, are the reference's.
	livePasses int
	allows     allowances
	// doubt, if set, is why a difference between the sides proves nothing.
	doubt  string
	review review
	// hider digests values under a salt that no report or archive holds.
	hider redact.Rules
	// lettersDiffer is set at a checkpoint where some passes show a secret, and others its stand-in.
	lettersDiffer bool

	summary *summariser
	// doubts and expected are a baseline's, and met holds the expected differences that the copy has.
	doubts   Doubts
	expected []Expected
	met      map[Expected]bool
	// lookAlikes holds the cosmetic differences that were on screen while the screenshots were the same.
	lookAlikes map[string]bool

	moment     int
	checkpoint string
	counts     [outcomes]int
	fields     [outcomes]map[string]*Field
	listed     [outcomes]map[Kind]int
	omitted    map[string]bool
	order      int
}

// review has the last word on a reading, for evidence that the ordinary rules would misjudge.
type review func(moment int, r reading, verdict outcome) outcome

func (l *ledger) reviewed(r reading, verdict outcome) outcome {
	if l.lettersDiffer && verdict == residual && (r.kind == Layout || r.kind == Pixels || r.kind == Style && slices.Contains(sizeStyles, r.property)) {
		return unobserved
	}
	verdict = l.withStored(r, verdict)
	if l.review == nil {
		return verdict
	}
	return l.review(l.moment, r, verdict)
}

// reading is one field's value in every pass.
type reading struct {
	kind             Kind
	target, property string
	values           []string
	agree            agreement
	marks            []string
	note             string
	// cosmetic marks a difference that screenshots would show, and looksAlike one that this checkpoint's do not.
	cosmetic, looksAlike bool
	// element is the reference's, in a view.
	element *evidence.Node
}

func (r reading) name() string {
	if r.property == "" {
		return string(r.kind) + ":" + r.target
	}
	return string(r.kind) + ":" + r.target + "[" + r.property + "]"
}

// weigh judges a reading without recording it.
func (l *ledger) weigh(r reading) (verdict outcome, side string, entry *allowance) {
	if r.agree == nil {
		r.agree = identical
	}
	l.summary.noteReading(l.moment, r)
	if allAgree(r.values, r.agree) {
		if entry := l.allows.covering(r.name(), r.kind, r.marks); entry != nil && entry.isForNoise() {
			entry.used = true
		}
		return l.reviewed(r, equal), "", nil
	}
	if r.cosmetic && r.looksAlike {
		l.lookAlikes[r.key()] = true
	}
	if r.cosmetic && l.lookAlikes[r.key()] {
		return equal, "", nil
	}
	entry = l.allows.covering(r.name(), r.kind, r.marks)
	verdict, side = judgeField(r.values[:l.livePasses], r.values[l.livePasses:], r.agree, entry != nil)
	return l.reviewed(r, verdict), side, entry
}

// judge records a reading, and counts it.
func (l *ledger) judge(r reading) (outcome, *Field) {
	verdict, side, entry := l.weigh(r)
	l.count(verdict, 1)
	if verdict == equal {
		return equal, nil
	}
	return verdict, l.list(verdict, r, side, entry)
}

func (l *ledger) doubted(verdict outcome) outcome {
	if verdict == residual && l.doubt != "" {
		return unobserved
	}
	return verdict
}

func (l *ledger) count(verdict outcome, n int) { l.counts[l.doubted(verdict)] += n }

// list adds a field to the report. One that is there already only gains a checkpoint.
func (l *ledger) list(verdict outcome, r reading, side string, entry *allowance) *Field {
	if l.doubted(verdict) != verdict {
		verdict, r.note = unobserved, l.doubt
	}
	if verdict == unobserved && l.lettersDiffer && r.kind != DOM && r.target != "around a secret" {
		r.note = secretOnScreen
	}
	r.values = excerptsOf(r.values, 2100, 100)
	if l.fields[verdict] == nil {
		l.fields[verdict], l.listed[verdict] = map[string]*Field{}, map[Kind]int{}
	}
	if entry != nil {
		entry.used = true
	}
	name := r.name()
	if known := l.fields[verdict][name]; known != nil {
		if !slices.Contains(known.Checkpoints, l.checkpoint) {
			known.Checkpoints = append(known.Checkpoints, l.checkpoint)
		}
		return known
	}
	l.order++
	f := &Field{
		Field: name, Kind: r.kind, Target: r.target, Property: r.property, Checkpoint: l.checkpoint, Checkpoints: []string{l.checkpoint},
		Side: side, Note: r.note, moment: l.moment, order: l.order, element: r.element,
	}
	if len(r.values) > l.livePasses {
		f.Live, f.Replay = r.values[0], r.values[l.livePasses]
	}
	if side != "" || entry != nil && len(r.values) > l.livePasses {
		f.Passes = &Both[[]string]{Live: r.values[:l.livePasses], Replay: r.values[l.livePasses:]}
	}
	if entry != nil {
		f.AllowedBy = &entry.Allow
	}
	if l.listed[verdict][r.kind] < maxPerKind {
		l.listed[verdict][r.kind]++
		l.fields[verdict][name] = f
	} else {
		if l.omitted == nil {
			l.omitted = map[string]bool{}
		}
		l.omitted[name] = true
	}
	return f
}

// excerptsOf cuts long values down to the place where they begin to differ, with lead bytes before it.
func excerptsOf(values []string, longest, lead int) []string {
	if !slices.ContainsFunc(values, func(value string) bool { return len(value) > longest }) {
		return values
	}
	same := 0
	for same < len(values[0]) && !slices.ContainsFunc(values, func(value string) bool { return same >= len(value) || value[same] != values[0][same] }) {
		same++
	}
	cut := make([]string, len(values))
	for i, value := range values {
		if from := same - lead; from > 0 {
			value = "…" + value[from:]
		}
		if len(value) > longest {
			value = value[:longest] + "…"
		}
		cut[i] = strings.ToValidUTF8(value, "")
	}
	return cut
}

// missed records something that could not be read, and that stands for weight readings.
func (l *ledger) missed(kind Kind, target, why string, weight int) {
	l.count(unobserved, max(weight, 1))
	l.list(unobserved, reading{kind: kind, target: target, note: why}, "", nil)
}

// sorted returns one list of the report: the earliest checkpoint first, and there likely causes before their effects.
func (l *ledger) sorted(verdict outcome) []Field {
	fields, kinds := []Field{}, Kinds()
	for _, f := range l.fields[verdict] {
		fields = append(fields, *f)
	}
	slices.SortFunc(fields, func(a, b Field) int {
		return cmp.Or(a.moment-b.moment, slices.Index(kinds, a.Kind)-slices.Index(kinds, b.Kind), a.order-b.order)
	})
	if verdict == residual || verdict == unstable {
		traceCauses(fields)
	}
	return fields
}

// offscreenKinds move no box and change no pixel.
var offscreenKinds = []Kind{Storage, Cookie, History, Head, Header, Clipboard, Download, Browser, Sound}

// traceCauses ties a field to an earlier one on its own element or around it. Failing that, what is
// merely seen to differ, a box or pixels, is tied to the latest field that could have brought it about.
func traceCauses(fields []Field) {
	var causes []*Field
	var lastSeen *Field
	for i := range fields {
		f := &fields[i]
		at := slices.IndexFunc(causes, func(cause *Field) bool {
			inside := strings.HasPrefix(f.Target, cause.Target+" > ") || strings.HasPrefix(f.Target, cause.Target+"::")
			return cause.Kind != Listener && f.Target != "document" && (f.Target == cause.Target || inside && (f.Kind == Style || f.Kind == Layout))
		})
		switch {
		case at >= 0:
			f.Follows = causes[at].Field
		case (f.Kind == Layout || f.Kind == Pixels) && lastSeen != nil:
			f.Follows = lastSeen.Field
		default:
			causes = append(causes, f)
			if !slices.Contains(offscreenKinds, f.Kind) {
				lastSeen = f
			}
		}
	}
}
