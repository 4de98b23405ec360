package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/molt/molt/internal/verify"
)

func newVerifyCommand() *cobra.Command {
	var (
		options verify.Options
		asJSON  bool
		save    string
	)
	cmd := &cobra.Command{
		Use:   "verify [BEFORE] AFTER",
		Short: "Play two versions of a game in lockstep, and find the first difference",
		Long: `Play two versions of a game in lockstep, and find the first difference in their
state, drawing, sound, files, settings or output. Each is a folder or an import
path. With one, the working tree is compared with git's HEAD. If some changed
statements have not run, it searches for input that reaches them.

The exit status is 0 if they are the same, 1 if they differ, and 2 if molt
could not tell.`,
		Example: `  molt verify ./mygame ./ported
  molt verify .                            the working tree against HEAD
  molt verify --input boss.txt old new     replay what molt record saved`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) < 1 || len(args) > 2 || slices.Contains(args, "") {
				return fmt.Errorf("verify takes two games, or one to compare with git's HEAD; see %s --help", cmd.CommandPath())
			}
			return nil
		},
		ValidArgsFunction: completeFolder,
		RunE: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed("frames") && options.Frames == 0 {
				return errors.New("--frames must be at least 1")
			}
			if options.After = args[len(args)-1]; len(args) == 2 {
				options.Before = args[0]
			}
			if _, err := os.Lstat(save); err == nil {
				return fmt.Errorf("%s exists; remove it, or name another file with --save", save)
			}
			var done func()
			options.Progress, done = showProgress(cmd)
			report, err := verify.Run(cmd.Context(), options)
			done()
			switch {
			case err != nil && !asJSON:
				return err
			case err != nil:
				report = &verify.Report{Verdict: verify.Unknown, Cause: err.Error()}
			case save != "":
				err = saveInput(report, save)
			}
			if !asJSON {
				fmt.Fprint(cmd.OutOrStdout(), report)
				return cmp.Or(err, verdictStatus(report))
			}
			return cmp.Or(err, printJSON(cmd, report), verdictStatus(report))
		},
	}
	flags := cmd.Flags()
	flags.IntVar(&options.Frames, "frames", 0, fmt.Sprintf("play `N` frames (default %d, or all of --input)", verify.DefaultFrames))
	flags.StringVar(&options.Input, "input", "", "replay the recording in `FILE`, in place of generated input")
	addSearchFlag(cmd, &options, "")
	flags.StringVar(&save, "save", "", "save the input that was compared in `FILE`, which must be new")
	flags.Uint64Var(&options.Seed, "seed", 0, "choose other random numbers, clock and input by `N`")
	flags.BoolVar(&options.Pixels, "pixels", false, "compare real pixels on a display, and save a frame that differs as a PNG")
	flags.StringVar(&options.Picture, "picture", "", "compare pixels, and save the last frame in the PNG `FILE` whatever the verdict")
	flags.StringVar(&options.FrameFunc, "frame", "", "for a program without Ebitengine, the `FUNC` that it calls once a frame")
	flags.DurationVar(&options.Timeout, "timeout", verify.DefaultTimeout, "how long a frame may take before the game counts as hung")
	flags.BoolVar(&asJSON, "json", false, "print the report as JSON")
	return cmd
}

func addSearchFlag(cmd *cobra.Command, options *verify.Options, prefix string) {
	help := fmt.Sprintf("%ssearch for `DURATION` for input that runs the change; 0 for none (default up to %s)", prefix, verify.DefaultSearch)
	cmd.Flags().Func("search", help, func(text string) (err error) {
		if options.Search, err = time.ParseDuration(text); err == nil && options.Search < 0 {
			return errors.New("it must not be negative")
		}
		options.Search = cmp.Or(options.Search, -1)
		return err
	})
}

func saveInput(report *verify.Report, name string) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return fmt.Errorf("--save: %w", err)
	}
	return errors.Join(report.SaveInput(file), file.Close())
}

// verdictStatus returns the error that gives a verdict's exit status.
func verdictStatus(report *verify.Report) error {
	switch report.Verdict {
	case verify.Same:
		return nil
	case verify.Different:
		return exitError{status: 1}
	}
	return exitError{status: statusFailed}
}
