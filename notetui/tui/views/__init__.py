"""Drawing the state. A view turns it into lines of cells, and changes nothing."""
