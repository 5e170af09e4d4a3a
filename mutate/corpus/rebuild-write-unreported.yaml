id: rebuild-write-unreported
why: 'Rule: a denied write is named.'
file: dossier/rebuild/internal/sandbox/files.cjs
find: 'isUnder(target, __dirname) ||'
replace: 'true ||'
package: ./dossier/rebuild/internal/sandbox
expect: 'an app''s writes outside its copy are denied and named at once'
