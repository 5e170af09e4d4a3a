package traffic

import (
	"encoding/json"
	"net/url"
	"strings"
)

// SignIn lets steps send what a page's load may, until end is called. The body of a request that has the password is neither kept nor digested.
func (o *outbox) SignIn(password string) (end func()) {
	set := func(on bool, password string) {
		o.mu.Lock()
		defer o.mu.Unlock()
		o.inForce.SigningIn, o.password = on, password
	}
	set(true, password)
	return func() { set(false, "") }
}

func (o *outbox) hasPassword(body []byte) bool {
	o.mu.Lock()
	password := o.password
	o.mu.Unlock()
	if password == "" {
		return false
	}
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(password)
	text := string(body)
	form, _ := url.QueryUnescape(text)
	return strings.Contains(text, password) || strings.Contains(form, password) || strings.Contains(text, strings.TrimSpace(quoted.String()))
}
