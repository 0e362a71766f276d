"""The objects that programs ask: a scenario of either game, with the text that it came from."""
