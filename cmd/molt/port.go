package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/molt/molt/internal/migrate"
	"github.com/molt/molt/internal/port"
	"github.com/molt/molt/internal/verify"
)

func newPortCommand() *cobra.Command {
	var req migrate.Request
	var play verify.Options
	var stage string
	var verifying, asJSON bool
	cmd := &cobra.Command{
		Use:   "port [flags] TARGET",
		Short: "Rewrite a game's types as components and systems",
		Long: `Port rewrites the types that a game updates every frame as components, pure
functions and systems. What it cannot prove safe stays as it is, with the reason.

` + targetHelp + `

Without --out it edits the game in place, but only files that git holds
unchanged. It type-checks the result first, and writes all of it or nothing.`,
		Example: `  molt port --diff .                           read the change, and write nothing
  molt port --verify --type Bullet .           port one type in place, if it plays the same
  molt port --verify --batch-only .            speed the drawing up, and port no type
  molt port --name Life=Fuse .                 choose a generated name
  molt port --stage full --batch --out fast .  go all the way, in a new folder
  molt port --verify --out particles github.com/hajimehoshi/ebiten/v2/examples/particles`,
		Args:              oneTarget,
		ValidArgsFunction: completeFolder,
		RunE: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed("out") && req.Out == "" {
				return errors.New("--out names no folder; leave it out to edit in place")
			}
			req.Target, req.Stage = args[0], port.Stage(stage)
			var done func()
			play.Progress, done = showProgress(cmd)
			if verifying || play.Input != "" || play.Frames != 0 || play.Search != 0 {
				req.Verify = &play
			}
			result, err := migrate.Port(cmd.Context(), req)
			done()
			if err != nil {
				return err
			}
			switch {
			case asJSON:
				err = printJSON(cmd, result)
			case req.Diff:
				// The diff stands alone on standard output, for a pager or a file.
				_, err = fmt.Fprint(cmd.OutOrStdout(), result.Diff)
				cmd.PrintErr(result)
			default:
				_, err = fmt.Fprint(cmd.OutOrStdout(), result)
			}
			if err != nil || result.Verification == nil {
				return err
			}
			return verdictStatus(result.Verification)
		},
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&req.Types, "type", nil, "port only the type `T`; repeat it for more (default all that can be ported)")
	flags.StringVar(&stage, "stage", "hybrid", "how far to go: the `STAGE` split, hybrid or full")
	flags.BoolVar(&req.Batch, "batch", false, "draw each loop's sprites and shapes as one batch")
	flags.BoolVar(&req.BatchOnly, "batch-only", false, "do only that, and port no type")
	flags.StringToStringVar(&req.Names, "name", nil, "rename what the port generates, as `OLD=NEW`; repeat it for more")
	flags.StringVar(&req.Frame, "frame", "", frameHelp)
	flags.StringVar(&req.Out, "out", "", "write a complete module to `DIR`, which is new or empty")
	flags.BoolVar(&req.Diff, "diff", false, "print the change as a diff; without --out, write nothing")
	flags.BoolVar(&verifying, "verify", false, "write only the types that are shown to play the same")
	flags.IntVar(&play.Frames, "frames", 0, "verify, and play `N` frames")
	addSearchFlag(cmd, &play, "verify, and ")
	flags.StringVar(&play.Input, "input", "", "verify, and replay the recording in `FILE`")
	flags.BoolVar(&asJSON, "json", false, "print the result as JSON")
	flags.Lookup("name").DefValue = "" // or the help says "(default [])"
	for _, aboutTypes := range []string{"type", "stage", "name"} {
		cmd.MarkFlagsMutuallyExclusive("batch-only", aboutTypes)
	}
	cobra.CheckErr(cmd.MarkFlagDirname("out"))
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("stage", cobra.FixedCompletions([]string{"split", "hybrid", "full"}, cobra.ShellCompDirectiveNoFileComp)))
	return cmd
}
