"""Maps made with other tools. One format a file; `detection` chooses between them."""
