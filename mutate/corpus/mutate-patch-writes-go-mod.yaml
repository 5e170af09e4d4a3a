id: mutate-patch-writes-go-mod
why: 'Fixed bug: patched builds kept -mod=mod from GOFLAGS, which lets the go command write go.mod in the working tree.'
file: mutate/internal/toolchain/toolchain.go
in: (*Module).With
find: flags[i] = "-mod=readonly"
replace: ""
expect: GOFLAGS does not let a patch change go.mod
