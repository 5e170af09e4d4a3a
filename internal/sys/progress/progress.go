// Package progress carries a progress listener in a context, so that long work
// reports alike to a terminal and to an MCP client.
package progress

import (
	"context"
	"fmt"
)

type key struct{}

// With returns a context whose progress goes to listen, which may be called from several goroutines.
func With(ctx context.Context, listen func(message string)) context.Context {
	return context.WithValue(ctx, key{}, listen)
}

// Report says what the work under ctx is doing now.
func Report(ctx context.Context, format string, args ...any) {
	if listen, ok := ctx.Value(key{}).(func(string)); ok {
		listen(fmt.Sprintf(format, args...))
	}
}
