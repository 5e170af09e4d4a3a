package pass

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/drive"
	"github.com/clonegate/clonegate/internal/evidence"
	"github.com/clonegate/clonegate/internal/explore"
	"github.com/clonegate/clonegate/internal/redact"
	"github.com/clonegate/clonegate/internal/settings"
	"github.com/clonegate/clonegate/internal/sys/wording"
)

// account is who a pass signs in as. It has no name if the pass does not.
type account struct{ name, passwordVar string }

func (spec Spec) account() account {
	if variant := spec.variant(); variant.User != "" {
		return account{variant.User, cmp.Or(variant.PasswordEnv, settings.PasswordVar)}
	}
	if spec.Archive != nil {
		return account{spec.Archive.Environment.User, settings.PasswordVar}
	}
	return account{spec.Setup.User, settings.PasswordVar}
}

// password is a stand-in for a replay, which has no server to convince.
func (spec Spec) password() (string, error) {
	name := spec.account().passwordVar
	if spec.Archive != nil {
		return cmp.Or(redact.MaskPassword(os.Getenv(name)), "Xxxxxxxx-0000-xxxx"), nil
	}
	password, err := settings.Secret(name)
	if err != nil {
		return "", fatal{wording.Errorf("signing in as %q needs a password: %w", spec.account().name, err)}
	}
	return password, nil
}

// signIn is one sign-in on its way. It begins at the app's own address, since another page's password field may be for anything.
type signIn struct {
	spec     Spec
	planner  *Planner
	prelude  drive.Prelude
	password string
	// address and controls are the page's after the last step.
	address  string
	controls []explore.Candidate
}

// load opens the journey's page, signed in if there is an account, and takes its first checkpoint.
func (spec Spec) load(ctx context.Context, p *Planner) error {
	if spec.account().name == "" {
		err := p.run.Load(ctx, spec.Conditions)
		p.status = p.run.Page.Status()
		return err
	}
	password, err := spec.password()
	if err != nil {
		return err
	}
	if spec.Archive == nil {
		p.proxy.Secrets().LearnPassword(password)
	}
	defer p.proxy.SignIn(password)()
	p.signedIn = true
	s := &signIn{spec: spec, planner: p, password: password}
	err = p.run.LoadAfter(ctx, spec.Conditions, func(prelude drive.Prelude) error {
		s.prelude = prelude
		return s.run(ctx)
	})
	for _, record := range p.proxy.Traffic() {
		if record.Resource == "document" && record.URL == withoutFragment(s.address) {
			p.status = record.Status
		}
	}
	return err
}

func withoutFragment(address string) string {
	address, _, _ = strings.Cut(address, "#")
	return address
}

func (s *signIn) run(ctx context.Context) error {
	first, err := s.reachForm(ctx)
	if err != nil {
		return err
	}
	asked := s.spec.Address()
	askedForForm := s.address == asked
	if err := s.send(ctx, first); err != nil || askedForForm || s.address == asked {
		return err
	}
	if err := s.take(ctx, archive.Action{Do: explore.Goto, Text: asked}, nil); err != nil {
		return err
	}
	// An app that keeps its sign-in only in memory has lost it.
	if again, found := explore.FindSignIn(s.controls); found && again.Same(first) && first.User != nil {
		return s.send(ctx, again)
	}
	return nil
}

func (s *signIn) reachForm(ctx context.Context) (form explore.SignInForm, err error) {
	for _, approach := range []func() error{
		func() error { return s.look(ctx) },
		func() error { return s.take(ctx, archive.Action{Do: explore.Wait, WaitMs: explore.RestMs}, nil) },
		func() error {
			if way := explore.WayToSignIn(s.controls); way != nil {
				return s.take(ctx, archive.Action{Do: explore.Click, WaitMs: explore.RestMs}, way)
			}
			return nil
		},
	} {
		if err := approach(); err != nil {
			return form, err
		}
		if form, found := explore.FindSignIn(s.controls); found {
			return form, nil
		}
	}
	return form, fatal{wording.Errorf("%v found no sign-in form at %s, and no link to one; start at the sign-in page, or sign in with %v or %v",
		settings.User, redact.URL(s.address), settings.StorageState, settings.Steps)}
}

// send goes through a form, and through a second one if the first asks only for the name.
func (s *signIn) send(ctx context.Context, form explore.SignInForm) error {
	name := s.spec.account().name
	if page := cmp.Or(form.Password, form.User).Facts.Page; !SameSite(page, s.spec.Address()) {
		return fatal{wording.Errorf("its sign-in form is at %s, and the password is given to no other site; sign in yourself, and give %v", originOf(page), settings.StorageState)}
	}
	if err := s.submit(ctx, form, name); err != nil {
		return err
	}
	next, found := explore.FindSignIn(s.controls)
	switch {
	case form.Password == nil && found && next.Password != nil:
		return s.send(ctx, next)
	case form.Password == nil, found && next.Same(form), s.wasRefused():
		return fatal{wording.Errorf("it did not accept the sign-in as %q; check %v and %s", name, settings.User, s.spec.account().passwordVar)}
	}
	return nil
}

func (s *signIn) submit(ctx context.Context, form explore.SignInForm, name string) error {
	now := form
	if form.User != nil {
		if err := s.take(ctx, archive.Action{Do: explore.Fill, Text: name}, form.User); err != nil {
			return err
		}
		// A page may draw its form afresh with each key.
		now, _ = explore.FindSignIn(s.controls)
	}
	if form.Password != nil {
		if err := s.take(ctx, archive.Action{Do: explore.Fill, Text: s.password, Masked: true, WaitMs: explore.ActionMs}, cmp.Or(now.Password, form.Password)); err != nil {
			return err
		}
		now, _ = explore.FindSignIn(s.controls)
	}
	if now.Submit != nil {
		return s.take(ctx, archive.Action{Do: explore.Click, WaitMs: explore.RestMs}, now.Submit)
	}
	return s.take(ctx, archive.Action{Do: explore.Key, Text: "Enter", WaitMs: explore.RestMs}, nil)
}

// wasRefused is true if the page on show is an error in answer to the form.
func (s *signIn) wasRefused() bool {
	for _, record := range slices.Backward(s.planner.proxy.Traffic()) {
		if record.Resource == "document" {
			return explore.Writes(record.Method) && (record.Status >= 400 || record.Status == 0)
		}
	}
	return false
}

func (s *signIn) take(ctx context.Context, step archive.Action, on *explore.Candidate) (err error) {
	if on != nil {
		if step.On, err = s.planner.finder.Describe(ctx, on.Frame, on.ID); step.On == nil {
			return cmp.Or(err, error(fatal{wording.Errorf("its sign-in form went away; sign in with %v or %v", settings.StorageState, settings.Steps)}))
		}
	}
	outcome, err := s.prelude.Take(ctx, step)
	if err != nil {
		return err
	}
	if outcome.Text != evidence.Performed {
		step.Scripted = true
		return fatal{wording.Errorf("the sign-in could not %s: %s; sign in with %v or %v", explore.Describe(step), outcome.Text, settings.StorageState, settings.Steps)}
	}
	return s.look(ctx)
}

func (s *signIn) look(ctx context.Context) error {
	glance, err := s.planner.finder.Glance(ctx)
	if err != nil {
		return err
	}
	s.address = glance.URL
	s.controls, err = s.planner.finder.Controls(ctx)
	return err
}
