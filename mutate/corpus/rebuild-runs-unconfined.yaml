id: rebuild-runs-unconfined
why: 'Rule: an app does not run where the system lets it write anywhere.'
file: dossier/rebuild/internal/sandbox/confine.go
in: 'provenStarter'
find: 'os.Getenv(unconfinedVariable) == "1"'
replace: 'true'
package: ./dossier/rebuild/internal/sandbox
expect: 'an app''s writes where the system does not deny them keep a command that is more than Node from running'
