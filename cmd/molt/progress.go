package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/molt/molt/internal/verify"
)

// showProgress shows a run's progress on standard error until done is called:
// as a bar on a terminal, and elsewhere as a line now and then.
func showProgress(cmd *cobra.Command) (show func(verify.Progress), done func()) {
	out := cmd.ErrOrStderr()
	if file, ok := out.(*os.File); !ok || !term.IsTerminal(int(file.Fd())) {
		var task string
		var last time.Time
		return func(p verify.Progress) {
			if p.Task != task {
				task, last = p.Task, time.Now()
			} else if p.Total > 0 && time.Since(last) > 10*time.Second {
				fmt.Fprintf(out, "%s: %s %d of %d\n", p.Task, p.Unit, p.Done, p.Total)
				last = time.Now()
			}
		}, func() {}
	}
	var (
		bar  *progressbar.ProgressBar
		last verify.Progress
	)
	done = func() {
		if bar != nil {
			_ = errors.Join(bar.Finish(), bar.Clear())
		}
	}
	return func(p verify.Progress) {
		if p.Task != last.Task || p.Total != last.Total || p.Done < last.Done {
			done()
			bar = progressbar.NewOptions(cmp.Or(p.Total, -1),
				progressbar.OptionSetWriter(out), progressbar.OptionSetDescription(p.Task),
				progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish(),
				progressbar.OptionSetRenderBlankState(true),
			)
		}
		last = p
		_ = bar.Set(p.Done)
	}, done
}
