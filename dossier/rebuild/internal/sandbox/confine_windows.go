package sandbox

import (
	"context"
	"fmt"
	"os/exec"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/clonegate/clonegate/internal/sys/procgroup"
)

// startConfined runs the command at low integrity. It and its descendants may then write only to what is labelled low.
func startConfined(ctx context.Context, cmd *exec.Cmd, dir string) (*procgroup.Process, error) {
	if err := labelLow(dir); err != nil {
		return nil, fmt.Errorf("labelling %s: %w", dir, err)
	}
	var own, low windows.Token
	const access = windows.TOKEN_DUPLICATE | windows.TOKEN_QUERY | windows.TOKEN_ADJUST_DEFAULT | windows.TOKEN_ASSIGN_PRIMARY
	if err := windows.OpenProcessToken(windows.CurrentProcess(), access, &own); err != nil {
		return nil, err
	}
	defer own.Close()
	if err := windows.DuplicateTokenEx(own, 0, nil, windows.SecurityImpersonation, windows.TokenPrimary, &low); err != nil {
		return nil, err
	}
	defer low.Close()
	level, err := windows.CreateWellKnownSid(windows.WinLowLabelSid)
	if err != nil {
		return nil, err
	}
	label := windows.Tokenmandatorylabel{Label: windows.SIDAndAttributes{Sid: level, Attributes: windows.SE_GROUP_INTEGRITY}}
	if err := windows.SetTokenInformation(low, windows.TokenIntegrityLevel, (*byte)(unsafe.Pointer(&label)), label.Size()); err != nil {
		return nil, err
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Token: syscall.Token(low)}
	return procgroup.Start(ctx, cmd)
}

// labelLow labels a folder, what is in it, and what will be.
func labelLow(dir string) error {
	descriptor, err := windows.SecurityDescriptorFromString("S:(ML;OICI;NW;;;LW)")
	if err != nil {
		return err
	}
	label, _, err := descriptor.SACL()
	if err != nil {
		return err
	}
	return windows.SetNamedSecurityInfo(dir, windows.SE_FILE_OBJECT, windows.LABEL_SECURITY_INFORMATION, nil, nil, nil, label)
}
