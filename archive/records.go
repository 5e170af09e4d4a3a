package archive

import "encoding/json"

// Records is everything that an archive says about its capture, traffic apart.
// Each field but URL and Pages is one JSON file.
type Records struct {
	// URL is the address that was navigated to.
	URL string
	// Pages lists all pages, the first too, of an archive that has several.
	Pages         []Page
	Environment   Environment
	Capabilities  Capabilities
	Normalization Normalization
	Targets       []Target
	Transcript    Transcript
	Termination   Termination
	Checkpoints   Checkpoints
}

// Settings are the conditions under which a page runs.
type Settings struct {
	Width         int     `json:"width"`
	Height        int     `json:"height"`
	Scale         float64 `json:"scale"`
	Locale        string  `json:"locale"`
	TimeZone      string  `json:"timeZone"`
	ColorScheme   string  `json:"colorScheme"`
	ReducedMotion string  `json:"reducedMotion"`
	UserAgent     string  `json:"userAgent"`
	// Epoch is Date.now() at the start of page time.
	Epoch int64 `json:"epoch"`
	// Seed feeds Math.random and, unless RealCrypto is set, crypto.
	Seed       uint32 `json:"seed"`
	RealCrypto bool   `json:"realCrypto,omitempty"`
}

// Environment is environment.json.
type Environment struct {
	Requested Settings `json:"requested"`
	Observed  Settings `json:"observed"`
	Replay    Settings `json:"replay"`
	// Browser is the product and version that made the capture.
	Browser string `json:"browser"`
	// Clock is "virtual" or "real", and empty for an imported HAR.
	Clock string `json:"clock"`
	// OnlyHosts and BlockHosts are the capture's host rules, which a replay applies too.
	OnlyHosts  []string `json:"onlyHosts,omitempty"`
	BlockHosts []string `json:"blockHosts,omitempty"`
	// LoggedIn says that the capture began from a storage state.
	LoggedIn bool `json:"loggedIn,omitempty"`
	// User is the name with which the sign-in form was filled before each journey.
	User string `json:"user,omitempty"`
	// StorageState is the part of that state which the page's scripts could read, with stand-ins for its secrets. A replay starts from it.
	StorageState json.RawMessage `json:"storageState,omitempty"`
}

// Finding is what is known about one capability.
type Finding string

// The three states of a Finding.
const (
	Present      Finding = "true"
	Absent       Finding = "false"
	Undetermined Finding = "undetermined"
)

// Capabilities is capabilities.json: what the page was seen to use.
type Capabilities struct {
	ServiceWorker     Finding `json:"serviceWorker"`
	WebSocket         Finding `json:"webSocket"`
	ClosedShadowRoot  Finding `json:"closedShadowRoot"`
	DeclaredSourceMap Finding `json:"declaredSourceMap"`
}

// Normalization is request-normalization.json: what a request passes through before it is matched.
type Normalization struct {
	VolatileQueryKeys []string `json:"volatileQueryKeys"`
	KeptCookies       []string `json:"keptCookies"`
	// VolatileBodyFields are left out of each digest of a request body.
	VolatileBodyFields []string `json:"volatileBodyFields,omitempty"`
	// Salt is mixed into each digest of a request body or sent message.
	Salt string `json:"salt"`
}

// Target is one row of targets.json: a frame, popup, worker or worklet.
type Target struct {
	ID     int    `json:"id"`
	Parent int    `json:"parent,omitempty"`
	Kind   string `json:"kind"`
	URL    string `json:"url"`
	// CameMs and WentMs are page times. WentMs is absent for a target that stayed.
	CameMs int64  `json:"cameMs"`
	WentMs *int64 `json:"wentMs,omitempty"`
}

// Transcript is transcript.json: what the driver did, in the order that a replay repeats.
type Transcript struct {
	// Driven is false when no browser made the archive, so a replay plans its own drive.
	Driven bool `json:"driven"`
	// Interact says whether the drive went on to the page's controls after the sweep.
	Interact bool      `json:"interact"`
	Actions  []Action  `json:"actions"`
	Refusals []Refusal `json:"refusals"`
	Held     []Held    `json:"held"`
	Dialogs  []Dialog  `json:"dialogs"`
	// Journeys are those after the first, whose steps are Actions. Toured is true if they were planned, even if there are none.
	Journeys []Journey `json:"journeys,omitempty"`
	Toured   bool      `json:"toured,omitempty"`
	// AllowedRequests are the patterns that were exempt from being held back.
	AllowedRequests []string `json:"allowedRequests,omitempty"`
	// Disposable says that writes went to the app's server.
	Disposable bool `json:"disposable,omitempty"`
	// NotCovered lists, as "METHOD URL", the reads under a seal that no stored response answered.
	NotCovered []string `json:"notCovered,omitempty"`
	Reach      Reach    `json:"reach"`
	// Dropped counts the refusals, held requests and dialogs beyond the bound of each list.
	Dropped int `json:"dropped"`
}

// Reach is how much of the page a drive got to.
type Reach struct {
	// Scrolled and Scrollable are pixels, over the window and every scroller.
	Scrolled   int `json:"scrolled"`
	Scrollable int `json:"scrollable"`
	// Controls counts those that were found, declined ones included, and Operated those that were acted on.
	Controls int `json:"controls"`
	Operated int `json:"operated"`
	// Unexplored says why the search for scrollers or controls failed, if it did.
	Unexplored string `json:"unexplored,omitempty"`
}

// Action is one numbered step of a drive.
type Action struct {
	N int `json:"n"`
	// Do is wait, scroll, hover, focus, click, double-click, right-click, drag, wheel, key, type, swipe, resize, leave, reload, back, forward or goto.
	Do string `json:"do"`
	// On is the element acted on or scrolled, and nil for the window.
	On *Control `json:"on,omitempty"`
	// X and Y are the offset of a scroll, or the distance of a drag or wheel.
	X int `json:"x,omitempty"`
	Y int `json:"y,omitempty"`
	// Text is the key pressed, the text typed or the address gone to.
	Text string `json:"text,omitempty"`
	// Env names the environment variable whose value a live page gets. Text is then its stand-in.
	Env string `json:"env,omitempty"`
	// Masked means that Text only has the shape of the password that was typed.
	Masked bool `json:"masked,omitempty"`
	// Dialog is "accept" if the dialogs that open during the step are accepted. Otherwise they are dismissed.
	Dialog string `json:"dialog,omitempty"`
	// WaitMs is the page time between the action and its checkpoint.
	WaitMs int64 `json:"waitMs"`
	// Sealed is the refusal rule that flagged the step's control. From such a step on, nothing reaches a server.
	Sealed string `json:"sealed,omitempty"`
	// Declined is the rule that stopped a step which was not sealed, and DeclinedAt counts the checks up to there. Every pass stops at the same one.
	Declined   string `json:"declined,omitempty"`
	DeclinedAt int    `json:"declinedAt,omitempty"`
	// Scripted marks a step that the user wrote, which no refusal rule applies to.
	Scripted bool `json:"scripted,omitempty"`
}

// Control describes an element well enough to find it again in another pass.
type Control struct {
	// Label is the element as reports name it.
	Label string `json:"label"`
	// Selector is set on a scripted step, and then decides alone.
	Selector string `json:"selector,omitempty"`
	// Frame is the path of frame indexes from the top document, such as "0/2".
	Frame string `json:"frame,omitempty"`
	Tag   string `json:"tag,omitempty"`
	ID    string `json:"id,omitempty"`
	Class string `json:"class,omitempty"`
	Role  string `json:"role,omitempty"`
	Name  string `json:"name,omitempty"`
	// Nth tells apart elements that agree in all of the above, NthNamed those that agree in role and name.
	Nth      int `json:"nth,omitempty"`
	NthNamed int `json:"nthNamed,omitempty"`
	// Box is its left, top, right and bottom in the viewport, by which it is found in other markup.
	Box []int `json:"box,omitempty"`
}

// Refusal is a control that a refusal rule flagged, and that only a sealed step may operate.
type Refusal struct {
	// After is the number of the last action before the refusal.
	After    int    `json:"after"`
	Control  string `json:"control"`
	Rule     string `json:"rule"`
	Evidence string `json:"evidence"`
}

// Held is a navigation, request, beacon or WebSocket message that never left the machine.
type Held struct {
	Action int    `json:"action"`
	Kind   string `json:"kind"`
	Method string `json:"method,omitempty"`
	URL    string `json:"url"`
	// Sent is for comparing passes. An archive does not keep it.
	Sent Sent `json:"sent,omitzero"`
}

// Sent is what a request or a socket's message says, as data.
type Sent struct {
	Fields []SentField `json:"fields,omitempty"`
	// Unread, if set, is why its body is not among them.
	Unread string `json:"unread,omitempty"`
}

// SentField is one header, or one value of a body, such as "header if-match" or "body.items[0].count".
type SentField struct {
	Path  string `json:"path"`
	Value string `json:"value"`
	// Hidden means that Value is a digest, because the field is named like a secret.
	Hidden bool `json:"hidden,omitempty"`
}

// Dialog is an alert, confirm or prompt that opened.
type Dialog struct {
	AtMs    int64  `json:"atMs"`
	Kind    string `json:"kind"`
	Message string `json:"message"`
}

// Budgets bound a capture.
type Budgets struct {
	WallMs int64 `json:"wallMs"`
	Bytes  int64 `json:"bytes"`
	Nodes  int64 `json:"nodes"`
	Height int64 `json:"height"`
	Events int64 `json:"events"`
}

// The outcomes of a capture.
const (
	Complete   = "complete"
	Incomplete = "incomplete"
)

// Termination is termination.json: how the capture ended.
type Termination struct {
	// Outcome is Complete or Incomplete.
	Outcome string `json:"outcome"`
	// Reason is "quiet", "imported", "unanswered-requests", "lost-requests", "sign-in-page", "signed-out", "bot-check", or "budget-" and the budget's name.
	Reason  string  `json:"reason"`
	Budgets Budgets `json:"budgets"`
	Spent   Budgets `json:"spent"`
	// Failed and Unanswered list requests as "METHOD URL".
	Failed     []string `json:"failed"`
	Unanswered []string `json:"unanswered"`
	// Lost are those of Failed that may have failed only under clonegate.
	Lost []string `json:"lost,omitempty"`
}

// Checkpoints is checkpoints.json. With the run id in every file, it binds the records to one run and one document.
type Checkpoints struct {
	// DocumentURL and DocumentSHA256 name the top document that the drive ended on.
	DocumentURL    string       `json:"documentUrl"`
	DocumentSHA256 string       `json:"documentSha256"`
	Moments        []Checkpoint `json:"moments"`
}

// Checkpoint is a moment at which the page was read.
type Checkpoint struct {
	Name string `json:"name"`
	AtMs int64  `json:"atMs"`
	// Action is the number of the action that it follows, and 0 during load.
	Action int `json:"action"`
}
