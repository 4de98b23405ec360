package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"github.com/molt/molt/internal/verify"
)

func newRecordCommand() *cobra.Command {
	var (
		options verify.RecordOptions
		out     string
	)
	cmd := &cobra.Command{
		Use:   "record TARGET",
		Short: "Play a game, and save the input for molt verify to replay",
		Long: `Open an Ebitengine game in a window, and save what you do with the keyboard,
the mouse, a touch screen or a gamepad until you close it. The game runs as under
molt verify: pinned, in a scratch folder, and without sound.`,
		Example: `  molt record --out boss.txt ./mygame
  molt verify --input boss.txt ./mygame ./ported`,
		Args:              oneTarget,
		ValidArgsFunction: completeFolder,
		RunE: func(cmd *cobra.Command, args []string) error {
			file, err := os.OpenFile(out, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
			if errors.Is(err, fs.ErrExist) {
				return fmt.Errorf("%s exists; remove it, or name another file with --out", out)
			} else if err != nil {
				return err
			}
			var done func()
			options.Target = args[0]
			options.Progress, done = showProgress(cmd)
			frames, err := verify.Record(cmd.Context(), file, options)
			done()
			if err = errors.Join(err, file.Close()); frames == 0 {
				return errors.Join(err, os.Remove(out))
			}
			fmt.Fprintf(cmd.OutOrStdout(), "Saved %d frames in %s, for molt verify --input.\n", frames, out)
			return err
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&out, "out", "input.txt", "save the recording in `FILE`, which must be new")
	flags.IntVar(&options.Frames, "frames", 0, "stop after `N` frames")
	flags.Uint64Var(&options.Seed, "seed", 0, "choose other random numbers and clock by `N`")
	return cmd
}
