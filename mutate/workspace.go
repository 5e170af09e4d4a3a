package mutate

import (
	"cmp"
	"context"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/clonegate/clonegate/mutate/internal/corpus"
	"github.com/clonegate/clonegate/mutate/internal/toolchain"
)

const (
	defaultCorpus  = "mutations"
	maxDefaultJobs = 8
)

// workspace is a module opened for one command, with what has been learnt of it so far.
type workspace struct {
	options   Options
	corpusDir string
	module    *toolchain.Module
	unpatched *toolchain.View
	index     *toolchain.Index

	suites    memo[string, *toolchain.Suite]
	inputs    memo[string, *toolchain.Inputs]
	binaries  memo[string, *toolchain.Binary]
	baselines memo[test, toolchain.Outcome]
	owners    memo[string, *toolchain.Package]
	turns     memo[string, *sync.Mutex]
}

func openWorkspace(ctx context.Context, options Options) (*workspace, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	module, err := toolchain.Open(ctx, cmp.Or(options.Dir, "."))
	if err != nil {
		return nil, err
	}
	w := &workspace{options: options, module: module, corpusDir: options.Corpus}
	switch {
	case options.Corpus == "":
		w.corpusDir = module.Abs(defaultCorpus)
	case !filepath.IsAbs(options.Corpus):
		w.corpusDir, err = filepath.Abs(filepath.Join(options.Dir, options.Corpus))
	}
	if err == nil {
		w.unpatched, err = module.With(nil)
	}
	if err != nil {
		module.Close()
		return nil, err
	}
	w.index = w.unpatched.Index(ctx)
	return w, nil
}

func (w *workspace) close() { w.module.Close() }

func (w *workspace) corpusModule() corpus.Module {
	return corpus.Module{Root: w.module.Root, Path: w.module.Path}
}

func (w *workspace) suite(ctx context.Context, pattern string) (*toolchain.Suite, error) {
	return w.suites.get(pattern, func() (*toolchain.Suite, error) { return w.unpatched.Suite(ctx, pattern) })
}

// inParallel calls work with the index of each entry. It deals them out one package after another,
// because the tests of one package take turns.
func (w *workspace) inParallel(ctx context.Context, entries []corpus.Entry, work func(context.Context, int) error) error {
	order, round, seen := make([]int, len(entries)), make([]int, len(entries)), map[string]int{}
	for i, entry := range entries {
		order[i], round[i] = i, seen[entry.Package]
		seen[entry.Package]++
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(round[a], round[b]) })
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(cmp.Or(w.options.Jobs, min(runtime.GOMAXPROCS(0), maxDefaultJobs)))
	for _, i := range order {
		group.Go(func() error {
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			return work(ctx, i)
		})
	}
	return group.Wait()
}

// memo computes each key's value once, however many goroutines ask.
type memo[K comparable, V any] struct{ values sync.Map }

func (m *memo[K, V]) get(key K, compute func() (V, error)) (V, error) {
	once, _ := m.values.LoadOrStore(key, sync.OnceValues(compute))
	return once.(func() (V, error))()
}
