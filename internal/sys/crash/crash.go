// Package crash keeps net/http from hiding a panic.
package crash

import (
	"fmt"
	"net/http"
	"runtime/debug"
)

// OnPanic ends the process if handler panics. A server would recover, and our fault would pass for the page's failed request.
func OnPanic(handler http.HandlerFunc) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		defer func() {
			switch cause := recover(); cause {
			case nil:
			case http.ErrAbortHandler:
				panic(cause)
			default:
				go panic(fmt.Sprintf("%v\n%s", cause, debug.Stack()))
				select {}
			}
		}()
		handler(w, r)
	})
}
