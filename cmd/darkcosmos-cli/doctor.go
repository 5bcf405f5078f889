package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"darkcosmos/internal/codec/plaintext"
	"darkcosmos/internal/lan/doctor"
)

func (c *cli) doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use: "doctor [ADDRESS]", Short: "Say why hosts are not seen or not reached",
		RunE: func(cmd *cobra.Command, args []string) error {
			report := doctor.Run(cmd.Context(), c.options.Browsing(), strings.Join(args, " "), c.mismatch)
			checks := report.FailuresFirst()
			if c.flags.JSON {
				checks = report.Checks // scripts get them in one order
			}
			for _, check := range checks {
				if c.flags.JSON {
					c.printer.Print("check", "", "id", check.ID, "title", check.Title, "result", check.Result.String(),
						"observed", check.Observed, "next", check.Next)
					continue
				}
				text := fmt.Sprintf("%-8s %s\n%8s %s\n", check.Result, check.Title, "", plaintext.Clean(check.Observed))
				if check.Next != "" {
					text += fmt.Sprintf("%8s Next: %s\n", "", plaintext.Clean(check.Next))
				}
				_, _ = fmt.Fprint(c.printer.Out, text)
			}
			if report.Blocked() && cmd.Context().Err() == nil {
				return errors.New("Joining will not work as things are. Start with the first check that is false.")
			}
			return nil
		},
	}
}
