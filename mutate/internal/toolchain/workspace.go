package toolchain

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/mod/modfile"
)

// location is where a module is, and what it is called.
type location struct{ dir, path string }

// locate finds the modules, from the files that the go command uses in dir.
func (m *Module) locate(dir, goMod, goWork string) error {
	var dirs []string
	if goMod != "" && goMod != os.DevNull {
		m.Root = Real(filepath.Dir(goMod))
		dirs = append(dirs, m.Root)
		m.own = m.Root
	}
	if goWork != "" && goWork != "off" {
		used, err := usedModules(goWork)
		if err != nil {
			return err
		}
		m.workDir = Real(filepath.Dir(goWork))
		dirs = append(dirs, slices.DeleteFunc(used, func(dir string) bool { return dir == m.Root })...)
	}
	if len(dirs) == 0 {
		return fmt.Errorf("%s is not in a Go module; run mutate where go.mod or go.work is", dir)
	}
	for _, dir := range dirs {
		data, err := os.ReadFile(filepath.Join(dir, "go.mod"))
		if err != nil {
			return fmt.Errorf("read a module's go.mod: %w", err)
		}
		m.modules = append(m.modules, location{dir, modfile.ModulePath(data)})
	}
	if !m.StartAt(m.Root) {
		m.StartAt(m.workDir)
	}
	return nil
}

func usedModules(goWork string) (dirs []string, err error) {
	data, err := os.ReadFile(goWork)
	if err != nil {
		return nil, err
	}
	work, err := modfile.ParseWork(goWork, data, nil)
	if err != nil {
		return nil, err
	}
	for _, use := range work.Use {
		dir := filepath.FromSlash(use.Path)
		if !filepath.IsAbs(dir) {
			dir = filepath.Join(filepath.Dir(goWork), dir)
		}
		dirs = append(dirs, Real(dir))
	}
	return dirs, nil
}

// StartAt makes dir the Root if it holds go.work or one of its modules, and reports whether it does.
// Call it before making a view.
func (m *Module) StartAt(dir string) bool {
	i := slices.IndexFunc(m.modules, func(module location) bool { return module.dir == dir })
	switch {
	case i >= 0:
		m.Root, m.Path = dir, m.modules[i].path
	case dir != "" && dir == m.workDir:
		m.Root, m.Path = dir, ""
	default:
		return false
	}
	return true
}

// WorkDir returns the directory of go.work, or "" outside a workspace.
func (m *Module) WorkDir() string { return m.workDir }

// Dirs returns the directory of each module.
func (m *Module) Dirs() (dirs []string) {
	for _, module := range m.modules {
		dirs = append(dirs, module.dir)
	}
	return dirs
}

// OwnPatterns match the packages of the module that was opened, or beside go.work those of all.
func (m *Module) OwnPatterns() (patterns []string) {
	for _, module := range m.modules {
		if m.own == "" || m.own == module.dir {
			patterns = append(patterns, filepath.Join(module.dir, "..."))
		}
	}
	return patterns
}

// Patterns together match every package of the modules.
func (m *Module) Patterns() (patterns []string) {
	for _, module := range m.modules {
		patterns = append(patterns, "./"+m.Rel(module.dir)+"/...")
	}
	return patterns
}
