package devdb

import (
	_ "embed"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"

	"archipelago-terminal/api/wire"
)

//go:embed recipes.toml
var recipesFile []byte

// Recipe is one kind of database.
type Recipe struct {
	Name, Title, Image, Data, URL, Licence string
	Port                                   int
	Env, Command, Ready, Architectures     []string
}

// Recipes returns them all. Treat the list as read-only.
var Recipes = sync.OnceValue(func() []Recipe {
	var file struct{ Recipe []Recipe }
	if err := toml.Unmarshal(recipesFile, &file); err != nil {
		panic("recipes.toml: " + err.Error())
	}
	return file.Recipe
})

func findRecipe(name string) (Recipe, error) {
	var names []string
	for _, recipe := range Recipes() {
		if recipe.Name == name {
			return recipe, nil
		}
		names = append(names, recipe.Name)
	}
	return Recipe{}, wire.Errorf(wire.NotFound,
		"There is no recipe %q. Choose from %s.", name, strings.Join(names, ", "))
}
