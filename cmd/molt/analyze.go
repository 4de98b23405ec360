package main

import (
	"bytes"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/molt/molt/internal/analyze"
)

func newAnalyzeCommand() *cobra.Command {
	var opts analyze.Options
	var htmlFile string
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "analyze [flags] TARGET",
		Short: "Say where a frame goes, what would cure that, and what to port first",
		Long: `Analyze reports what a port would do to each type and what holds it back, and
runs a scratch copy of the game, with no display, to see where a frame's time goes.
It changes nothing.

` + targetHelp,
		Example: `  molt analyze .
  molt analyze --html report.html github.com/hajimehoshi/ebiten/v2/examples/particles`,
		Args:              oneTarget,
		ValidArgsFunction: completeFolder,
		RunE: func(cmd *cobra.Command, args []string) error {
			progress, done := showProgress(cmd)
			opts.Target, opts.Progress = args[0], progress
			result, err := analyze.Game(cmd.Context(), opts)
			done()
			if err != nil {
				return err
			}
			if asJSON {
				err = printJSON(cmd, result)
			} else {
				err = result.WriteText(cmd.OutOrStdout())
			}
			if err != nil || htmlFile == "" {
				return err
			}
			var page bytes.Buffer
			if err := result.WriteHTML(&page); err != nil {
				return err
			}
			if err := os.WriteFile(htmlFile, page.Bytes(), 0o666); err != nil {
				return fmt.Errorf("--html: %w", err)
			}
			return nil
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&htmlFile, "html", "", "also write the report as one web page, to `FILE`")
	flags.BoolVar(&opts.Static, "static", false, "read the source only, and do not run the game")
	flags.StringVar(&opts.Frame, "frame", "", frameHelp)
	flags.BoolVar(&asJSON, "json", false, "print the report as JSON")
	cobra.CheckErr(cmd.MarkFlagFilename("html", "html"))
	return cmd
}
