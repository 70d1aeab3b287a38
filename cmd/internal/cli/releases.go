package cli

import "github.com/spf13/cobra"

func (a *app) releasesCommand() *cobra.Command { return &cobra.Command{Use: "releases", Hidden: true} }
