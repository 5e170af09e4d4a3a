id: rebuild-dev-badge
why: 'Fixed bug: the badge of Next.js''s dev server was archived with the page, and the original failed verify.'
file: dossier/rebuild/internal/sandbox/next.cjs
find: '.then(withoutBadge)'
replace: ''
package: ./dossier/rebuild/internal/sandbox
expect: 'Workspace turns off the badge of Next.js''s dev server'
