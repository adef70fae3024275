"""Other tools' files, a module for each format. Nothing here touches the store."""
