package dossier

// Decision says whether behaviour is to be kept.
type Decision string

// The decisions.
const (
	Intentional Decision = "intentional"
	Bug         Decision = "bug"
)

// Status says whether a case still needs a person.
type Status string

// The statuses of a case.
const (
	StatusOpen Status = "open"
	// StatusAgreed is for a case that closed by itself: its evidence agrees, and a person's intent is part of it.
	StatusAgreed Status = "auto_resolved"
	// StatusResolved is for a case that a person answered.
	StatusResolved Status = "resolved"
)

// The sources of a case's evidence, beside the kinds of a signal.
const (
	SourceKnownBug = "known_bug"
	SourceSite     = "site"
	SourceRun      = "run"
)

// Case is one question about the app, with its evidence.
type Case struct {
	// ID stays the same when lines move.
	ID     string `json:"id"`
	Title  string `json:"title"`
	Status Status `json:"status"`
	// Decision is set unless the case is open.
	Decision Decision `json:"decision,omitempty"`
	// Reason says why the case has its status.
	Reason string `json:"reason"`
	// Note is what the person who answered wrote.
	Note string `json:"note,omitempty"`
	// Routes are the names of the routes that the case is about.
	Routes   []string `json:"routes,omitempty"`
	File     string   `json:"file,omitempty"`
	Symbol   string   `json:"symbol,omitempty"`
	Evidence []Item   `json:"evidence"`
	// Observed is the kind of the observation that opened it, if one did.
	Observed string `json:"observed,omitempty"`
	// Conflict describes people's statements that contradict each other.
	Conflict string `json:"conflict,omitempty"`
	// EvidenceChanged is set when the evidence is no longer what the person who answered saw.
	EvidenceChanged bool `json:"evidenceChanged,omitempty"`
	// NearDuplicates are components so like this one that the answer may apply to them too.
	NearDuplicates []Twin `json:"nearDuplicates,omitempty"`
}

// Unpins reports whether no test may assert what the case's routes answer. A bug that is seen in single requests takes out only those.
func (c Case) Unpins() bool {
	return c.Decision == Bug && c.Observed != ServerError && c.Observed != OthersData
}

// Item is one piece of a case's evidence.
type Item struct {
	// Source is the kind of a signal, SourceKnownBug, SourceSite or SourceRun.
	Source string `json:"source"`
	Text   string `json:"text"`
	// Says is the decision that the item points to, if any.
	Says Decision `json:"says,omitempty"`
	// ByPerson is set when a person wrote it, and not when it was inferred or observed.
	ByPerson bool   `json:"byPerson"`
	File     string `json:"file,omitempty"`
	Line     int    `json:"line,omitempty"`
	Code     string `json:"code,omitempty"`
	Digest   string `json:"digest,omitempty"`
}

// Twin is a near-duplicate of a case's component.
type Twin struct {
	File   string `json:"file"`
	Symbol string `json:"symbol"`
	// Cases are the ids of its own cases.
	Cases []string `json:"cases,omitempty"`
}

// KnownBug is a bug that a person flagged.
type KnownBug struct {
	ID          string `json:"id"`
	Description string `json:"description"`
	// Routes are those whose path the description spells.
	Routes []string `json:"routes,omitempty"`
	// Cases are the ids of the cases that it matched when it was flagged. It never decides a later one.
	Cases []string `json:"cases,omitempty"`
}
