package mutate

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/clonegate/clonegate/mutate/internal/corpus"
	"github.com/clonegate/clonegate/mutate/internal/toolchain"
)

const (
	defaultCorpus  = "mutations"
	maxDefaultJobs = 8
)

// workspace is a module, with those that its go.work uses, opened for one command and one set of build tags.
// It keeps what has been learnt of them so far.
type workspace struct {
	options   Options
	corpusDir string
	module    *toolchain.Module
	tags      []string
	unpatched *toolchain.View
	index     *toolchain.Index
	// namedOnly saves the run of a whole package, where it does not matter whether another test notices.
	namedOnly bool
	// packages lists those of all the modules.
	packages func() ([]toolchain.Package, error)
	finder   func() (*finder, error)

	suites    memo[string, *toolchain.Suite]
	inputs    memo[string, *toolchain.Inputs]
	binaries  memo[string, *toolchain.Binary]
	specs     memo[string, toolchain.Specs]
	baselines memo[testRun, toolchain.Outcome]
	versions  memo[[2]string, []byte] // by commit and file
	owners    memo[string, *toolchain.Package]
	tagged    memo[string, *workspace]
	turns     *memo[string, *sync.Mutex]
}

func openWorkspace(ctx context.Context, options Options) (*workspace, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	module, err := toolchain.Open(ctx, cmp.Or(options.Dir, "."))
	if err != nil {
		return nil, err
	}
	w := &workspace{options: options, module: module, turns: &memo[string, *sync.Mutex]{}}
	if err := errors.Join(w.findCorpus(), w.load(ctx)); err != nil {
		module.Close()
		return nil, err
	}
	return w, nil
}

// openTagged is for a command that uses one set of build tags throughout.
func openTagged(ctx context.Context, options Options, tags []string) (*workspace, error) {
	tags, err := corpus.Tags(tags...)
	if err != nil {
		return nil, err
	}
	w, err := openWorkspace(ctx, options)
	if err != nil {
		return nil, err
	}
	tagged, err := w.withTags(ctx, tags)
	if err != nil {
		w.close()
		return nil, err
	}
	return tagged, nil
}

// findCorpus also settles where paths start: in a Go workspace, at the folder that holds mutations/.
func (w *workspace) findCorpus() (err error) {
	beside := filepath.Join(w.module.WorkDir(), defaultCorpus)
	w.corpusDir = w.module.Abs(defaultCorpus)
	switch given := w.options.Corpus; {
	case filepath.IsAbs(given):
		w.corpusDir = given
	case given != "":
		w.corpusDir, err = filepath.Abs(filepath.Join(w.options.Dir, given))
	case w.module.WorkDir() != "" && !exists(w.corpusDir) && exists(beside):
		w.corpusDir = beside
	}
	if filepath.Base(w.corpusDir) == defaultCorpus {
		w.module.StartAt(toolchain.Real(filepath.Dir(filepath.Clean(w.corpusDir))))
	}
	return err
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func (w *workspace) load(ctx context.Context) (err error) {
	if w.unpatched, err = w.module.With(nil); err != nil {
		return err
	}
	w.index = w.unpatched.Index(ctx)
	w.packages = sync.OnceValues(func() ([]toolchain.Package, error) { return w.unpatched.List(ctx, w.module.Patterns()...) })
	w.finder = sync.OnceValues(w.newFinder)
	return nil
}

// withTags returns the workspace as it is built with more build tags. Closing either closes both.
func (w *workspace) withTags(ctx context.Context, tags []string) (*workspace, error) {
	if len(tags) == 0 {
		return w, nil
	}
	return w.tagged.get(strings.Join(tags, ","), func() (*workspace, error) {
		tagged := &workspace{options: w.options, corpusDir: w.corpusDir, module: w.module.WithTags(tags), tags: tags, turns: w.turns}
		return tagged, tagged.load(ctx)
	})
}

func (w *workspace) close() { w.module.Close() }

func (w *workspace) corpusModule() corpus.Module {
	return corpus.Module{Root: w.module.Root, Path: w.module.Path, Workspace: w.module.Dirs()}
}

// pattern spells a package as an entry does.
func (w *workspace) pattern(p toolchain.Package) string { return corpus.PackageOf(w.module.Rel(p.Dir)) }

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
	return w.inOrder(ctx, order, work)
}

// inOrder starts work on each number in turn, with as many in hand at once as the options allow.
func (w *workspace) inOrder(ctx context.Context, order []int, work func(context.Context, int) error) error {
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
