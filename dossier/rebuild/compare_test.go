package rebuild_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/dossier/rebuild"
	"github.com/clonegate/clonegate/gate"
)

// Without node_modules this cannot run, so Compare has only its words and the reference's answers to go by.
const tasksSource = `
app.post('/people', (req, res) => res.json(people.join(req.body.name, req.body.password)));
app.post('/tasks', signedIn, (req, res) => res.json(tasks.add(req.body.title)));
app.get('/tasks', signedIn, (req, res) => res.json(tasks.of(req.person, req.query.search)));
app.get('/tasks/:id', signedIn, (req, res) => res.json(tasks.find(req.params.id)));
app.patch('/tasks/:id', signedIn, (req, res) => res.json(tasks.rename(req.params.id, req.body.title)));
app.delete('/tasks/:id', signedIn, (req, res) => res.json(tasks.remove(req.params.id)));`

type task struct {
	ID    int       `json:"id"`
	Owner string    `json:"owner"`
	Title string    `json:"title"`
	Size  float64   `json:"size"`
	Made  time.Time `json:"made"`
}

// tasksServer is the app in Go. Its ids start at lastID, and it has the fault that is named.
func tasksServer(lastID int, fault string) string {
	var turn sync.Mutex
	var tasks []task
	people := map[string]string{}
	answer := func(r *http.Request) (int, any) {
		var in struct {
			Name, Password, Title string
			Size                  *float64
		}
		_ = json.NewDecoder(r.Body).Decode(&in)
		person := people[strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")]
		id, _ := strconv.Atoi(strings.TrimPrefix(r.URL.Path, "/tasks/"))
		at := slices.IndexFunc(tasks, func(t task) bool { return t.ID == id && (t.Owner == person || fault == "no owner") })
		lastID++
		switch route := r.Method + " " + r.URL.Path; {
		case route == "POST /people":
			token := fmt.Sprintf("%024x", time.Now().UnixNano())
			people[token] = fmt.Sprintf("%016x", time.Now().UnixNano()/3)
			return 201, map[string]string{"id": people[token], "token": token}
		case person == "":
			return 401, "sign in"
		case route == "POST /tasks" && in.Size == nil:
			return 400, map[string]string{"error": "size must be a number"}
		case route == "POST /tasks" && (in.Title == "" || len(in.Title) > 47 && fault != "a longer title" || len(in.Title) > 48):
			return 400, map[string]string{"error": "bad title"}
		case route == "POST /tasks":
			tasks = append(tasks, task{lastID, person, in.Title, *in.Size, time.Now()})
			made := tasks[len(tasks)-1]
			if fault == "another owner's id" {
				made.Owner = strings.Repeat("a", 16)
			}
			return 201, made
		case route == "GET /tasks":
			fold := map[bool]func(string) string{true: strings.Clone, false: strings.ToLower}[fault == "letter case"]
			listed := slices.DeleteFunc(append([]task{}, tasks...), func(t task) bool {
				return t.Owner != person || !strings.Contains(fold(t.Title), fold(r.URL.Query().Get("search")))
			})
			if fault == "the order" {
				slices.Reverse(listed)
			}
			return 200, listed
		case at < 0:
			return 404, "no such task"
		case r.Method == "PATCH":
			if fault != "a taken title" && slices.ContainsFunc(tasks, func(t task) bool { return t.Owner == person && t.ID != id && t.Title == in.Title }) {
				return 409, "taken"
			}
			return 200, "renamed"
		case r.Method == "DELETE" && fault != "no delete":
			tasks = slices.Delete(tasks, at, at+1)
		case r.Method == "GET":
			return 200, tasks[at]
		}
		return 200, "gone"
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		turn.Lock()
		defer turn.Unlock()
		status, body := answer(r)
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(body)
	}))
	DeferCleanup(server.Close)
	return server.URL
}

var _ = Describe("Compare", func() {
	It("passes a rebuild with other ids, tokens and times", func(ctx SpecContext) {
		Expect(rebuild.Compare(ctx, ingested(ctx, "", smallApp(tasksSource)), tasksServer(0, ""), tasksServer(70_000, ""))).To(And(
			HaveField("Residual", BeEmpty()), HaveField("Unproven", BeEmpty()), HaveField("Verdict", gate.Pass)))
	})

	DescribeTable("fails a rebuild, with a route and the shortest way there", func(ctx SpecContext, fault, route string, requests int) {
		Expect(rebuild.Compare(ctx, ingested(ctx, "", smallApp(tasksSource)), tasksServer(0, ""), tasksServer(0, fault))).To(And(
			HaveField("Verdict", gate.Fail), HaveField("Residual", ContainElement(And(HaveField("Route", route), HaveField("Requests", HaveLen(requests)))))))
	},
		func(fault, _ string, _ int) string { return "for " + fault },
		Entry(nil, "a longer title", "POST /tasks", 2),
		Entry(nil, "another owner's id", "POST /tasks", 2),
		Entry(nil, "no owner", "GET /tasks/:id", 4),
		Entry(nil, "no delete", "GET /tasks/:id", 4),
		Entry(nil, "a taken title", "PATCH /tasks/:id", 4),
		Entry(nil, "letter case", "GET /tasks", 3),
		Entry(nil, "the order", "GET /tasks", 4),
	)

	It("is INCOMPLETE while a route has only refused, and says what would help", func(ctx SpecContext) {
		app := ingested(ctx, "", smallApp("app.get('/tasks', signedIn, (req, res) => res.json([]));"))
		Expect(rebuild.Compare(ctx, app, tasksServer(0, ""), tasksServer(0, ""))).To(And(HaveField("Verdict", gate.Incomplete),
			HaveField("Unproven", ConsistOf(HaveField("Reason", MatchRegexp(`last refusal was 401 sign in.*"accounts"`))))))
	})

	It("has no verdict when a side does not answer", func(ctx SpecContext) {
		gone := httptest.NewServer(nil)
		gone.Close()
		Expect(rebuild.Compare(ctx, ingested(ctx, "", smallApp(tasksSource)), tasksServer(0, ""), gone.URL)).Error().To(MatchError(ContainSubstring("nothing answers at " + gone.URL)))
	})
})
