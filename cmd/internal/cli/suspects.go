package cli

import "github.com/spf13/cobra"

func (a *app) suspectsCommand() *cobra.Command { return &cobra.Command{Use: "suspects", Hidden: true} }
