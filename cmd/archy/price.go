package main

import (
	"cmp"
	"context"
	"strings"

	"github.com/spf13/cobra"

	"archipelago-terminal/api/wire"
	"archipelago-terminal/api/words"
)

func (a *app) priceCommand() *cobra.Command {
	list := &cobra.Command{Use: "list", Args: cobra.NoArgs}
	list.RunE = func(cmd *cobra.Command, _ []string) error { return a.listPrices(cmd.Context()) }

	remove := &cobra.Command{Use: "remove MODEL", Args: cobra.ExactArgs(1)}
	remove.RunE = func(cmd *cobra.Command, args []string) error {
		if err := a.client.RemovePrice(cmd.Context(), args[0]); err != nil {
			return err
		}
		return a.listPrices(cmd.Context())
	}
	return group("price", "See and enter the prices of models", list, remove, a.setPriceCommand())
}

func (a *app) setPriceCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "set MODEL --input DOLLARS --output DOLLARS", Args: cobra.ExactArgs(1)}
	parts := new(wire.Price).Parts()
	for _, part := range parts {
		cmd.Flags().String(part.Name, "", "`DOLLARS` for a million tokens: "+strings.ToLower(part.Label))
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		typed := map[string]string{}
		for _, part := range parts {
			typed[part.Name] = cmd.Flag(part.Name).Value.String()
		}
		price, err := wire.ParsePrice(typed)
		if err != nil {
			return err
		}
		if err := a.client.SetPrice(cmd.Context(), args[0], price); err != nil {
			return err
		}
		return a.listPrices(cmd.Context())
	}
	return cmd
}

func (a *app) listPrices(ctx context.Context) error {
	usage, err := a.client.Usage(ctx, callersUsageRequest())
	if err != nil {
		return err
	}
	rows := [][]string{{"MODEL", "INPUT", "OUTPUT", "CACHED", "STORED", "1 HOUR", "FROM"}}
	for _, model := range usage.Prices {
		row := []string{model.Model}
		for _, part := range cmp.Or(model.Price, &wire.Price{}).Parts() {
			row = append(row, cmp.Or(part.Text(), unknown))
		}
		rows = append(rows, append(row, string(model.Source)))
	}
	text := table(rows)
	if len(usage.Prices) == 0 {
		text = "No model has been used yet."
	}
	return a.print(usage.Prices, text+"\n\n"+paragraph(words.PriceTable(usage.PriceTable)))
}
