package scenario

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

// A tag is TagPrefix and random letters, TagLength in all.
const (
	TagPrefix = "zq"
	TagLength = 10
)

const (
	requestTimeout = 10 * time.Second
	maxBodyBytes   = 16 << 20
)

// AnyTag matches the tag of any run.
var AnyTag = regexp.MustCompile(`(?i)` + TagPrefix + `[a-z]{8}`)

var client = &http.Client{
	Timeout:       requestTimeout,
	Transport:     &http.Transport{DisableCompression: true, IdleConnTimeout: 2 * time.Second},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// Response is an answer in the form that the generated tests see it, as an Object with the keys
// status, headers, cookies (by name), cookie (as a header to send back) and body.
type Response struct {
	Object
	Status int
	Body   any
	// Err is set, and Status is 0, when no whole answer came.
	Err error
}

// OK reports whether the request was accepted.
func (r Response) OK() bool { return r.Status >= 200 && r.Status < 400 }

var (
	loginPath = regexp.MustCompile(`(?i)log-?in|sign-?in|session|token|authenticate|/auth$`)
	// errorMember finds an error that is sent with the status of a success.
	errorMember = regexp.MustCompile(`^((success|ok)false|error(true|"[^"]|\{")|errors\[[^\]]|status"(error|fail(ed|ure)?)"$)`)
)

// Accepted reports whether the request was carried out, and not turned away by a redirect to a sign-in page or by an error in the body.
func (r Response) Accepted() bool {
	object, _ := r.Body.(Object)
	return r.OK() && (r.Status < 300 || !loginPath.MatchString(r.Header("location"))) &&
		!slices.ContainsFunc(object, func(member Member) bool { return errorMember.MatchString(member.Key + Encode(member.Value)) })
}

// Header returns a header by its lower-case name.
func (r Response) Header(name string) string {
	value, _ := At(r.Object, "headers", name)
	text, _ := value.(string)
	return text
}

// Server is an app that scenarios are played against. Start makes it afresh, if that is in our power.
type Server interface {
	Address() string
	Start(ctx context.Context) error
}

// Run is one playing of a scenario. It must send what support/app.js sends, and read answers as that does.
type Run struct {
	Tag, Digits string
	Responses   map[*Step]Response
	// Dangles is set once a reference has led to a step that was not played.
	Dangles bool
	origin  string
	turn    int
}

// NewRun starts a run with a new tag against the server at origin.
func NewRun(origin string) *Run {
	run := &Run{Tag: TagPrefix, Responses: map[*Step]Response{}, origin: origin}
	for len(run.Tag) < TagLength {
		run.Tag += string(rune('a' + rand.IntN(26)))
	}
	for len(run.Digits) < TagLength {
		run.Digits += strconv.Itoa(1 + rand.IntN(9))
	}
	return run
}

// Play sends every step, and with tidy also their Undo steps.
func Play(ctx context.Context, origin string, steps []*Step, tidy bool) *Run {
	run := NewRun(origin)
	for _, step := range steps {
		if run.Send(ctx, step).Err != nil {
			break
		}
	}
	if tidy {
		run.Undo(ctx, steps)
	}
	return run
}

// Unanswered reports whether a request got no answer.
func (r *Run) Unanswered() bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(r.Responses)), func(response Response) bool { return response.Err != nil })
}

// Undo removes what the steps made, last first.
func (r *Run) Undo(ctx context.Context, steps []*Step) {
	for _, step := range slices.Backward(steps) {
		if dangled := r.Dangles; step.Undo != nil && r.Responses[step].OK() {
			r.Send(ctx, step.Undo)
			r.Dangles = dangled
		}
	}
}

// Resolve fills in a value's tags and references.
func (r *Run) Resolve(value any) any {
	switch value := value.(type) {
	case Text:
		var text strings.Builder
		for _, part := range value {
			text.WriteString(Spell(r.Resolve(part)))
		}
		return text.String()
	case Tag:
		text := r.Tag
		if value.Digits {
			text = r.Digits
		} else if value.Upper {
			text = strings.ToUpper(text)
		}
		if value.Last > 0 {
			text = text[len(text)-value.Last:]
		}
		return text
	case Turn:
		return float64(r.turn)
	case Ref:
		response, played := r.Responses[value.Step]
		r.Dangles = r.Dangles || !played
		var found any = response.Object
		for _, step := range value.Path {
			if holding, ok := step.(Holding); ok {
				items, _ := found.([]any)
				step = slices.IndexFunc(items, func(item any) bool { return strings.Contains(Encode(item), Spell(r.Resolve(holding.Text))) })
			}
			found, _ = At(found, step)
		}
		return found
	case Secret:
		return value.Value
	case Object:
		resolved := make(Object, len(value))
		for i, member := range value {
			resolved[i] = Member{member.Key, r.Resolve(member.Value)}
		}
		return resolved
	case []any:
		resolved := make([]any, len(value))
		for i, item := range value {
			resolved[i] = r.Resolve(item)
		}
		return resolved
	}
	return value
}

// Send sends one step, and keeps its response. Of a repeated step that is the last, or the first that is refused.
func (r *Run) Send(ctx context.Context, step *Step) Response {
	var response Response
	for r.turn = range max(1, step.Repeat) {
		var err error
		if response, err = r.send(ctx, step); err != nil {
			response = Response{Err: err}
		}
		if !response.OK() {
			break
		}
	}
	r.Responses[step] = response
	return response
}

// Request spells a step as it is sent.
func (r *Run) Request(step *Step) (address, body, mediaType string) {
	address, mediaType = escapePath(Spell(r.Resolve(step.Path))), "application/json"
	if len(step.Query) > 0 {
		address += "?" + r.form(step.Query)
	}
	switch step.Encoding {
	case "json":
		body = Encode(r.Resolve(step.Body))
	case "raw":
		body = Spell(step.Body)
	case "form":
		fields, _ := step.Body.(Object)
		body, mediaType = r.form(fields), "application/x-www-form-urlencoded"
	}
	return address, body, mediaType
}

func (r *Run) send(ctx context.Context, step *Step) (Response, error) {
	address, body, mediaType := r.Request(step)
	request, err := http.NewRequestWithContext(ctx, step.Method, r.origin+address, strings.NewReader(body))
	if err != nil {
		return Response{}, err
	}
	request.Header.Set("User-Agent", "clonegate-test")
	request.Header.Set("Accept", "*/*")
	if step.Encoding != "" {
		request.Header.Set("Content-Type", mediaType)
	}
	for _, header := range step.Headers {
		request.Header.Set(header.Key, Spell(r.Resolve(header.Value)))
	}
	answer, err := client.Do(request)
	if err != nil {
		return Response{}, err
	}
	defer answer.Body.Close()
	content, err := io.ReadAll(io.LimitReader(answer.Body, maxBodyBytes+1))
	if err != nil || len(content) > maxBodyBytes {
		return Response{}, fmt.Errorf("the body did not end within %s and %d MiB", requestTimeout, maxBodyBytes>>20)
	}
	return r.read(answer, content), nil
}

var unsafeInPath = regexp.MustCompile(`[^\w\-.~/:@!$&'()*+,;=%]`)

func escapePath(path string) string { return unsafeInPath.ReplaceAllStringFunc(path, url.PathEscape) }

func (r *Run) form(fields Object) string {
	var pairs []string
	for _, field := range fields {
		pairs = append(pairs, url.QueryEscape(field.Key)+"="+url.QueryEscape(Spell(r.Resolve(field.Value))))
	}
	return strings.Join(pairs, "&")
}

func (r *Run) read(answer *http.Response, content []byte) Response {
	origins := []string{r.origin, strings.Replace(r.origin, "127.0.0.1", "localhost", 1)}
	relative := strings.NewReplacer(origins[0], "", origins[1], "")
	headers, cookies := Object{}, Object{}
	var jar []string
	for _, name := range slices.Sorted(maps.Keys(answer.Header)) {
		value := relative.Replace(strings.Join(answer.Header[name], ", "))
		if name == "Content-Type" {
			value, _, _ = strings.Cut(strings.ToLower(value), ";")
		}
		if name != "Set-Cookie" {
			headers = append(headers, Member{strings.ToLower(name), value})
		}
	}
	for _, line := range answer.Header["Set-Cookie"] {
		parts := strings.Split(line, ";")
		name, value, _ := strings.Cut(strings.TrimSpace(parts[0]), "=")
		var attributes []string
		for _, attribute := range parts[1:] {
			if attribute = strings.ToLower(strings.TrimSpace(attribute)); !strings.HasPrefix(attribute, "expires=") {
				attributes = append(attributes, attribute)
			}
		}
		slices.Sort(attributes)
		cookies = cookies.With(name, Object{{"value", value}, {"attributes", strings.Join(attributes, "; ")}})
		jar = append(jar, name+"="+value)
	}

	text := strings.NewReplacer(origins[0], "<origin>", origins[1], "<origin>").Replace(string(content))
	var body any = text
	if !utf8.Valid(content) {
		body = fmt.Sprintf("sha256:%x", sha256.Sum256(content))
	} else if decoded, err := Decode([]byte(text)); err == nil && strings.Contains(answer.Header.Get("Content-Type"), "json") {
		body = decoded
	}
	return Response{Status: answer.StatusCode, Body: body, Object: Object{
		{"status", float64(answer.StatusCode)}, {"headers", headers}, {"cookies", cookies}, {"cookie", strings.Join(jar, "; ")}, {"body", body},
	}}
}
