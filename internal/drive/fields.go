package drive

import (
	"context"
	"fmt"
	"mime"
	"os"
	"path/filepath"
	"strings"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/chromium/cdp"
	"github.com/clonegate/clonegate/internal/explore"
)

// enter replaces the value of the field that has the focus. It returns the keys that are left to press.
// All but the last letter come at once, as if pasted, since a key costs several round trips.
func (a *actor) enter(ctx context.Context, r *realm, value string) (keys []string, err error) {
	var state string
	if err := a.call(ctx, r, &state, "startEntering", value); err != nil {
		return nil, err
	}
	letters := []rune(value)
	switch {
	case state == "refused":
		return nil, &notDone{outcome: "the control does not take this value"}
	case state == "set", state == "empty" && value == "":
		return nil, nil
	case value == "":
		return []string{"Backspace"}, nil
	case len(letters) > 1:
		err = a.input.send(ctx, pasted(letters[:len(letters)-1]))
	}
	return []string{string(letters[len(letters)-1])}, err
}

// paste leaves the browser's clipboard alone, since passes share it.
func (a *actor) paste(ctx context.Context, r *realm, text string) error {
	var isLeftToBrowser bool
	if err := a.call(ctx, r, &isLeftToBrowser, "offerPaste", text); err != nil || !isLeftToBrowser {
		return err
	}
	return a.input.send(ctx, pasted(text))
}

func (a *actor) compose(ctx context.Context, text string) error {
	const inComposition = 229
	for _, event := range []any{composed(text), cdp.KeyEvent{Type: "rawKeyDown", Key: "Enter", Code: "Enter", WindowsVirtualKeyCode: inComposition}, pasted(text)} {
		if err := a.input.send(ctx, event); err != nil {
			return err
		}
	}
	return nil
}

// upload gives a file field the file that a step names, or else a small one of a kind that it takes.
func (a *actor) upload(ctx context.Context, r *realm, step archive.Action) error {
	var file map[string]any
	if step.Text != "" {
		data, err := os.ReadFile(step.Text)
		if err != nil {
			return fmt.Errorf("reading the file to upload: %w", err)
		}
		mediaType, _, _ := strings.Cut(mime.TypeByExtension(filepath.Ext(step.Text)), ";")
		file = map[string]any{"name": filepath.Base(step.Text), "type": mediaType, "data": data}
	}
	var taken bool
	if err := a.call(ctx, r, &taken, "chooseFile", file); err != nil || taken {
		return err
	}
	return &notDone{outcome: "the control takes no file"}
}

// inspect carries out the steps that begin with a look at their control. It is true if a click must follow.
func (a *actor) inspect(ctx context.Context, r *realm, step archive.Action) (click bool, err error) {
	var found struct {
		Text    string
		Checked bool
	}
	if err := a.call(ctx, r, &found, "inspect"); err != nil {
		return false, err
	}
	if step.Do == explore.Check {
		return found.Checked == (step.Text == explore.Off), nil
	}
	if !strings.Contains(found.Text, step.Text) {
		return false, &notDone{outcome: fmt.Sprintf("it shows %.200q", found.Text)}
	}
	return false, nil
}
