package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/molt/molt/internal/verify"
)

func newVerifyCommand() *cobra.Command {
	var (
		options verify.Options
		asJSON  bool
	)
	cmd := &cobra.Command{
		Use:   "verify [BEFORE] AFTER",
		Short: "Play two versions of a game in lockstep, and find the first difference",
		Long: `Play two versions of a game in lockstep, and find the first difference in their
state, drawing, random numbers or output. Each is a folder or an import path.
With one, the working tree is compared with git's HEAD.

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
			var done func()
			options.Progress, done = showProgress(cmd)
			report, err := verify.Run(cmd.Context(), options)
			done()
			if !asJSON {
				if err != nil {
					return err
				}
				fmt.Fprint(cmd.OutOrStdout(), report)
				return verdictStatus(report)
			}
			if err != nil {
				report = &verify.Report{Verdict: verify.Unknown, Cause: err.Error()}
			}
			return cmp.Or(err, printJSON(cmd, report), verdictStatus(report))
		},
	}
	flags := cmd.Flags()
	flags.IntVar(&options.Frames, "frames", 0, fmt.Sprintf("play `N` frames (default %d, or all of --input)", verify.DefaultFrames))
	flags.StringVar(&options.Input, "input", "", "replay the recording in `FILE`, in place of generated input")
	flags.Uint64Var(&options.Seed, "seed", 0, "choose other random numbers, clock and input by `N`")
	flags.BoolVar(&options.Pixels, "pixels", false, "compare real pixels on a display, and save a frame that differs as a PNG")
	flags.StringVar(&options.Picture, "picture", "", "compare pixels, and save the last frame in the PNG `FILE` whatever the verdict")
	flags.StringVar(&options.FrameFunc, "frame", "", "for a program without Ebitengine, the `FUNC` that it calls once a frame")
	flags.DurationVar(&options.Timeout, "timeout", verify.DefaultTimeout, "how long a frame may take before the game counts as hung")
	flags.BoolVar(&asJSON, "json", false, "print the report as JSON")
	return cmd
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
