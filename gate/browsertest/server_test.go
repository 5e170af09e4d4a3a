package browsertest_test

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/baseline"
	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/gate/gatetest"
	"github.com/clonegate/clonegate/gate/step"
	. "github.com/clonegate/clonegate/matchers"
)

const notesPassword = "plum-2291-otter"

// notesApp has sessions, form tokens, ids of its own and data that all visitors share.
type notesApp struct {
	fault, today string

	mu    sync.Mutex
	users map[string]string
	notes []string
}

func (a *notesApp) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	a.mu.Lock()
	defer a.mu.Unlock()
	cookie := func(name string) string {
		if c, err := r.Cookie(name); err == nil {
			return c.Value
		}
		return ""
	}
	page := func(format string, args ...any) {
		w.Header().Set("Content-Type", "text/html")
		fmt.Fprintf(w, `<!doctype html><link rel=icon href="data:,"><h1>Notes to keep and to share</h1>`+format, args...)
	}
	session, route := cookie("sid"), r.Method+" "+r.URL.Path
	switch user := a.users[session]; {
	case route == "POST /reset":
		a.notes = nil
	case route == "POST /login" && r.FormValue("word") == notesPassword:
		session = rand.Text()
		a.users[session] = r.FormValue("name")
		http.SetCookie(w, &http.Cookie{Name: "sid", Value: session, HttpOnly: true})
		http.Redirect(w, r, "/", http.StatusSeeOther)
	case r.URL.Path == "/login":
		page(`<form method=post><input name=name><input name=word type=password><button>Sign in</button></form>`)
	case user == "":
		http.Redirect(w, r, "/login", http.StatusSeeOther)
	case route == "POST /notes" && r.FormValue("csrf") == strings.ToLower(session):
		a.notes = append(a.notes, rand.Text())
		http.Redirect(w, r, "/notes/"+a.notes[len(a.notes)-1], http.StatusSeeOther)
	case route == "GET /":
		if a.fault == "in a variant" && cookie("flag") == "on" {
			user = "nobody"
		}
		page(`<p>As of %s, %s has %d</p><form method=post action=/notes><input type=hidden name=csrf value=%s><input name=text required><button>Add</button></form>`,
			a.today, user, len(a.notes), strings.ToLower(session))
	case strings.HasPrefix(route, "GET /notes/"):
		page(`<p>Kept %d</p><a href=%s>This note</a>`, len(a.notes), map[bool]string{false: r.URL.Path, true: "/notes/" + rand.Text()}[a.fault == "wrong id"])
	default:
		http.Error(w, "refused", http.StatusForbidden)
	}
}

func notesHandler(fault, today string) func() http.Handler {
	return func() http.Handler { return &notesApp{fault: fault, today: today, users: map[string]string{}} }
}

func serveNotes(handler http.Handler) string {
	server := httptest.NewServer(handler)
	DeferCleanup(server.Close)
	return server.URL
}

var _ = Describe("A server with state", func() {
	small := gate.Viewport(400, 240)
	BeforeEach(func() { GinkgoT().Setenv("CLONEGATE_PASSWORD", notesPassword) })

	It("passes against itself, signed in, reset and masked, with a field that the browser objects to", func(ctx SpecContext) {
		report := check(ctx, serveNotes(notesHandler("", "2031-02-03")()), gate.Against(serveNotes(notesHandler("", "2031-12-24")())), small, gate.Passes(2),
			gate.User("ann"), gate.Disposable(), gate.ResetURL("/reset"), gate.Mask(`As of (\d{4}-\d\d-\d\d)`, "It is today's."), gate.Interact(false),
			gate.Steps(step.Click("button"), step.Expect("p", "ann has 0"), step.Fill("[name=text]", "milk"), step.Click("button"), step.Expect("p", "Kept 1")))
		Expect(report).To(BeEquivalent())
	})

	It("is checked in each variant, and a fault in one is named with it", func(ctx SpecContext) {
		report := check(ctx, serveNotes(notesHandler("", "")()), gate.Against(serveNotes(notesHandler("in a variant", "")())), small, gate.Passes(2), gate.Interact(false),
			gate.User("ann"), gate.Variants(gate.Variant{Name: "flagged", User: "bob", Cookies: map[string]string{"flag": "on"}}))
		Expect(report.Residual).To(And(HaveEach(HaveField("Journey", "flagged, first visit")), ContainElement(HaveField("Live", ContainSubstring("bob has 0")))))
	})

	It("gives each side its own storage state", func(ctx SpecContext) {
		side := func(session string) (url, state string) {
			url, state = serveNotes(&notesApp{users: map[string]string{session: "ann"}}), filepath.Join(GinkgoT().TempDir(), "state.json")
			Expect(os.WriteFile(state, fmt.Appendf(nil, `{"cookies": [{"name": "sid", "value": %q, "url": %q}]}`, session, url), 0o600)).To(Succeed())
			return url, state
		}
		reference, referenceState := side("4F7K2M9Q1X8C3V6B5N0ZLA")
		other, otherState := side("9Z1Y8W2U7T3S6R4P5D0HEG")
		Expect(check(ctx, reference, gate.Against(other), small, gate.StorageState(referenceState), gate.AgainstStorageState(otherState), gate.Compare(gate.Behaviour))).To(BeEquivalent())
	})

	DescribeTable("gives no verdict", func(ctx SpecContext, complaint, password string, opts ...gate.Option) {
		GinkgoT().Setenv("CLONEGATE_PASSWORD", password)
		_, err := gate.Check(gatetest.Context(ctx), serveNotes(notesHandler("", "")()), append(opts, gate.AllowPrivateNetwork(), gate.Passes(1), gate.MaxTime(10*time.Minute))...)
		Expect(err).To(MatchError(ContainSubstring(complaint)))
	},
		Entry("with a wrong password", `did not accept the sign-in as "ann"`, "wrong-1234-word", gate.User("ann")),
		Entry("with no password", "set the environment variable CLONEGATE_PASSWORD", "", gate.User("ann")),
		Entry("if the reset is sent to the sign-in", "gate.ResetURL failed", "", gate.ResetURL("/clear")),
		Entry("if the reset's command fails", `exit status 3, after "http://127.0.0.1:`, "", gate.ResetCommand("echo $CLONEGATE_URL; exit 3")),
		Entry("if the reset's function fails", "the disk is full", "", gate.Reset(func(context.Context, string) error { return errors.New("the disk is full") })),
	)

	It("is guarded by a golden that holds no password, and that recording again leaves as it is", func(ctx SpecContext) {
		golden := filepath.Join(GinkgoT().TempDir(), "notes")
		files := func() map[string]string {
			all := map[string]string{}
			Expect(fs.WalkDir(os.DirFS(golden), ".", func(name string, _ fs.DirEntry, err error) error {
				content, _ := os.ReadFile(filepath.Join(golden, name))
				all[name] = string(content)
				return err
			})).To(Succeed())
			return all
		}
		opts := []gate.Option{small, gate.User("ann"), baseline.Budget(1), gate.MaxTime(10 * time.Minute), gate.Steps(step.Secret("[name=text]", "CLONEGATE_PASSWORD"), step.Click("button"))}
		GinkgoT().Setenv("CI", "")
		GinkgoT().Setenv("CLONEGATE_GOLDEN", "update")
		Expect(gatetest.CheckHandlerGolden(ctx, notesHandler("", ""), golden, opts...)).To(BeEquivalent())
		first := files()
		Expect(first).To(HaveEach(Not(ContainSubstring(notesPassword))))
		Expect(gatetest.CheckHandlerGolden(ctx, notesHandler("", ""), golden, opts...)).To(BeEquivalent())
		Expect(files()).To(Equal(first))
	})

	It("fails a handler whose link has another id", func(ctx SpecContext) {
		report := gatetest.CheckHandlers(ctx, notesHandler("", ""), notesHandler("wrong id", ""), small, gate.User("ann"), baseline.Budget(1), gate.MaxTime(10*time.Minute),
			gate.Steps(step.Fill("[name=text]", "milk"), step.Click("button")))
		Expect(report.Residual).To(ConsistOf(And(HaveField("Page", HavePrefix("/notes/{token-")), HaveField("Replay", HavePrefix("/notes/{token-")))))
	})
})
