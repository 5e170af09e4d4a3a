package pass

import "context"

type keepKey struct{}

// WithKeepDir has a gate under ctx keep its capture as dir, unless its options name another. It is how a spec's artefacts get the archive.
func WithKeepDir(ctx context.Context, dir string) context.Context {
	return context.WithValue(ctx, keepKey{}, dir)
}

// KeepDir returns what WithKeepDir set, or "".
func KeepDir(ctx context.Context) string {
	dir, _ := ctx.Value(keepKey{}).(string)
	return dir
}
