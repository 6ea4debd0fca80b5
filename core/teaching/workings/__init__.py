"""Each metric and test written out, from its formula to the value that the tabs show."""
